"""The counts and the places of the words outside entries."""

from __future__ import annotations

from collections import Counter

from refgate.ir.account import IN_ENTRY, fates
from refgate.ir.draft import Document
from refgate.ir.page import Word
from refgate.ir.record import Counts
from refgate.ir.region import Region
from refgate.ir.result import SetAside

REACH = 1.5  # of a word's height: a wider gap lies between columns or paragraphs


def word_counts(document: Document) -> Counts:
    """Each word as read, counted once: in an entry if any piece of it is, else set aside."""
    tally = Counter(fates(document).values())
    return Counts(
        words=tally.total(),
        words_in_entries=tally.pop(IN_ENTRY, 0),
        words_unaccounted=tally.pop(None, 0),
        words_set_aside=dict(sorted((why, count) for why, count in tally.items() if why)),
    )


def set_aside(document: Document) -> list[SetAside]:
    """The places of the words that belong to no entry."""
    return [
        SetAside(why=aside.why, words=len(aside.words), regions=blocks(aside.words))
        for aside in document.asides
        if aside.words
    ]


def blocks(words: list[Word]) -> list[Region]:
    """A few boxes around words in reading order: each grows while the next word adjoins it."""
    regions = []
    first = words[0]
    page, x0, y0, x1, y1 = first.page, first.x0, first.y0, first.x1, first.y1
    for word in words:
        reach = REACH * (word.y1 - word.y0)
        if word.page == page and x0 - reach <= word.x0 <= x1 + reach and y0 < word.y1 <= y1 + reach:
            if word.x0 < x0 or word.y0 < y0:
                x0, y0 = min(x0, word.x0), min(y0, word.y0)
            if word.x1 > x1 or word.y1 > y1:
                x1, y1 = max(x1, word.x1), max(y1, word.y1)
        elif word is not first:
            regions.append(Region.at(page, x0, y0, x1, y1))
            page, x0, y0, x1, y1 = word.page, word.x0, word.y0, word.x1, word.y1
    return [*regions, Region.at(page, x0, y0, x1, y1)]
