"""Lines become the text of a part, and the boxes that hold it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import pairwise

from refgate.ingest.layout.blocks import Line, words_of
from refgate.ir.draft import Span
from refgate.ir.page import PICTURE, Page, Word
from refgate.ir.region import Region

HANGUL = re.compile("[가-힣]")
IDEOGRAPH = re.compile("[\u3000-\u30ff\u4e00-\u9fff\uff00-\uffef]")
STRIP = ".,;:!?()[]“”‘’\"'"
NEAR = 1.2  # font sizes of white: lines further apart get boxes of their own


class Joiner:
    """Joins lines as the document's own spelling suggests."""

    def __init__(self, pages: list[Page]) -> None:
        self._pages = pages

    @cached_property
    def _spelled(self) -> Counter[str]:
        raw = Counter([word.text for page in self._pages for word in page.words])
        spelled: Counter[str] = Counter()
        for text, count in raw.items():
            spelled[text.strip(STRIP).lower()] += count
        return spelled

    @cached_property
    def _hyphenates(self) -> bool:
        """Whether words are broken at line ends: then many first halves are no words."""
        heads = [text[:-1] for text in self._spelled if text[-1:] == "-" and text[:-1].isalpha()]
        return sum(head not in self._spelled for head in heads) > 0.3 * len(heads)

    def span(self, lines: Sequence[Line], lossy: bool = False) -> Span | None:
        """The lines as one part."""
        if not lines:
            return None
        text = lines[0].text
        if len(lines) > 1:
            pieces = [text]
            for before, line in pairwise(lines):
                pieces[-1] = self._ended(before, line)
                pieces.append(line.text)
            text = "".join(pieces)
        if lossy := lossy or any(line.lossy for line in lines):
            text = " ".join(text.replace(PICTURE, " ").split())
        return Span(text, words_of(lines), regions_of(lines), lossy)

    def _ended(self, line: Line, following: Line) -> str:
        """The line's text, with what joins it to the next."""
        text, last, first = line.text, line.words[-1], following.words[0]
        end, start = text[-1], following.text[0]
        if abs(line.baseline - following.baseline) < 1 and line.page == following.page:
            return text if first.glued else text + " "
        if end == "-" and len(last.text) > 1 and start.isalnum():
            return text[:-1] if self._is_break(last.text, first.text) else text
        if IDEOGRAPH.match(end) and IDEOGRAPH.match(start):
            return text
        if HANGUL.match(end) and HANGUL.match(start) and not following.opens and not last.spaced:
            return text + " " * self._is_between_words(last.text, first.text)
        if end in "/_–" and len(last.text) > 1 and not following.opens and not last.spaced:
            return text
        return text + " "

    def _is_break(self, head: str, tail: str) -> bool:
        """Whether a hyphen at the end of a line is only there for the break."""
        if head.endswith("_-"):
            return True
        if (
            not head[-2].isalpha()
            or not tail[0].isalpha()
            or head[-2].islower() != tail[0].islower()
        ):
            return False
        head, tail = head[:-1].strip(STRIP).lower(), tail.strip(STRIP).lower()
        if tail in ("and", "or"):
            return False
        whole, compound = self._spelled[head + tail], self._spelled[f"{head}-{tail}"]
        if whole or compound:
            return whole > compound
        return self._hyphenates and not (self._spelled[head] and self._spelled[tail] > 1)

    def _is_between_words(self, head: str, tail: str) -> bool:
        """Korean breaks lines anywhere. Both halves of a word occur apart less often than joined."""
        head, tail = head.strip(STRIP), tail.strip(STRIP)
        return not self._spelled[head + tail] and len(head) > 1 and self._spelled[tail] > 1


def regions_of(lines: Iterable[Line]) -> list[Region]:
    """One box for each stack of whole lines, and one for each piece of a line."""
    boxes: list[list[float]] = []
    last: Line | None = None
    for line in lines:
        if (
            last
            and last.whole
            and line.whole
            and line.page == last.page
            and line.left == last.left
            and last.y0 < line.y0 < last.y1 + NEAR * line.style.size
        ):
            box = boxes[-1]
            box[1], box[3], box[4] = (
                min(box[1], line.x0),
                max(box[3], line.x1),
                max(box[4], line.y1),
            )
        else:
            boxes.append([line.page, line.x0, line.y0, line.x1, line.y1])
        last = line
    return [Region.at(int(page), x0, y0, x1, y1) for page, x0, y0, x1, y1 in boxes]


def as_lines(words: Sequence[Word]) -> list[Line]:
    """Words in reading order, as pieces of lines."""
    rows: list[list[Word]] = []
    for word in words:
        if not rows or word.page != rows[-1][-1].page or word.x1 < rows[-1][-1].x0:
            rows.append([])
        rows[-1].append(word)
    lines = [Line(row) for row in rows]
    for line in lines:
        line.whole = line.opens = False
    return lines


def between(line: Line, start: int, end: int) -> tuple[Line | None, Line | None, Line | None]:
    """A line before, within and after a stretch of its text."""
    head, after = line.cut(end)
    before, within = head.cut(start) if head else (None, None)
    return before, within, after


def present(*lines: Line | None) -> list[Line]:
    """The pieces that exist."""
    return [line for line in lines if line]
