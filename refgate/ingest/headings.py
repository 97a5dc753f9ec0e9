"""Which lines are headings, and which of them an entry falls under."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from refgate.ingest.layout.blocks import Line
from refgate.ingest.words import pattern
from refgate.ir.page import PICTURE, Doubt

LONGEST = 110  # characters in one line of a heading
LARGER = 1.08  # times the size of the text
DEEPEST = 6  # headings in one scope; a cover page can hold many more
NO_HEADINGS = "•·◦©"  # begin so, unless it is an ornament on both sides
SENTENCE_END = re.compile(r"[a-z다)][.,;]$")
WORDY = re.compile(r"[^\W\d_]{2}|[가-힣\u4e00-\u9fff]")


def body_size(lines: Iterable[Line]) -> float:
    """The size in which most of the text is set."""
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[line.style.size] += len(line.text)
    return max(sizes, key=sizes.__getitem__, default=10.0)


def is_heading(line: Line, body: float) -> bool:
    """Whether a line is short and set off: larger, bold, centred or in capitals."""
    text, style = line.text, line.style
    if len(text) > LONGEST or line.table or not (line.whole and WORDY.search(text)):
        return False
    if any(word.doubt == Doubt.UNSUPPORTED for word in line.words):
        return False  # it may be dirt; if it told namesakes apart, they go to review
    if text[0] in NO_HEADINGS and text[-1] != text[0]:
        return False
    if style.size > LARGER * body and not line.words[0].turn:
        return not SENTENCE_END.search(text) or len(line.words) < 6
    if text[0] in NO_HEADINGS or (line.continued and len(line.words) > 7):
        return False
    if not line.opens or SENTENCE_END.search(text) or text[0].islower() or line.words[0].turn:
        return False
    if style.bold and all(w.style.bold for w in line.words if w.text.isalpha()):
        return True
    if (style.size * LARGER < body * 0.9 and not text.isupper()) or line.lossy or "=" in text:
        return False
    return line.centred or is_closing(line) or (text.isupper() and line.space > 0.3)


def is_closing(line: Line) -> bool:
    """Whether the line opens what follows the last provision, such as supplementary rules."""
    return line.opens and bool(pattern("closing_headings").match(line.text))


@dataclass(slots=True)
class Heading:
    """One level of a scope."""

    lines: list[Line]
    look: object  # headings that look alike are of one level
    size: float

    def text_over(self, x: float | None) -> str:
        """Its text. Of headings side by side, that of the one nearest to `x`."""
        lines = self.lines
        if x is not None and len(lines) == 1 and len(parts := lines[0].segments()) > 1:
            shapes = {re.sub(r"\w+", "w", part.text) for part in parts}
            if len(shapes) == 1 or all(part.style.bold for part in parts):
                lines = [min(parts, key=lambda part: abs((part.x0 + part.x1) / 2 - x))]
        return " ".join(" ".join(line.text for line in lines).replace(PICTURE, "").split())


@dataclass(slots=True)
class Outline:
    """The headings in force."""

    stack: list[Heading] = field(default_factory=list)
    fresh: int = 0  # how many of them have no content below them yet

    def add(self, lines: list[Line], look: object = None) -> None:
        """A heading ends those of its own level and below, but none that it directly follows."""
        style = lines[0].style
        plain = (style.size, style.bold, style.color)
        heading = Heading(lines, look or plain, style.size)
        cut = len(self.stack) - self.fresh
        older, newer = self.stack[:cut], self.stack[cut:]
        if newer and not look and newer[-1].look == heading.look and not lines[0].opens:
            newer[-1].lines = newer[-1].lines + lines
            return
        if look:
            newer = [each for each in newer if each.look != look]
        looks = [each.look for each in older]
        if heading.look in looks:
            del older[looks.index(heading.look) :]
        elif plain in looks and older[looks.index(plain)].lines[0].page < lines[0].page - 1:
            del older[looks.index(plain) :]  # the first chapter ends a preface that is set like it
        while older and older[-1].size < heading.size:
            older.pop()
        self.stack, self.fresh = [*older, *newer, heading], len(newer) + 1

    def close(self, look: object) -> None:
        """An entry that is numbered like a heading ends that heading."""
        looks = [each.look for each in self.stack]
        if look in looks:
            del self.stack[looks.index(look) :]

    def scope(self, x: float | None = None) -> list[str]:
        """The scope of content that stands here, around `x` if it is a table."""
        self.fresh = 0
        return [heading.text_over(x) for heading in self.stack[-DEEPEST:]]
