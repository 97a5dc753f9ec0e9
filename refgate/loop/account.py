"""Where each word of a document went."""

from __future__ import annotations

from collections import Counter

from refgate.ir.draft import Document
from refgate.ir.page import Word
from refgate.ir.record import Counts
from refgate.ir.region import Region
from refgate.ir.result import SetAside

IN_ENTRY = "entry"
REACH = 1.5  # of a word's height: a wider gap lies between columns or paragraphs


def word_counts(document: Document) -> Counts:
    """Each word as read, counted once: in an entry if any piece of it is, else set aside."""
    went: dict[Word, str] = {}
    for aside in document.asides:
        went |= dict.fromkeys(aside.words, aside.why.value)
    for draft in document.drafts:
        for span in (*(span for _, span in draft.parts()), *draft.echoes, *draft.repeats):
            went |= dict.fromkeys(span.words, IN_ENTRY)

    words = [word for page in document.pages for word in page.words]
    words += [word for page in document.pages for aside in page.asides for word in aside.words]
    tally = Counter(map(went.get, words))
    if tally.pop(None, 0):
        pieces = by_edge({word: went[word] for word in went.keys() - set(words)})
        for word in (word for word in words if word not in went):
            ends = [pieces.get((word.page, x, word.y0)) for x in (word.x0, word.x1)]
            tally[IN_ENTRY if IN_ENTRY in ends else ends[0] or ends[1]] += 1
    return Counts(
        words=len(words),
        words_in_entries=tally.pop(IN_ENTRY, 0),
        words_unaccounted=tally.pop(None, 0),
        words_set_aside=dict(sorted((why, count) for why, count in tally.items() if why)),
    )


def by_edge(pieces: dict[Word, str]) -> dict[tuple[int, float, float], str]:
    """A piece or a changed copy of a word shares its left or its right edge with the word."""
    ranked = sorted(pieces.items(), key=lambda pair: (pair[1] == IN_ENTRY, pair[1]))
    return {(w.page, x, w.y0): where for w, where in ranked for x in (w.x0, w.x1)}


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
