"""A part's text is what its boxes hold."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from refgate.ingest.layout.blocks import LOWERED, RAISED
from refgate.ingest.read.boxes import holding, table
from refgate.ir.draft import Draft, Span
from refgate.ir.finding import Code, Finding, Tool
from refgate.ir.page import PICTURE, Why, Word
from refgate.verifiers.survey import Survey, about

PAGE_STEP = 20_000  # points: all pages lie in one plane, this far apart
PLAIN = {new: old for scripts in (RAISED, LOWERED) for old, new in scripts.items()}
SAME = PLAIN | dict.fromkeys(map(ord, "−–⁻₋"), ord("-")) | dict.fromkeys(map(ord, " " + PICTURE))
LIFTED = (Why.FOOTNOTE, Why.LINE_NUMBER, Why.LABEL, Why.FURNITURE, Why.WATERMARK)


def text_against_boxes(survey: Survey) -> Iterator[Finding]:
    """The words that the page has within a part's boxes are looked up anew, and compared."""
    parts = survey.parts
    numbers = sorted({region.page for _, _, span in parts for region in span.regions})
    words = [word for n in numbers if n in survey.pages for word in survey.pages[n].words]
    middles = [((w.x0 + w.x1) / 2, (w.y0 + w.y1) / 2 + w.page * PAGE_STEP) for w in words]
    rows = [(*r.bbox, r.page, n) for n, (_, _, span) in enumerate(parts) for r in span.regions]
    boxes = table(rows, 6)
    boxes[:, [1, 3]] += boxes[:, [4]] * PAGE_STEP
    box, word = holding(boxes, *table(middles, 2).T)
    ends = np.searchsorted(boxes[box, 5], np.arange(len(parts) + 1)).tolist()
    held = [words[n] for n in word.tolist()]
    lifted = set(survey.set_aside(*LIFTED))
    for n, (draft, name, span) in enumerate(parts):
        inside = set(held[ends[n] : ends[n + 1]])
        if fault := unlike_its_words(draft, name, span) or unlike_the_page(
            span, inside, lifted, survey
        ):
            yield about(
                draft, Code.TEXT_MISMATCH, f"Its {name} {fault}.", name, mend_with=Tool.REREAD
            )


def unlike_its_words(draft: Draft, name: str, span: Span) -> str | None:
    """Joining lines may drop a hyphen between letters, and nothing else."""
    text = span.text.translate(SAME)
    printed = "".join([word.text for word in span.words]).translate(SAME)
    if name == "key":
        own, whole = (
            re.findall(r"^-|[^\W_]+", x.lower()) for x in (span.words[0].text.translate(SAME), text)
        )
        found = "".join(whole)
        fits = "".join(own) in found or found in "".join(own)
        return (
            None
            if fits and (draft.tabular or found.endswith("".join(own)[-1:]) or len(span.words) > 1)
            else "is not what is printed"
        )
    if text == printed or re.sub(r"(?<=[^\W\d])-", "", text) == re.sub(
        r"(?<=[^\W\d])-", "", printed
    ):
        return None
    return "differs from the words that it was read from"


def unlike_the_page(span: Span, inside: set[Word], lifted: set[Word], survey: Survey) -> str | None:
    """What is wrong, if the boxes lack a word of the part or hold one that is not."""
    own = set(span.words)
    if own == inside:
        return None
    pieces: dict[int, list[Word]] = defaultdict(list)
    for word in own - inside:
        x, y = (word.x0 + word.x1) / 2, (word.y0 + word.y1) / 2
        boxes = [region.bbox for region in span.regions if region.page == word.page]
        if not any(x0 - 0.1 <= x <= x1 + 0.1 and y0 <= y <= y1 for x0, y0, x1, y1 in boxes):
            return f"has “{word.text}”, which is not in its boxes"
        printed = survey.pages[word.page].words if word.page in survey.pages else []
        if not any(w.y0 == word.y0 and w.x0 <= x <= w.x1 and word.text in w.text for w in printed):
            return f"has “{word.text}”, which the page does not show there"
        pieces[word.page].append(word)
    for word in sorted(inside - own - lifted, key=lambda word: (word.page, word.y0, word.x0)):
        cut = any(p.y0 == word.y0 and word.x0 <= p.x0 < word.x1 for p in pieces[word.page])
        if not (cut or span.lossy or word.script):
            return f"lacks “{word.text.replace(PICTURE, 'a picture')}”, which is in its boxes"
    return None
