"""The lines of a table, dealt out to its keys."""

from __future__ import annotations

from bisect import bisect_right
from collections import Counter, defaultdict
from dataclasses import dataclass, field

from refgate.ingest.layout.blocks import Cell, Line
from refgate.ingest.spans import between, present
from refgate.ingest.tables.header import Sheet, squeezed
from refgate.ingest.tables.keys import Key, Keyed, Parts, key_in
from refgate.ingest.words import mentions

LEVEL = 0.45  # of the font size: lines whose middles differ by less stand at one height


@dataclass(slots=True, eq=False)
class Record:
    """One key with the lines of each column that belong to it."""

    key: Key
    own: list[Line]
    sheet: Sheet
    cells: dict[int, list[Line]] = field(default_factory=lambda: defaultdict(list))
    above: list[str] = field(default_factory=list)  # header cells and rows that it falls under
    doubt: str | None = None


@dataclass(slots=True)
class Dealer:
    """Reads one group of columns through the sheets of a table."""

    key: int
    columns: range
    keyed: Keyed
    shape: str = ""  # of run-in keys
    records: list[Record] = field(default_factory=list)
    labels: list[Line] = field(default_factory=list)  # label words and punctuation
    headings: list[Line] = field(default_factory=list)  # rows that only group, or sum up
    strays: list[Line] = field(default_factory=list)  # lines before the first key
    parts: Parts = field(default_factory=Parts)
    section: list[str] = field(default_factory=list)

    def deal(self, sheet: Sheet, continues: bool) -> None:
        """Add a sheet's records. Its first lines go to the record before, if it `continues` one."""
        cells = [c for c in sheet.body if c.first in self.columns or c.first <= self.key <= c.last]
        last = self.records[-1] if continues and self.records else None
        owners: list[tuple[float, Record | None]] = [(float("-inf"), last)]
        others = [cell for cell in cells if not cell.first <= self.key <= cell.last]
        leaves = [squeezed(name) for name in sheet.leaves]
        bands = [cell for cell in cells if cell.first <= self.key <= cell.last]
        for cell in sorted(bands, key=lambda cell: cell.y0):
            beside = [x for c in others if c.y0 < cell.y1 and c.y1 > cell.y0 for x in c.lines]
            beside = [line for line in beside if cell.y0 < middle(line) < cell.y1]
            if cell.lines and squeezed(cell.text) == leaves[self.key]:
                self.headings += cell.lines
                owners += [(cell.y0, None), (cell.y1, owners[-1][1])]
            elif cell.lines:
                owners += self.band(cell, beside, sheet, owners[-1][1])
        owners.sort(key=lambda owner: owner[0])
        tops = [top for top, _ in owners]
        for cell in others:
            if is_total(cell, cells):
                self.headings += cell.lines
                continue
            within = [r for top, r in owners if r and cell.y0 - 1 <= top < cell.y1 - 2]
            rows = [c for c in bands if c.lines and cell.y0 - 1 <= c.y0 and c.y1 <= cell.y1 + 1]
            if len(rows) > 1 and sheet.table.ruled:  # a merged cell serves each row beside it
                for record in within:
                    record.cells[cell.first] += cell.lines
                continue
            for line in cell.lines:
                n = bisect_right(tops, middle(line)) - 1
                if owner := owners[n][1]:
                    owner.cells[cell.first].append(line)
                else:
                    (self.headings if n else self.strays).append(line)
        if len(owners) > len(bands) + 2:
            self.lift_headings([record for _, record in owners if record], last)

    def lift_headings(self, records: list[Record], carried: Record | None) -> None:
        """Where no rule parts the rows, a subheading without a key trails the row above it."""
        width: Counter[int] = Counter()
        for record in records:
            width.update({n: sum(len(x.text) for x in lines) for n, lines in record.cells.items()})
        column = max(width, key=width.__getitem__, default=0)
        above: list[list[Line]] = []
        for record in records:
            if not (lines := record.cells.get(column)):
                continue
            above = [each for each in above if each[0].x0 < lines[0].x0 - 2]
            if record is not carried:
                record.above = [*record.above, *(" ".join(x.text for x in each) for each in above)]
            lifted: list[list[Line]] = []
            while start := max(n for n, line in enumerate(lines) if line.opens or not n):
                if (
                    not lines[-1].text.endswith(":")
                    and lines[start].style.bold <= lines[0].style.bold
                ):
                    break
                lifted.insert(0, lines[start:])
                del lines[start:]
            for heading in lifted:
                above = [*(each for each in above if each[0].x0 < heading[0].x0 - 2), heading]
                self.headings += heading
                for n in [n for n in record.cells if n < self.key]:
                    top = (heading[0].page, heading[0].y0 + 2)
                    self.headings += [x for x in record.cells[n] if (x.page, x.y1) > top]
                    record.cells[n] = [x for x in record.cells[n] if (x.page, x.y1) <= top]

    def band(
        self, cell: Cell, beside: list[Line], sheet: Sheet, last: Record | None
    ) -> list[tuple[float, Record | None]]:
        """The records that begin in one cell of the key column, each with its upper edge."""
        made: list[Record] = []
        spanning = cell.last > cell.first
        for line in cell.lines:
            record = made[-1] if made else None
            if key := self.key_at(line, cell, beside, record, sheet):
                made.append(self.record(key, line, sheet))
            elif self.keyed is Keyed.RUN_IN and not spanning and (owner := record or last):
                owner.cells[self.key].append(line)
            elif record and (self.keyed is Keyed.WORDS or is_wrapped(record, line)):
                record.own.append(line)
            elif record and not spanning:
                record.cells[self.key].append(line)
            else:
                self.headings.append(line)
        if not made:
            if self.keyed is Keyed.RUN_IN and not spanning and last:
                return []
            if not mentions(cell.text, "totals") and len(cell.text) < 120 and not beside:
                self.section = [cell.text] if any(map(str.isalpha, cell.text)) else self.section
            elif beside and not spanning and not mentions(cell.text, "totals"):
                self.strays += cell.lines
            return [(cell.y0 if sheet.table.ruled else cell.lines[0].y0, None)]
        return list(zip(upper_edges(made, cell, beside, sheet), made, strict=True))

    def key_at(
        self, line: Line, cell: Cell, beside: list[Line], last: Record | None, sheet: Sheet
    ) -> Key | None:
        """The key that the line opens, if it is not the rest of the one above."""
        if (last and is_wrapped(last, line)) or not any(map(str.isalnum, line.text)):
            return None
        if self.keyed is Keyed.PARTS:
            return self.parts.key_in(line)
        if self.keyed is Keyed.RUN_IN:
            key = key_in(line, run_in=True) or key_in(line)
            return key if key and key.shape == self.shape and (not last or line.opens) else None
        whole = Key(line.text, 0, len(line.text), len(line.text), "", ())
        if self.keyed is Keyed.LABELS:
            odd = (
                len(cell.lines) == 1 and len(line.words) <= 2 and beside and cell.first == cell.last
            )
            return key_in(line) or (whole if odd and not mentions(line.text, "totals") else None)
        if cell.last > cell.first and not beside:
            return None
        if last is None:
            return whole
        banded = sum(c.first == self.key and bool(c.lines) for c in sheet.body) > len(cell.lines)
        level = any(abs(middle(x) - middle(line)) < LEVEL * line.style.size for x in beside)
        return whole if level and not banded and last.own[-1].text[-1] not in "-_,/" else None

    def record(self, key: Key, line: Line, sheet: Sheet) -> Record:
        """A new record, with the label around its key set aside."""
        label, rest = line.cut(key.stop)
        before, own, after = between(label or line, key.start, key.end)
        self.labels += present(before, after)
        record = Record(key, present(own), sheet, above=self.section)
        if rest:
            record.cells[self.key].append(rest)
        self.records.append(record)
        return record


def is_total(cell: Cell, cells: list[Cell]) -> bool:
    """Whether a cell only sums up, in a row of its own."""
    if len(cell.lines) != 1 or len(cell.lines[0].words) > 6 or not mentions(cell.text, "totals"):
        return False
    return not any(
        c.lines and c.y0 < cell.y1 - 1 and c.y1 > cell.y0 + 1 for c in cells if c is not cell
    )


def is_wrapped(record: Record, line: Line) -> bool:
    """Whether the line is the rest of a key that broke at a hyphen."""
    return record.own[-1].text[-1] in "-–" or (
        line.text[0] in "-–"
        and not line.opens
        and bool(record.key.ordinal)
        and record.key.text[0] != "-"
    )


def middle(line: Line) -> float:
    """The height at which a line stands."""
    return (
        line.baseline - 0.3 * line.style.size if not line.words[0].turn else (line.y0 + line.y1) / 2
    )


def upper_edges(records: list[Record], cell: Cell, beside: list[Line], sheet: Sheet) -> list[float]:
    """Where each record of one band begins: at its key, or above a key that is centred."""
    size = records[0].own[0].style.size
    tops = [middle(record.own[0]) - LEVEL * size for record in records]
    heights = sorted(map(middle, beside))
    if edges := centred(records, heights, size):
        return [cell.y0, *edges[1:]]
    above = [height for height in heights if height < tops[0]]
    opens_sheet = cell.y0 <= min(c.y0 for c in sheet.body) + 1
    if len(records) == 1 and (
        not opens_sheet or (sheet.table.ruled and cell.y1 < sheet.table.y1 - 1)
    ):
        return [cell.y0] if sheet.table.ruled or len(above) < 4 else tops
    if above and len(records) == 1 and sheet.table.ruled:
        return [cell.y0]
    for record, top in zip(records[1:], tops[1:], strict=True):
        if heights and not any(top < height < top + 2.2 * LEVEL * size for height in heights):
            record.doubt = "No text stands at the height of its key."
    return tops if above else [cell.y0, *tops[1:]]


def centred(records: list[Record], heights: list[float], size: float) -> list[float]:
    """The upper edges, if every key stands at the middle of its lines and some are several."""
    edges, n, spread = [], 0, False
    for record in records:
        centre = (middle(record.own[0]) + middle(record.own[-1])) / 2
        if n >= len(heights) or heights[n] > centre + LEVEL * size:
            return []
        top, mirror = heights[n], 2 * centre - heights[n]
        n = bisect_right(heights, mirror + LEVEL * size)
        if abs(heights[n - 1] - mirror) > LEVEL * size:
            return []
        spread |= centre - top > LEVEL * size
        edges.append(top - LEVEL * size)
    if not spread or n < len(heights):
        return []
    keys = [middle(record.own[0]) for record in records]
    if len(keys) == 1 or not all(min(abs(key - y) for y in heights) < 0.2 * size for key in keys):
        return edges
    # Rows of two lines can look centred by chance, but then no white parts them.
    firsts = {bisect_right(heights, edge) for edge in edges[1:]}
    steps = {n: heights[n] - heights[n - 1] for n in range(1, len(heights))}
    leading = max((step for n, step in steps.items() if n not in firsts), default=0)
    return edges if all(steps[n] > 1.03 * leading for n in firsts) else []
