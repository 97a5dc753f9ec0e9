"""Words by baseline, for the stages that look at a page without knowing its columns."""

from collections.abc import Iterable
from operator import attrgetter

from refgate.ir.page import Word

DRIFT = 0.35  # of the size: baselines this close are one line, set in mixed fonts


def strips(words: Iterable[Word]) -> list[list[Word]]:
    """The words of one page that share a baseline, from the top down and from the left."""
    found: list[list[Word]] = []
    limit = float("-inf")
    for word in sorted(words, key=attrgetter("baseline")):
        if word.baseline > limit:
            found.append([])
            limit = word.baseline + DRIFT * word.style.size
        found[-1].append(word)
    for strip in found:
        strip.sort(key=attrgetter("x0"))
    return found


def phrases(strip: list[Word], gap: float) -> list[list[Word]]:
    """A strip cut wherever more than `gap` times the size is blank."""
    found: list[list[Word]] = []
    limit = float("-inf")
    for word in strip:
        if word.x0 > limit:
            found.append([])
        found[-1].append(word)
        limit = word.x1 + gap * word.style.size
    return found


def wording(words: Iterable[Word]) -> str:
    """Words in reading order as plain text."""
    return "".join([word.text if word.glued else " " + word.text for word in words]).lstrip()
