"""A table that holds no keys of its own goes back into the running text."""

from __future__ import annotations

import re

from refgate.ingest.labels import label_of
from refgate.ingest.layout.blocks import Line, Table, words_of
from refgate.ingest.tables.header import sheet_of

TALL = 5  # lines in a cell that is a column of text
NEW_NOTE = re.compile(r"[\[【◈◆■※]")


class Unroller:
    """Remembers the line whose commentary may run on to the next table."""

    def __init__(self) -> None:
        self._host: Line | None = None
        self.headers: list[Line] = []

    def lines(self, table: Table) -> list[Line]:
        """The table's text in reading order."""
        if table.ruled and len(table.columns) == 2:
            sheet = sheet_of(table, None)
            cells = [cell for cell in table.cells if cell.lines]
            if len(cells) == 4 and max(len(cell.lines) for cell in cells[:2]) == 1:
                sheet.head, sheet.body = cells[:2], cells[2:]
            text, notes = sheet.column(0), sheet.column(1)
            whole = len(text) + len(notes) == sum(len(cell.lines) for cell in sheet.body)
            if whole and len(sheet.body) <= 2 and text and max(len(text), len(notes)) >= TALL:
                self.headers += [line for cell in sheet.head for line in cell.lines]
                self._attach(text, notes)
                return text
        if (
            table.ruled
            and len({cell.y0 for cell in table.cells}) == 1
            and all(len(c.lines) < 2 for c in table.cells)
        ):
            return [
                Line(words_of(table.plain))
            ]  # a box with a name and a value, such as Series | A
        firsts = [line.text for cell in table.cells if cell.first == 0 for line in cell.lines]
        listed = 2 * sum(bool(label_of(text[:48])) for text in firsts) >= len(firsts)
        if (table.ruled and len(table.cells) > 3) or (len(table.columns) > 2 and not listed):
            for line in table.plain:
                line.table = table
        return table.plain

    def _attach(self, text: list[Line], notes: list[Line]) -> None:
        """Each block of a commentary column goes to the line at whose height it begins."""
        for note in notes:
            low = note.y0 - notes[0].y0 == 0 and note.y0 - text[0].y0 > 2 * note.style.size
            if self._host is None or NEW_NOTE.match(note.text) or note.space > 1.5 or low:
                self._host = min(text, key=lambda line: abs(line.baseline - note.baseline - 2))
            self._host.beside += (note,)
