"""A text does not run across the white between two columns."""

from collections.abc import Iterator
from itertools import pairwise

from refgate.ir.finding import Code, Finding
from refgate.ir.page import Word
from refgate.verifiers.survey import Survey, about, regroup

WIDE = 3.0  # font sizes
PROSE = 2  # words on each side


def crossed_gutters(survey: Survey) -> Iterator[Finding]:
    """Lines of prose that leap over white in mid-page, to where other lines begin."""
    for draft, name, span in survey.parts:
        if draft.tabular or span.lossy or name in draft.fields or len(span.words) < 4 * PROSE:
            continue
        leaps = [
            n + 1
            for n, (a, b) in enumerate(pairwise(span.words))
            if b.x0 - a.x1 > WIDE * b.style.size and abs(a.baseline - b.baseline) < b.style.size / 2
        ]
        for at in leaps:
            word, width = span.words[at], survey.pages[span.words[at].page].width
            around = span.words[max(at - PROSE, 0) : at + PROSE]
            if 0.3 * width < word.x0 < 0.75 * width and is_prose(around):
                message = f"Its {name} leaps to “{word.text}”, which may be in another column."
                also = [word.region]
                yield about(draft, Code.RUNS_ON, message, name, also, mend_with=regroup(draft))
                break


def is_prose(words: list[Word]) -> bool:
    """Whether they are all words of letters, on one line."""
    level = abs(words[0].baseline - words[-1].baseline) < words[0].style.size
    lettered = all(len(word.text) > 1 and word.text.strip(".,;").isalpha() for word in words)
    return level and lettered and len(words) == 2 * PROSE
