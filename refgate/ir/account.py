"""Where each word of a document went."""

from __future__ import annotations

from collections import defaultdict

from refgate.ir.draft import Document
from refgate.ir.page import Word

IN_ENTRY = "entry"


def fates(document: Document) -> dict[Word, str | None]:
    """For each word as read: in an entry if any piece of it is, else why it was set aside."""
    went: dict[Word, str] = {}
    for aside in document.asides:
        went |= dict.fromkeys(aside.words, aside.why.value)
    for draft in document.drafts:
        for span in (*(span for _, span in draft.parts()), *draft.echoes, *draft.repeats):
            went |= dict.fromkeys(span.words, IN_ENTRY)
    words = [word for page in document.pages for word in page.words]
    words += [word for page in document.pages for aside in page.asides for word in aside.words]
    found = dict(zip(words, map(went.get, words), strict=True))
    pieces: dict[tuple[int, float], list[Word]] = defaultdict(list)
    for piece in went.keys() - found.keys():
        pieces[piece.page, piece.y0].append(piece)
    for word in [word for word, fate in found.items() if fate is None] if pieces else ():
        own = [p for p in pieces[word.page, word.y0] if word.x0 <= p.x0 <= p.x1 <= word.x1]
        if sum(len(piece.text) for piece in own) >= len(word.text):
            fate = sorted(went[piece] for piece in own)
            found[word] = IN_ENTRY if IN_ENTRY in fate else fate[0]
    return found


def unplaced(document: Document) -> dict[int, list[Word]]:
    """The words that went nowhere, by page."""
    words = defaultdict(list)
    for word in [word for word, fate in fates(document).items() if fate is None]:
        words[word.page].append(word)
    return words
