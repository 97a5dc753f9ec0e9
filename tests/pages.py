"""Typeset a small PDF in a test.

    sheet = Sheet().text(72, 100, "1.", bold=True).text(90, 100, "정답 ③")
    sheet.table(72, 200, [60, 200], [["Code", "Fee"], ["A-1", "$40"]])
    sheet.new_page().lines(72, 100, ["one line", "and the next"])
    pages = sheet.read()  # or sheet.data(), or sheet.save(tmp_path / "key.pdf")

Places are in points from the top left, and the y of a text is its baseline. `sheet.page` is the
pymupdf page, for whatever else a test wants to draw.
"""

from functools import cache
from itertools import accumulate, groupby

import pymupdf

from refgate.ingest.read.pdf import open_pdf

BLACK, WHITE, GREY = (0, 0, 0), (1, 1, 1), (0.85, 0.85, 0.85)
FACES = {(False, False): "helv", (True, False): "hebo", (False, True): "heit", (True, True): "hebi"}


@cache
def font(name):
    return pymupdf.Font(name)


def runs(text, bold=False, italic=False):
    """The text in pieces, each with a built-in font that has its characters."""
    latin = font(FACES[bold, italic])
    for known, letters in groupby(text, lambda letter: bool(latin.has_glyph(ord(letter)))):
        yield "".join(letters), latin if known else font("cjk")


def width(text, size=10, bold=False, italic=False):
    return sum(face.text_length(piece, size) for piece, face in runs(text, bold, italic))


class Sheet:
    """A document under construction. Every drawing method returns it, so calls can be chained."""

    def __init__(self, width=612, height=792):
        self.document = pymupdf.open()
        self.page = self.document.new_page(width=width, height=height)
        self.end = 0.0  # the x at which the last text ended

    def new_page(self, width=None, height=None):
        size = self.page.rect
        self.page = self.document.new_page(width=width or size.width, height=height or size.height)
        return self

    def text(self, x, y, text, size=10, *, bold=False, italic=False, align="left", turn=0, **how):
        """`turn` is in degrees anticlockwise; `how` may hold color, opacity and render_mode."""
        pivot = pymupdf.Point(x, y)
        x -= width(text, size, bold, italic) * {"left": 0, "centre": 0.5, "right": 1}[align]
        for piece, face in runs(text, bold, italic):
            writer = pymupdf.TextWriter(self.page.rect)
            writer.append((x, y), piece, font=face, fontsize=size)
            morph = (pivot, pymupdf.Matrix(turn)) if turn else None
            writer.write_text(self.page, morph=morph, **how)
            if bold and face is font("cjk"):  # it has no bold face, so print twice
                writer.write_text(self.page, morph=morph, **how)
            x += face.text_length(piece, size)
        self.end = x
        return self

    def lines(self, x, y, lines, size=10, *, pitch=None, **how):
        for n, line in enumerate(lines):
            self.text(x, y + n * (pitch or 1.3 * size), line, size, **how)
        return self

    def rule(self, x0, y0, x1, y1, width=0.5, color=BLACK, **how):
        self.page.draw_line((x0, y0), (x1, y1), width=width, color=color, **how)
        return self

    def fill(self, x0, y0, x1, y1, color=GREY, **how):
        self.page.draw_rect((x0, y0, x1, y1), color=None, fill=color, **how)
        return self

    def picture(self, x0, y0, x1, y1, text="", size=10):
        """A raster picture that shows `text`, from its top left corner."""
        shown = Sheet(x1 - x0, y1 - y0).lines(1, size, text.splitlines(), size)
        self.page.insert_image((x0, y0, x1, y1), pixmap=shown.page.get_pixmap(dpi=200))
        return self

    def table(self, x, y, widths, rows, size=10, *, ruled=True, header=True):
        """Rows of cells from the top left corner; a newline in a cell wraps it."""
        xs, ys = list(accumulate(widths, initial=x)), [y]
        for n, row in enumerate(rows):
            cells = [str(cell).splitlines() for cell in row]
            for left, cell in zip(xs, cells, strict=False):
                self.lines(left + 4, ys[-1] + 1.3 * size, cell, size, bold=header and n == 0)
            ys.append(ys[-1] + size * (0.6 + 1.3 * max(1, *map(len, cells))))
        if ruled:
            for at in ys:
                self.rule(xs[0], at, xs[-1], at)
            for at in xs:
                self.rule(at, ys[0], at, ys[-1])
        return self

    def data(self, **options):
        return self.document.tobytes(no_new_id=True, **options)

    def save(self, path):
        path.write_bytes(self.data())
        return path

    def open(self):
        return open_pdf(self.data())

    def read(self):
        with self.open() as pdf:
            return [pdf.read(number) for number in range(1, pdf.page_count + 1)]
