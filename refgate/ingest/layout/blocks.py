"""What the layout gives: lines and tables, in reading order."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from refgate.ir.page import PICTURE, Style, Word

RAISED = str.maketrans("0123456789+-−–=()ni", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ⁿⁱ")
LOWERED = str.maketrans("0123456789+-−–=()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎")
APART = 1.5  # of the font size: no justified line leaves such a space between its words


def shown(word: Word) -> str:
    """The word as it is written in a text: as long as `word.text`, with its script."""
    if not word.script or (word.text.isalpha() and len(word.text) > 1):
        return word.text
    return word.text.translate(RAISED if word.script > 0 else LOWERED)


class Line:
    """Words on one baseline of one column or cell, left to right."""

    __slots__ = (
        *("words", "text", "page", "x0", "y0", "x1", "y1", "baseline", "style", "lossy"),
        *("left", "right", "space", "opens", "top", "whole", "table", "beside", "flush", "continued"),
    )  # fmt: skip

    def __init__(self, words: list[Word]) -> None:
        first = longest = words[0]
        x0, y0, x1, y1 = first.x0, first.y0, first.x1, first.y1
        pieces, lossy, most = [], False, 0
        for word in words:
            text = shown(word) if word.script else word.text
            pieces.append(text if word.glued or word is first else " " + text)
            if len(text) > most:
                longest, most = word, len(text)
            if word.x1 > x1:
                x1 = word.x1
            if word.y0 < y0:
                y0 = word.y0
            if word.y1 > y1:
                y1 = word.y1
            if word.stacked:
                lossy = True
        self.words = words
        self.text = "".join(pieces)
        self.page: int = first.page
        self.x0: float = min(word.x0 for word in words) if first.turn else x0
        self.y0: float = y0
        self.x1: float = x1
        self.y1: float = y1
        self.baseline: float = y1 if first.turn else longest.baseline
        self.style: Style = longest.style
        self.lossy: bool = lossy or PICTURE in self.text
        self.left: float = self.x0  # the edges of its column or cell
        self.right: float = x1
        self.space = 0.0  # white above it beyond the usual leading, in font sizes
        self.opens = True  # it is not the overflow of the line before
        self.continued = False  # its sentence goes on in the next line
        self.top = False  # the first of its column, where `space` tells nothing
        self.flush = False  # it starts where a neighbour of another length does
        self.whole = True  # it is not a piece of a longer line
        self.table: Table | None = None  # the table that it was unrolled from
        self.beside: tuple[Line, ...] = ()  # a commentary column's lines at this height

    def __repr__(self) -> str:
        return f"Line({self.text!r})"

    @property
    def indent(self) -> float:
        """How far it starts from the edge of its column."""
        return self.x0 - self.left

    @property
    def centred(self) -> bool:
        """Whether it stands in the middle of its column, clear of both edges."""
        before, after = self.x0 - self.left, self.right - self.x1
        return (
            not self.flush
            and before > 2 * self.style.size
            and abs(before - after) < 1.2 * self.style.size
        )

    def piece(self, words: list[Word]) -> Line:
        """Some of its words, as a line in the same place."""
        piece = Line(words)
        piece.left, piece.right, piece.table = self.left, self.right, self.table
        piece.whole = False
        if words[0].x0 <= self.x0:
            piece.space, piece.opens, piece.top = self.space, self.opens, self.top
        return piece

    def cut(self, at: int) -> tuple[Line | None, Line | None]:
        """The line before and after a place in its text."""
        if at <= 0 or at >= len(self.text):
            return (None, self) if at <= 0 else (self, None)
        end = 0
        for n, word in enumerate(self.words):
            start = end + (n > 0 and not word.glued)
            end = start + len(word.text)
            if at <= start:
                return self.piece(self.words[:n]), self.piece(self.words[n:])
            if at < end:
                head, tail = word.split(at - start)
                return self.piece([*self.words[:n], head]), self.piece([tail, *self.words[n + 1 :]])
        return self, None

    def segments(self) -> list[Line]:
        """The line in pieces, wherever its words stand far apart."""
        groups = [[self.words[0]]]
        for before, word in pairwise(self.words):
            if word.x0 - before.x1 > APART * word.style.size:
                groups.append([])
            groups[-1].append(word)
        return [self] if len(groups) == 1 else [self.piece(group) for group in groups]


@dataclass(slots=True, eq=False)
class Cell:
    """The lines in columns `first` to `last` of a table, between two heights."""

    lines: list[Line]
    first: int
    last: int
    y0: float
    y1: float

    @property
    def text(self) -> str:
        """Its lines, joined by spaces."""
        return " ".join(line.text for line in self.lines)


@dataclass(slots=True, eq=False)
class Table:
    """Cells on one page. Without rules between its rows, a cell is as tall as its column."""

    page: int
    columns: list[tuple[float, float]]  # the left and right edge of each
    cells: list[Cell]  # from the top left; empty ones too
    ruled: bool
    plain: list[Line] = field(default_factory=list)  # the same words as running text

    @property
    def x0(self) -> float:
        """Its left edge."""
        return self.columns[0][0]

    @property
    def x1(self) -> float:
        """Its right edge."""
        return self.columns[-1][1]

    @property
    def y0(self) -> float:
        """Its top."""
        return self.cells[0].y0

    @property
    def y1(self) -> float:
        """Its bottom."""
        return max(cell.y1 for cell in self.cells)

    def lines(self) -> Iterator[Line]:
        """The lines of its cells, cell by cell."""
        for cell in self.cells:
            yield from cell.lines


Block = Line | Table


def words_of(lines: Iterable[Line]) -> list[Word]:
    """The words of the lines, in order."""
    return [word for line in lines for word in line.words]
