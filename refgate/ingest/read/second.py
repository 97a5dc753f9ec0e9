"""pdfplumber as a second reader, which shares no code with MuPDF."""

from __future__ import annotations

import logging
from io import BytesIO

import pdfplumber

from refgate.ir.page import Style, Word
from refgate.ir.region import Region

logging.getLogger("pdfminer").setLevel(logging.CRITICAL)


class SecondReader:
    """Reads a page when it is first asked about it, and keeps only that page."""

    def __init__(self, data: bytes, password: str | None) -> None:
        self._pdf = pdfplumber.open(BytesIO(data), password=password or "")
        self._number = 0
        self._words: list[Word] = []

    def words_in(self, region: Region) -> list[Word]:
        """The words whose middles lie in the region."""
        if region.page != self._number:
            self._number, self._words = region.page, self._read(region.page)
        x0, y0, x1, y1 = region.bbox
        return [
            word
            for word in self._words
            if x0 <= (word.x0 + word.x1) / 2 <= x1 and y0 <= (word.y0 + word.y1) / 2 <= y1
        ]

    def _read(self, number: int) -> list[Word]:
        page = self._pdf.pages[number - 1]
        dx, dy = page.cropbox[:2]
        words = []
        for found in page.dedupe_chars().extract_words(x_tolerance=1.5):
            x0, x1 = found["x0"] - dx, found["x1"] - dx
            y0, y1 = found["top"] - dy, found["bottom"] - dy
            style = Style("", round(y1 - y0, 1))
            words.append(Word(found["text"], x0, y0, x1, y1, y1 - 0.2 * style.size, style, number))
        page.close()
        return words
