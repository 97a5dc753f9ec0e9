"""A question's number, letter and numeral in columns of their own are one key."""

from __future__ import annotations

import re
from dataclasses import replace

from refgate.ingest.layout.blocks import Cell, Line, Table
from refgate.ingest.layout.lines import lines_of
from refgate.ingest.tables.header import is_known
from refgate.ingest.words import mentions

PART = re.compile(r"\(?(?:[a-h]|[ivx]{1,4})\)?(?: ?\(?[ivx]{1,4}\)?)?")
FIRST = re.compile(r"\(?[ai]\b")


def join_part_columns(table: Table) -> None:
    """Merge the second column into the first for as long as it only holds parts of keys."""
    while len(table.columns) > 2 and holds_parts(table):
        cells = [cell for cell in table.cells if cell.last > 1]
        outer = [cell for cell in table.cells if cell.last == 0]
        for cell in (cell for cell in table.cells if cell.last == 1):
            near = [x for c in outer for x in c.lines if cell.y0 < x.baseline < cell.y1]
            for each in outer:
                each.lines = [line for line in each.lines if line not in near]
            words = [word for line in (*near, *cell.lines) for word in line.words]
            cells.append(replace(cell, lines=lines_of(words) if words else []))
        cells += [cell for cell in outer if cell.lines]
        table.cells = sorted(map(shifted, cells), key=lambda cell: (cell.y0, cell.first))
        table.columns[:2] = [(table.x0, table.columns[1][1])]


def shifted(cell: Cell) -> Cell:
    """A cell, once the first two columns are one."""
    return replace(cell, first=max(cell.first - 1, 0), last=max(cell.last - 1, 0))


def holds_parts(table: Table) -> bool:
    """Letters that begin anew beside each number are parts. One to each number are answers."""

    def column(n: int) -> list[Line]:
        return [line for cell in table.cells if cell.first == cell.last == n for line in cell.lines]

    numbers = [line for line in column(0) if line.text[0].isdigit() or PART.fullmatch(line.text)]
    lines = column(1)
    if lines and not PART.fullmatch(lines[0].text):
        if mentions(lines[0].text, "answer_headers") or len(lines[0].words) > 2:
            return False
        lines = lines[1:]  # its header
    if not lines or not all(PART.fullmatch(line.text) for line in lines):
        return False
    beside = [x for x in lines if any(abs(x.baseline - n.baseline) < 4 for n in numbers)]
    headed = any(is_known(cell.text) for cell in table.cells[:8])
    opening = sum(bool(FIRST.match(line.text)) for line in beside) >= 0.7 * len(beside)
    marked = lines[0].text[0] == "(" or headed
    return (table.ruled or headed) and marked and bool(numbers) and opening
