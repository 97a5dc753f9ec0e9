"""An open PDF: the guard at the door, its pages as read, and what verifiers may ask of it."""

from __future__ import annotations

from types import TracebackType
from typing import TYPE_CHECKING, Self

import numpy as np
import pymupdf

from refgate.ir.errors import EmptyFileError, Limits, LockedError, NotPdfError, OverLimitError
from refgate.ir.page import Page, Rule, Style, Word
from refgate.ir.region import Region

if TYPE_CHECKING:
    from numpy.typing import NDArray


def open_pdf(data: bytes, password: str | None = None, limits: Limits = Limits()) -> Pdf:  # noqa: B008
    """Open a document, or raise a `DocumentError` that says in one line why not."""
    if not data:
        raise EmptyFileError("The file is empty.")
    if len(data) > limits.file_mb * 2**20:
        raise OverLimitError(f"The file is over the limit on file size, {limits.file_mb} MB.")
    if b"%PDF-" not in data[:1024]:
        raise NotPdfError("The file is not a PDF.")
    pymupdf.TOOLS.mupdf_display_errors(False)
    try:
        document = pymupdf.open(stream=data, filetype="pdf")
    except (RuntimeError, pymupdf.mupdf.FzErrorBase) as error:
        raise NotPdfError("The PDF is damaged beyond reading.") from error
    if document.needs_pass and not document.authenticate(password or ""):
        raise LockedError("The PDF is locked; give its password.")
    if document.page_count > limits.pages:
        raise OverLimitError(f"The PDF is over the limit on pages, {limits.pages}.")
    return Pdf(document)


class Pdf:
    """The pages of one open document."""

    def __init__(self, document: pymupdf.Document) -> None:
        self._document = document
        self.page_count: int = document.page_count
        self.title: str | None = (document.metadata or {}).get("title") or None
        self.damaged: bool = bool(document.is_repaired)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: object, trace: TracebackType | None) -> None:
        self._document.close()

    def read(self, number: int) -> Page:
        """What the page shows. Pages count from 1."""
        sheet = self._document[number - 1]
        page = Page(number, sheet.rect.width, sheet.rect.height)
        turn = sheet.rotation_matrix
        for block in sheet.get_text("rawdict", flags=0)["blocks"]:
            for line in block["lines"]:
                word = None
                for span in line["spans"]:
                    size, flags = round(span["size"], 1), span["flags"]
                    style = Style(span["font"], size, bool(flags & 16), bool(flags & 2))
                    for char in span["chars"]:
                        if char["c"].isspace():
                            word = None
                            continue
                        x0, _, x1, _ = pymupdf.Rect(char["bbox"]) * turn if sheet.rotation else char["bbox"]
                        _, y = pymupdf.Point(char["origin"]) * turn if sheet.rotation else char["origin"]
                        if word is None:
                            word = Word("", x0, y - 0.8 * size, x1, y + 0.2 * size, y, style, number)
                            page.words.append(word)
                        word.text += char["c"]
                        word.x1 = x1
        for path in sheet.get_cdrawings():
            for item in path["items"]:
                if item[0] not in ("l", "re"):
                    continue
                box = pymupdf.Rect(*item[1], *item[2]) if item[0] == "l" else pymupdf.Rect(item[1])
                x0, y0, x1, y1 = box.normalize() * turn
                if y1 - y0 < 2.5 < x1 - x0:
                    page.level.append(Rule((y0 + y1) / 2, x0, x1))
                elif x1 - x0 < 2.5 < y1 - y0:
                    page.upright.append(Rule((x0 + x1) / 2, y0, y1))
                elif item[0] == "re" and "s" in path["type"]:
                    page.level += [Rule(y0, x0, x1), Rule(y1, x0, x1)]
                    page.upright += [Rule(x0, y0, y1), Rule(x1, y0, y1)]
        return page

    def render(self, region: Region, dpi: int) -> NDArray[np.uint8]:
        """The region as displayed, in shades of grey."""
        sheet = self._document[region.page - 1]
        image = sheet.get_pixmap(dpi=dpi, clip=region.bbox, colorspace=pymupdf.csGRAY)
        return np.frombuffer(image.samples, np.uint8).reshape(image.height, image.width)

    def reread(self, region: Region) -> list[Word]:
        """The region's words according to the second reader."""
        return []
