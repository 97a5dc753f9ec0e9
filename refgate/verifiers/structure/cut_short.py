"""A text does not end while its paragraph goes on."""

from collections import defaultdict
from collections.abc import Iterator

from refgate.ir.draft import Draft, Span
from refgate.ir.finding import Code, Finding
from refgate.ir.page import Doubt, Why, Word
from refgate.verifiers.survey import Phrase, Survey, about, regroup

LEADING = 1.45  # font sizes between the baselines of a paragraph, unless the part shows more
ENDS = tuple('.!?。)]>”’"')
DANGLING = (
    "the",
    "of",
    "a",
    "an",
    "to",
    "in",
    "for",
    "with",
    "by",
    "that",
    "under",
    "from",
    "as",
    "at",
)


def cut_short(survey: Survey) -> Iterator[Finding]:
    """Text that no entry has, set like a part and directly after it; or an end in mid-sentence."""
    loose: dict[int, list[Phrase]] = defaultdict(list)
    for phrase in survey.loose:
        loose[phrase.words[0].page].append(phrase)
    for drafts in survey.families.values():
        finished = sum(bool(d.value and d.value.text.endswith(ENDS)) for d in drafts) >= 0.9 * len(
            drafts
        )
        for draft in drafts:
            for name, span in draft.parts():
                if name == "key":
                    continue
                if rest := amid(draft, span, loose) or sequel(draft, span, loose):
                    message = f"“{rest.text[:40]}” adjoins its {name} and belongs to no entry."
                    also = [rest.words[0].region]
                    yield about(
                        draft, Code.CUT_SHORT, message, name, also, mend_with=regroup(draft)
                    )
                elif not span.lossy and is_unfinished(span, finished, name == "value"):
                    message = f"Its {name} ends in mid-sentence."
                    yield about(draft, Code.CUT_SHORT, message, name, mend_with=regroup(draft))


def is_unfinished(span: Span, sentences: bool, value: bool) -> bool:
    """Whether the last word is broken, or calls for another where others end their sentences."""
    last = span.words[-1].text
    broken = last[-1] == "-" and len(last) > 3 and (last[-2] == "_" or last[-3:-1].isalpha())
    word, (_, _, right, _) = span.words[-1], span.regions[-1].bbox
    wrapped = value and len(span.words) > 12 and span.words[0].baseline != word.baseline
    full = wrapped and last.isalpha() and last.islower() and word.x1 > right - word.style.size
    return broken or (sentences and len(span.words) > 5 and (last in DANGLING or full))


def amid(draft: Draft, span: Span, loose: dict[int, list[Phrase]]) -> Phrase | None:
    """A loose phrase that touches one of the part's words, or lies between its key and it."""
    key, first = draft.key.words[0], span.words[0]
    for region in span.regions:
        x0, y0, x1, y1 = region.bbox
        if (
            region is span.regions[0]
            and key.page == region.page
            and key.x0 < x1
            and span is draft.value
        ):
            y0 = min(y0, key.y0)
        for phrase in loose.get(region.page, ()):
            word, end = phrase.words[0], phrase.words[-1]
            if y0 < word.baseline < y1 and word.x0 < x1 + 1 and end.x1 > x0 - 1 and not word.doubt:
                if phrase.why is not Why.HEADING or word.baseline > first.y0:
                    return phrase
    return None


def sequel(draft: Draft, span: Span, loose: dict[int, list[Phrase]]) -> Phrase | None:
    """The loose phrase that carries the part on, if any does."""
    first, last = span.words[0], span.words[-1]
    size = last.style.size
    tail = span.words[-40:]
    box = span.regions[-1].bbox
    pitch = min(
        (last.baseline - w.baseline for w in tail if last.baseline - w.baseline > size), default=0
    )
    reach = max(LEADING * size, min(1.1 * pitch, 2.2 * size))
    stressed = last.style.bold or span.text.isupper()
    titular = stressed and 1 < len(span.words) < 10 and last.text.isalpha() and not draft.tabular
    faces = {word.style[:3] for word in tail}
    key = draft.key.words
    own_cell = draft.tabular and not 0 <= first.x0 - key[-1].x1 < size  # or else it is run in
    left = box[0] if own_cell else min(box[0], key[0].x0)
    for phrase in loose.get(last.page, ()):
        word, end = phrase.words[0], phrase.words[-1]
        if (
            word.doubt == Doubt.UNSUPPORTED
            and not any(map(str.isalnum, phrase.text))
            and word.y0 > last.baseline
        ):
            continue  # dirt below a scanned line
        drop = word.baseline - last.baseline
        if abs(drop) < size / 2 and (
            -1 < word.x0 - last.x1 < size or -1 < first.x0 - end.x1 < size / 2
        ):
            return phrase
        if phrase.why is Why.HEADING or not (
            titular or any(w.style[:3] in faces for w in phrase.words)
        ):
            continue
        within = left - 2.5 * size < word.x0 < max(box[2], box[0] + 4 * size)
        if within and 0 < drop < (reach if span.text.endswith(ENDS) else 2.6 * size):
            return phrase
    return None if span.text.endswith(ENDS) or len(span.words) < 8 else overleaf(last, loose)


def overleaf(last: Word, loose: dict[int, list[Phrase]]) -> Phrase | None:
    """The rest of a sentence at the top of the next column or page."""
    for page in (last.page, last.page + 1):
        prose = [phrase for phrase in loose.get(page, ()) if phrase.why is not Why.HEADING]
        for n, phrase in enumerate(prose):
            word = phrase.words[0]
            onward = page > last.page or word.x0 > last.x1
            alone = not n or not 0 < word.y0 - prose[n - 1].words[0].y0 < 3 * word.style.size
            if (
                onward
                and alone
                and word.y0 < last.y0 / 2
                and word.style == last.style
                and not word.text[0].isupper()
            ):
                return phrase
    return None
