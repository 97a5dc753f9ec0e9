"""A grid whose keys run along a row, with the answers in the row below, turned on its side."""

from __future__ import annotations

from itertools import pairwise

from refgate.ingest.labels import Step, step
from refgate.ingest.layout.blocks import Cell, Line, Table
from refgate.ingest.tables.header import Sheet
from refgate.ingest.tables.keys import key_in
from refgate.ingest.tables.records import LEVEL, Record, middle

FEWEST = 4  # keys in a row; answers that are digits count upward by chance for fewer

Row = dict[int, list[Line]]


def rows_of(table: Table) -> list[Row]:
    """The lines of each row, by column."""
    rows: dict[float, Row] = {}
    placed = sorted(((middle(x), c, x) for c in table.cells for x in c.lines), key=lambda p: p[0])
    top = float("-inf")
    for height, cell, line in placed:
        if height - top > LEVEL * line.style.size:
            top = height
        rows.setdefault(cell.y1 if table.ruled else top, {}).setdefault(cell.first, []).append(line)
    return [rows[height] for height in sorted(rows)]


def keys_along(row: Row) -> list[int]:
    """The columns in which the row counts upward one by one; a stub before them is left out."""
    keys = {n: key_in(lines[0]) if len(lines) == 1 else None for n, lines in sorted(row.items())}
    numbered = [(n, key) for n, key in keys.items() if key]
    exact = all(step(a.ordinal, b.ordinal) is Step.NEXT for (_, a), (_, b) in pairwise(numbered))
    return [n for n, _ in numbered] if exact and len(numbered) >= len(row) - 1 else []


def across(table: Table) -> tuple[Sheet, list[Record]] | None:
    """The table's records, if its keys run along rows. The sheet names the rows as columns."""
    if len(table.columns) < FEWEST:
        return None
    rows = rows_of(table)
    first = next((n for n, row in enumerate(rows[:3]) if len(keys_along(row)) >= FEWEST), None)
    if first is None or any(len(row) > 1 for row in rows[:first]):
        return None
    starts, last = list[int](), None
    for n, row in enumerate(rows[first:], first):
        columns = keys_along(row)
        keys = [key for column in columns if (key := key_in(row[column][0]))]
        fresh = not starts or n > starts[-1] + 1
        if keys and fresh and (last is None or step(last.ordinal, keys[0].ordinal) is Step.NEXT):
            if len(starts) < 2 or n - starts[-1] == starts[1] - starts[0]:
                starts.append(n)
                last = keys[-1]
    depth = (starts[1] if len(starts) > 1 else len(rows)) - first
    if not 2 <= depth <= 4 or starts[-1] + depth < len(rows):
        return None
    stub = min(rows[first]) if min(rows[first]) not in keys_along(rows[first]) else None
    texts = [
        " ".join(x.text for x in row.get(stub, [])) if stub is not None else "" for row in rows
    ]
    head = [line for row in rows[:first] for lines in row.values() for line in lines]
    caption = [" ".join(line.text for line in head)] if head else []
    head += [
        line for row in rows[first:] for n, lines in row.items() if n == stub for line in lines
    ]
    names = [[text] if text else [] for text in texts[first : first + depth]]
    sheet = Sheet(table, [Cell(head, 0, 0, table.y0, table.y1)], [], names)
    records = []
    for start in starts:
        for column in keys_along(rows[start]):
            if key := key_in(line := rows[start][column][0]):
                records.append(record := Record(key, [line], sheet, above=caption))
                for n, row in enumerate(rows[start + 1 : start + depth], 1):
                    record.cells[n] += row.get(column, [])
    return sheet, records
