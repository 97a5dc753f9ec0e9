"""Which tables are sheets of one: they have the same header, or go on from one another."""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict
from dataclasses import replace

from refgate.ingest.labels import label_of
from refgate.ingest.layout.blocks import Block, Line, Table
from refgate.ingest.series.splits import in_a_row
from refgate.ingest.tables.grids import across
from refgate.ingest.tables.header import Sheet, sheet_of, squeezed
from refgate.ingest.tables.parts import join_part_columns
from refgate.ingest.tables.records import Record

NEARBY = 4  # lines between two sheets of one table
WITHIN = 0.7  # of a column's width


def kinds_of(
    blocks: list[Block],
) -> tuple[list[tuple[list[Sheet], set[Sheet]]], dict[object, list[tuple[Sheet, list[Record]]]]]:
    """Sheets with one header, those of them that go on from the one before, and turned grids."""
    kinds: dict[object, tuple[list[Sheet], set[Sheet]]] = {}
    turned: dict[object, list[tuple[Sheet, list[Record]]]] = defaultdict(list)
    last: Sheet | None = None
    kind: object = None
    between = 0
    for block in blocks:
        if isinstance(block, Line):
            between += 1
            continue
        if not block.ruled and 2 * sum(map(is_answer_row, block.plain)) > len(block.plain):
            continue  # running text reads these, wherever their columns fall
        join_part_columns(block)
        if grid := across(block):
            turned[tuple(grid[0].leaves)].append(grid)
            continue
        sheet = sheet_of(block, last)
        follows = last is not None and between <= NEARBY and is_set_like(block, last.table)
        if follows and between and last and first_shape(sheet) != first_shape(last):
            follows = False
        if last and not follows and between <= NEARBY and counts_on(sheet, last):
            if len(block.columns) != len(last.table.columns):
                fit_columns(block, last.table)
                sheet = sheet_of(block, last)
            follows = len(block.columns) == len(last.table.columns)
        if any(sheet.leaves) and sum(cell.first == cell.last for cell in sheet.head) > 1:
            kind = tuple(map(squeezed, sheet.leaves))
        elif follows and last:
            sheet.names = [
                names if sheet.head else old[-1:] if between else old
                for names, old in zip(sheet.names, last.names, strict=True)
            ]
            sheet.names = [
                new[:-1] + old[-1:] if sheet.head and old else new
                for new, old in zip(sheet.names, last.names, strict=True)
            ]
        else:
            kind = (len(block.columns), "grid") if is_brief(block) else id(block)
        sheets, adjoining = kinds.setdefault(kind, ([], set()))
        if sheets and sheets[-1] is last and not between:
            adjoining.add(sheet)
        sheets.append(sheet)
        last, between = sheet, 0
    return list(kinds.values()), turned


def is_answer_row(line: Line) -> bool:
    """1. A  2. C  3. B"""
    label = label_of(line.text[:48])
    return bool(label and in_a_row(line, label))


def counts_on(sheet: Sheet, last: Sheet) -> bool:
    """Whether a table without a header has the next number after those of the one before."""
    if sheet.head or not sheet.table.ruled:
        return False
    old, new = (
        [int(m[0]) for line in each.column(0) if (m := re.match(r"\d{1,3}\b", line.text))]
        for each in (last, sheet)
    )
    return bool(old and new) and new[0] - old[-1] in (0, 1) and any(last.leaves)


def first_shape(sheet: Sheet) -> str:
    """The class of the first character in the first column."""
    first = "".join(line.text.lstrip("-−")[:1] for line in sheet.column(0)[:1])
    return unicodedata.category(first)[0] if first.isalnum() else first


def is_brief(table: Table) -> bool:
    """Whether it is a ruled table of very short cells, as grids are."""
    return table.ruled and all(
        len(cell.text) <= 8 for cell in table.cells if cell.first == cell.last
    )


def is_set_like(table: Table, other: Table) -> bool:
    """Whether two tables have the same columns."""
    if len(table.columns) != len(other.columns) or table.ruled != other.ruled:
        return False
    shift = table.columns[1][0] - other.columns[1][0]
    slack = 0.08 * (other.x1 - other.x0) + 6
    pairs = zip(table.columns[1:], other.columns[1:], strict=True)
    return all(abs(a - b - shift) < slack for (a, _), (b, _) in pairs) and (
        abs(table.columns[1][0] - table.x0 - other.columns[1][0] + other.x0) < 2 * slack
    )


def fit_columns(table: Table, other: Table) -> None:
    """Give a table the columns of the one before, if it only subdivides some or leaves some empty."""
    homes = []
    for x0, x1 in table.columns:
        shares = [(min(x1, b) - max(x0, a)) / (x1 - x0) for a, b in other.columns]
        if max(shares) < WITHIN:
            return
        homes.append(shares.index(max(shares)))
    table.cells = [replace(c, first=homes[c.first], last=homes[c.last]) for c in table.cells]
    table.columns = other.columns
