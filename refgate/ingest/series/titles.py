"""The heading words beside a key."""

from __future__ import annotations

import re

from refgate.ingest.layout.blocks import Line
from refgate.ingest.series.parts import Labels
from refgate.ingest.spans import between, present

BRACKETED = re.compile(r"[(（【]((?:[^()（）【】]|\([^()]*\))+)[)）】]")
DASHED = re.compile(r"([A-Z][^.—]{2,90}\.?)—")
SEPARATOR = re.compile(r"[-–—:|] ")
MOST_LINES = 6
SHORT = 14  # words

Split = tuple[list[Line], list[Line], list[Line]]  # the title, its punctuation, the rest


def without_separator(lines: list[Line]) -> tuple[list[Line], list[Line]]:
    """The dash or colon between a key and its text, and that text."""
    if lines and not lines[0].whole and SEPARATOR.match(lines[0].text):
        dash, rest = lines[0].cut(1)
        return present(dash), present(rest) + lines[1:]
    return [], lines


def bracketed(lines: list[Line]) -> Split | None:
    """제3조(목적) …"""
    found = BRACKETED.match(lines[0].text)
    if found:
        head, rest = lines[0].cut(found.end())
        opening, title, closing = between(head or lines[0], *found.span(1))
        return present(title), present(opening, closing), present(rest) + lines[1:]
    if (
        lines[0].text[0] in "(（"
        and len(lines) > 1
        and (found := re.search("[)）]", lines[1].text))
    ):
        opening, first = lines[0].cut(1)
        second, closing, rest = between(lines[1], *found.span())
        return present(first, second), present(opening, closing), present(rest) + lines[2:]
    return None


def stressed(lines: list[Line], labels: Labels) -> Split | None:
    """Bold, italic or larger words at the start, with plainer text after them."""
    style = lines[0].words[0].style if len(lines[0].words[0].text) > 1 else lines[0].style
    plain = max(lines[:12], key=lambda line: len(line.text)).style.size
    larger = style.size > plain + 0.6 and lines[0].text[-1] not in ".:,;"
    if not (style.bold or style.italic or larger):
        return None
    for n, line in enumerate(lines[: MOST_LINES + 1]):
        if n and (
            labels.opens(line)
            or (line.space > 0.6 and lines[n - 1].text[-1] != "-")
            or style[2:4] not in (line.style[2:4], line.words[0].style[2:4])
        ):
            return lines[:n], [], lines[n:]
        for at, word in enumerate(line.words):
            own = word.style
            same = (own.bold, own.italic) >= (style.bold, style.italic) and own.bold == style.bold
            if (same and own.size > style.size - 0.7) or word.script or not word.text[0].isalnum():
                continue
            if not at:
                return (lines[:n], [], lines[n:]) if n else None
            if len(lines) > n + 1 and lines[n + 1].opens and line.style[2:4] == style[2:4]:
                break  # a symbol or a term in another face, inside a heading
            head, rest = line.piece(line.words[:at]), line.piece(line.words[at:])
            if head.text[-1] in ".:—–]" and len(head.text) > 3:
                return [*lines[:n], head], [], [rest, *lines[n + 1 :]]
            return None
    return None


def dashed(lines: list[Line]) -> Split | None:
    """IN GENERAL.—The Secretary …"""
    if not (found := DASHED.match(lines[0].text)) or not found[1].endswith("."):
        return None
    title, dash, rest = between(lines[0], found.end(1), found.end())
    return present(title), present(dash), present(rest) + lines[1:]


def own_line(lines: list[Line]) -> Split | None:
    """A short line that is no sentence, with the text starting anew below it."""
    first = lines[0]
    if len(lines) < 2 or len(first.words) > SHORT or not (lines[1].opens or first.centred):
        return None
    if first.text[-1] in ",;:=" or first.text[0].islower() or lines[1].text[0].islower():
        return None
    if first.text[-1] == "." and len(first.words) > SHORT / 2:
        return None
    count = 1
    while count < min(len(lines) - 1, 3) and first.centred and lines[count].centred:
        count += 1
    return lines[:count], [], lines[count:]


def titles_of(bodies: list[list[Line]], labels: Labels, bracket: bool, plain: bool) -> list[Split]:
    """Each body with its title taken off, where the series as a whole has titles of that kind."""
    untitled: list[Split] = [([], [], lines) for lines in bodies]
    usable = [lines if lines and not labels.opens(lines[0]) else [] for lines in bodies]
    splits = [
        ((bracket and bracketed(lines)) or dashed(lines) or stressed(lines, labels) or None)
        if lines
        else None
        for lines in usable
    ]
    if plain:
        lined = [
            split or (own_line(x) if x else None) for split, x in zip(splits, usable, strict=True)
        ]
        if sum(map(bool, lined)) >= 0.7 * sum(len(lines) > 1 for lines in bodies):
            splits = lined
    return [split or none for split, none in zip(splits, untitled, strict=True)]
