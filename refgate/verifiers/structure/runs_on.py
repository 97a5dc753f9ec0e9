"""A text takes in neither the page's furniture nor the next section."""

import re
from collections import defaultdict
from collections.abc import Iterator

from refgate.ir.finding import Code, Finding
from refgate.ir.page import Why, Word
from refgate.verifiers.survey import Survey, about, regroup

RIM = 0.14  # of the page's height
LARGER = 1.25  # times the size of the key and of the text
REPEATS = 2  # other pages with the same word in the same place


def runs_on(survey: Survey) -> Iterator[Finding]:
    """A line that other pages have as furniture, or one that is set as a heading."""
    furniture: dict[tuple[str, int, float], set[int]] = defaultdict(set)
    for word in survey.set_aside(Why.FURNITURE):
        furniture[place(word)].add(word.page)
    heights = {key[1] for key in furniture}
    for draft, name, span in survey.parts:
        if draft.parent or name == "key":
            continue
        words = [w for w in span.words if round(w.baseline / 3) in heights] if heights else []
        repeated = [
            w
            for w in words
            if len(furniture.get(place(w), ())) >= min(REPEATS, len(survey.pages) - 1 or 1)
        ]
        last, usual = span.words[-1], span.words[len(span.words) // 2]
        height = survey.pages[last.page].height if last.page in survey.pages else 0
        if repeated and 2 * len(repeated) > sum(w.baseline == repeated[0].baseline for w in words):
            word, what = repeated[0], "the page's header or footer"
        elif (
            last.style.size > LARGER * max(usual.style.size, draft.key.words[0].style.size)
            and last.text.isalpha()
            and not span.lossy
        ):
            word, what = last, "a heading"
        elif (word := stray(span.words)) is not last and word.baseline > (1 - RIM) * height:
            what = "the page's footer"
        else:
            continue
        message = f"Its {name} takes in “{word.text}”, which looks like {what}."
        yield about(draft, Code.RUNS_ON, message, name, [word.region], mend_with=regroup(draft))


def place(word: Word) -> tuple[str, int, float]:
    """What a word of furniture has in common with its like on other pages."""
    return re.sub(r"\d+", "0", word.text), round(word.baseline / 3), word.style.size


def stray(words: list[Word]) -> Word:
    """The word before a leap down the page near the end, or else the last word."""
    last = words[-1]
    for word in reversed(words[-30:]):
        if abs(word.baseline - last.baseline) > last.style.size:
            far = word.page == last.page and last.baseline - word.baseline > 6 * last.style.size
            return words[words.index(word) + 1] if far and words[-2] is not word else last
    return last
