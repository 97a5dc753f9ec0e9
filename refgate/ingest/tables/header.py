"""A table's header rows, and the body below them."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

from refgate.ingest.layout.blocks import Cell, Line, Table
from refgate.ingest.words import mentions
from refgate.ir.page import PICTURE, Doubt

ROLES = ("key", "answer", "rate", "rule", "name", "description", "explanation", "points", "other")
DEEPEST = 5  # rows in one header
LONGEST = 9  # words in one header cell
TALL = 4  # lines: a taller cell of a bare table holds rows of its own
NUMERIC = re.compile(r"[^\w#]*\d[\d\W]*|\S*\d\S*[.\-]\S*\d\S*|[①-⑨]")


@dataclass(slots=True, eq=False)
class Sheet:
    """One table on one page, parted into header and body."""

    table: Table
    head: list[Cell]
    body: list[Cell]
    names: list[list[str]]  # for each column, the header cells above it from the top

    @property
    def leaves(self) -> list[str]:
        """The innermost header of each column."""
        return [names[-1] if names else "" for names in self.names]

    def column(self, n: int) -> list[Line]:
        """The lines of the body cells that lie in one column only."""
        return [line for cell in self.body if cell.first == cell.last == n for line in cell.lines]


def squeezed(text: str) -> str:
    """A header without case and spacing, for comparing."""
    return "".join(text.lower().split())


def name_of(cell: Cell) -> str:
    """A header cell's text. Over several columns it is a scope, so OCR must have settled it."""
    sure = cell.lines
    if cell.last > cell.first:
        sure = [x for x in sure if all(word.doubt != Doubt.UNSUPPORTED for word in x.words)]
    text = " ".join(line.text for line in sure).replace(PICTURE, "")
    return re.sub(r"(?<=[a-z])- (?=[a-z])|(?<=/) (?=\w)", "", text).strip()


def is_known(text: str) -> bool:
    """Whether a cell's text has a word that names columns."""
    text = re.sub(r"\(.*\)", "", text)
    return len(text.split()) <= 3 and any(mentions(text, f"{role}_headers") for role in ROLES)


def sheet_of(table: Table, before: Sheet | None) -> Sheet:
    """Peel rows off the top while they read as a header."""
    head: list[Cell] = []
    banner, body = above_header(table)
    repeated = {squeezed(name) for names in before.names for name in names} if before else set()
    for _ in range(DEEPEST):
        row, rest = first_row(body, table)
        if not any(cell.lines for cell in rest) or not is_header(row, head, rest, table, repeated):
            break
        head, body = stacked(head, row, table), rest
    names = [
        [name for cell in head if cell.first <= n <= cell.last and (name := name_of(cell))]
        for n in range(len(table.columns))
    ]
    if head and all(cell.first < cell.last for cell in head):  # they group columns, and name none
        names = [[*each, ""] for each in names]
    return Sheet(table, banner + head, body, names)


def above_header(table: Table) -> tuple[list[Cell], list[Cell]]:
    """Titles and logos that share a table's frame, if a plain header follows them; and the rest."""
    banner: list[Cell] = []
    rest = table.cells
    for _ in range(DEEPEST):
        row, below = first_row(rest, table)
        texts = [name_of(cell) for cell in row if cell.lines]
        if sum(map(is_known, texts)) >= max(2, 0.6 * len(texts)):
            grouping = all(
                len(cell.lines) < 3 and not any(x.lossy for x in cell.lines) for cell in banner
            )
            return ([], table.cells) if grouping else (banner, rest)
        if not below or (texts and NUMERIC.fullmatch(texts[0])):
            break
        banner, rest = banner + row, below
    return [], table.cells


def first_row(cells: list[Cell], table: Table) -> tuple[list[Cell], list[Cell]]:
    """The cells of the top row, and the others. Where rows are not drawn, that is one line."""
    top = min(cell.y0 for cell in cells)
    band = [cell for cell in cells if cell.y0 < top + 1]
    foot = max(cell.y1 for cell in band)
    depth = max(len(cell.lines) for cell in band)
    alone = len(band) == len(cells)
    if table.ruled and (not alone or depth <= TALL):
        if any(cell.y1 > top + 0.6 * (table.y1 - top) for cell in band):
            foot = min(cell.y1 for cell in band)
    elif depth and (alone or depth >= TALL):
        first = min((line for cell in band for line in cell.lines), key=lambda line: line.y1)
        foot = first.y1 + 0.3 * first.style.size
        row = [replace(c, lines=[x for x in c.lines if x.y1 <= foot], y1=foot) for c in band]
        rest = [replace(c, lines=[x for x in c.lines if x.y1 > foot], y0=first.y1) for c in band]
        below = [cell for cell in cells if cell.y0 >= top + 1]
        return [cell for cell in row if cell.lines], [c for c in rest if c.lines] + below
    return [c for c in cells if c.y1 <= foot + 1], [c for c in cells if c.y1 > foot + 1]


def is_header(
    row: list[Cell], head: list[Cell], rest: list[Cell], table: Table, repeated: set[str]
) -> bool:
    """Whether a row names the columns, or groups them, rather than holding data."""
    filled = [cell for cell in row if cell.lines]
    if not filled:
        return not head or not any(is_known(cell.text) for cell in head)
    texts = [name_of(cell) for cell in filled]
    if all(squeezed(text) in repeated for text in texts):
        return True
    named = sum(cell.first == cell.last for cell in head) > 1
    if len(filled) == 1 and filled[0].first == 0 < filled[0].last:
        return not named and len(texts[0]) < 150  # a caption
    top = [text for cell, text in zip(filled, texts, strict=True) if cell.y0 < filled[0].y0 + 1]
    if any(len(text.split()) > LONGEST for text in texts) or NUMERIC.fullmatch(top[0]):
        return False
    known = sum(map(is_known, texts))
    bold = all(cell.lines[0].style.bold for cell in filled)
    plain_below = not all(line.style.bold for cell in rest[:40] for line in cell.lines)
    if re.search(r"\d", top[0]) and filled[0].first == filled[0].last and not (bold and known > 1):
        return False
    if named:  # a further line of the header, or its next level
        if any(re.search(r"\d.*[a-z]{3}", text) for text in texts):
            return False
        close = filled[0].lines[0].y0 - head[-1].y1 < 0.3 * filled[0].lines[0].style.size
        wraps = (
            close and not table.ruled and len(filled) < len(table.columns) and filled[0].first > 0
        )
        return (
            known >= max(2, len(texts) / 2)
            or (plain_below and bold and not table.ruled)
            or (
                wraps
                and filled[0].lines[0].style == head[-1].lines[0].style
                and len(texts[0].split()) < 3
            )
        )
    if (
        (2 * known >= len(texts) and (known > 1 or is_known(top[0]) or not top[0].isupper()))
        or known >= 2
        or (bold and plain_below)
    ):
        return True
    if len(filled) > 1 and all(cell.last > cell.first for cell in filled):
        return True
    if any(map(NUMERIC.fullmatch, top)) or len(filled) < 2 or filled[0].first:
        return False
    below = [line.text for cell in rest if cell.first == 0 for line in cell.lines]
    return sum(bool(re.search(r"\d", text)) for text in below) > 0.7 * len(below) > 0


def stacked(head: list[Cell], row: list[Cell], table: Table) -> list[Cell]:
    """The header with one more row. In a bare table, a cell's further lines join it."""
    head = list(head)
    for cell in (cell for cell in row if cell.lines):
        same = [n for n, c in enumerate(head) if (c.first, c.last) == (cell.first, cell.last)]
        if same and not table.ruled:
            head[same[-1]] = replace(
                head[same[-1]], lines=head[same[-1]].lines + cell.lines, y1=cell.y1
            )
        else:
            head.append(cell)
    return head
