"""A line that holds several keys is cut, so that each key begins a line."""

from __future__ import annotations

import re

from refgate.ingest.labels import HEAD, Label, Step, label_of, step
from refgate.ingest.layout.blocks import Block, Line
from refgate.ingest.spans import present

SHORT_ANSWER = 24  # characters between two keys on one line
RUN_IN_TITLE = re.compile(r" ?(?:[(（【][^()]{2,60}[)）】] ?|[A-Z][^.()]{2,70}\.[—–-] ?|[—–] ?)?")
AFTER_TITLE = re.compile(r"\.— ?(?=\([1a]\) \w)")  # the end of a title that wrapped
TALLEST = 12  # rows of a list in columns


def split_lines(stream: list[Block]) -> list[Block]:
    """The stream with each key at the start of a line, where a line holds several."""
    result: list[Block] = []
    for block in stream:
        if isinstance(block, Line) and (label := label_of(block.text[:HEAD])):
            result += in_a_row(block, label) or nested(block, label)
        elif isinstance(block, Line) and (dash := AFTER_TITLE.search(block.text)):
            result += present(*block.cut(dash.end()))
        else:
            result.append(block)
    return in_columns(result)


def in_a_row(line: Line, label: Label) -> list[Line]:
    """1. ③ 2. ① 3. ④"""
    if label.shape != "9" or not (label.marks or label.prefix):
        return []
    cuts, last, start = [], label, 0
    for space in re.finditer(r" (?=\D{0,3}\d)", line.text):
        at, room = space.end(), space.start() - start - last.stop
        if room > SHORT_ANSWER:
            return []
        found = label_of(line.text[at : at + HEAD]) if room > 0 else None
        if found and found.form == label.form and step(last.ordinal, found.ordinal) is Step.NEXT:
            cuts.append(at)
            last, start = found, at
    pieces: list[Line] = []
    rest: Line | None = line
    for at in reversed(cuts):
        rest, piece = rest.cut(at) if rest else (None, None)
        pieces = present(piece) + pieces
    return present(rest) + pieces if cuts else []


def nested(line: Line, label: Label) -> list[Line]:
    """제3조(목적) ① …, or 4. (a) (i) …"""
    if len(line.words) > 2 and line.words[1].text == "1":
        number, rest = line.piece(line.words[:1]), line.piece(line.words[1:])
        if label.stop == len(number.text) and item_number(rest):  # an exercise and its first item
            return [number, rest]
    title = RUN_IN_TITLE.match(line.text, label.stop)
    for at in dict.fromkeys(
        (label.stop + line.text.startswith(" ", label.stop), title and title.end())
    ):
        inner = label_of(line.text[at : at + HEAD]) if at else None
        if at and inner and inner.ordinal == (1,) and not inner.prefix and inner.form != label.form:
            listed = (
                inner.marks in ("()", ")")
                or inner.shape == "①"
                or inner.marks + inner.shape == ".a"
            )
            head, tail = line.cut(at)
            if listed and head and tail and len(tail.text) > inner.stop:
                head.beside = line.beside
                return [head, *nested(tail, inner)]
    return [line]


def stands_out(line: Line) -> bool:
    """Whether the first word is in a face of its own, and the second is no part of a formula."""
    first, second = line.words[:2]
    worded = second.text[0].isalpha() or second.text in "✓✗"
    return (
        first.style.font != second.style.font
        and worded
        and not second.glued
        and not second.style.italic
    )


def item_number(line: Line) -> int | None:
    """The number of a short item: closed by a mark, or in other type than its text."""
    label = label_of(line.text[:HEAD])
    if not label or label.shape != "9" or label.prefix or len(line.words) < 2:
        return None
    return int(label.key) if label.key.isdecimal() and (label.marks or stands_out(line)) else None


def in_columns(stream: list[Block]) -> list[Block]:
    """The stream with items that stand abreast, far apart, one below the other in their order."""
    result: list[Block] = []
    at = 0
    while at < len(stream):
        taken, items = abreast(stream[at : at + TALLEST]) if has_items(stream[at]) else (0, [])
        result += items or [stream[at]]
        at += taken or 1
    return result


def has_items(block: Block) -> bool:
    """Whether a line begins with a digit, and is in pieces."""
    return isinstance(block, Line) and block.text[0].isdigit() and len(block.segments()) > 1


def abreast(blocks: list[Block]) -> tuple[int, list[Line]]:
    """The fewest lines whose pieces have every number of a range once, and those pieces in order."""
    items: dict[int, Line] = {}
    for count, line in enumerate(blocks, 1):
        for piece in line.segments() if isinstance(line, Line) else ():
            if (number := item_number(piece)) is None or number in items:
                return 0, []
            items[number] = piece
        if not isinstance(line, Line):
            break
        if max(items) - min(items) + 1 == len(items):
            for item in items.values():
                item.opens = True
            return count, [items[number] for number in sorted(items)]
    return 0, []
