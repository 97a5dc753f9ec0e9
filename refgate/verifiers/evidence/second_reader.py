"""pdfplumber reads again the values that were put together from scattered or hidden pieces."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from rapidfuzz.distance import LCSseq

from refgate.ir.draft import Span
from refgate.ir.finding import Code, Finding, Tool
from refgate.ir.page import Why, Word
from refgate.ir.part import Origin
from refgate.ir.region import Region
from refgate.verifiers.survey import Survey, about, wording

SHORT = 3  # words
REACH = 30.0  # points: the second reader's words can be longer than ours


def second_reading(survey: Survey) -> Iterator[Finding]:
    """Every letter and digit of ours must be there, in order. It may see hidden ones as well."""
    hidden: dict[int, list[Word]] = defaultdict(list)
    for word in survey.set_aside(Why.HIDDEN, Why.STRUCK_OUT):
        hidden[word.page].append(word)
    for draft in survey.drafts:
        span = draft.value
        if not span or len(span.words) > SHORT or span.lossy or not is_doubtful(span, hidden):
            continue
        x0, y0, x1, y1 = span.regions[0].bbox
        words = survey.source.reread(
            Region.at(span.regions[0].page, x0 - REACH, y0, x1 + REACH, y1)
        )
        words = [word for word in words if word.x0 < x1 and word.x1 > x0]
        ours, theirs = (letters(wording(each)) for each in (span.words, words))
        covered = any(
            w.x0 < x1 and w.x1 > x0 and y0 < w.baseline < y1 for w in hidden[span.words[0].page]
        )
        if theirs and "cid" not in theirs and LCSseq.similarity(ours, theirs) < len(ours):
            if not covered or len(theirs) > len(ours):  # an annotation is not in its reading
                message = f"A second reader has “{wording(words)}” here."
                readings = [span.text, wording(words)]
                yield about(draft, Code.READERS_DISAGREE, message, "value", (), readings, Tool.OCR)


def letters(text: str) -> str:
    """The letters and digits of a text."""
    return "".join(filter(str.isalnum, text))


def is_doubtful(span: Span, hidden: dict[int, list[Word]]) -> bool:
    """Whether a number is pieced together, or shares its place with text that does not show."""
    if len(span.regions) > 1 or any(word.origin is not Origin.TEXT_LAYER for word in span.words):
        return False
    x0, y0, x1, y1 = span.regions[0].bbox
    pieced = any(
        b.glued and not b.script and (a.text[-1] + b.text[0]).isdigit()
        for a, b in pairwise(span.words)
    )
    return pieced or any(
        w.x0 < x1 and w.x1 > x0 and y0 < w.baseline < y1 for w in hidden[span.words[0].page]
    )
