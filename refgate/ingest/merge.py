"""A key printed twice for one thing, in a grid and over a worked solution, is one entry."""

from __future__ import annotations

from collections import defaultdict
from itertools import permutations

from refgate.ingest.found import UNSURE, Found
from refgate.ingest.spans import as_lines
from refgate.ir.draft import Draft, Kind, Ordinal, Span

QUICK = 16  # characters: a grid's answers are shorter on average
ESSAY = 300  # characters
SHARED = 0.6  # of the smaller side's keys


def merge_answers(found: Found) -> None:
    """Fold each series of quick answers into the series that explains them."""
    answers = {series.name for series in found.series if series.kind is Kind.ANSWERS}
    sides: dict[tuple[str, bool], list[Draft]] = defaultdict(list)
    runs: dict[tuple[str, int], list[Draft]] = defaultdict(list)
    for draft in found.drafts:
        if draft.series in answers and draft.parent is None:
            runs[draft.series, draft.run].append(draft)
    for (name, _), drafts in runs.items():
        sides[name, is_quick(drafts)] += drafts
    gone: set[Draft] = set()
    for quick, worked in permutations(sides, 2):
        if quick[1] and not worked[1]:
            pairs = paired([d for d in sides[quick] if d not in gone], sides[worked])
            for short, full in pairs:
                fold(short, full, found)
                gone.add(short)
            if pairs:
                for draft in sides[quick]:
                    draft.series = worked[0]
    found.drafts = [draft for draft in found.drafts if draft not in gone]
    ask_about_essays(found)


def ask_about_essays(found: Found) -> None:
    """A long text with no stated answer may be the answer, or only explain one."""
    for series in found.series:
        drafts = [draft for draft in found.drafts if draft.series == series.name]
        whole = [d.value for d in drafts if d in found.unstated and d.parent is None]
        essays = sum(value is None or len(value.text) > ESSAY for value in whole)
        if 0 < len(whole) < 0.5 * sum(draft.parent is None for draft in drafts):
            for draft in drafts:
                if draft in found.unstated and draft.parent is None and draft.value:
                    found.doubt(
                        draft,
                        "value",
                        "It states no answer, as the others do.",
                        as_lines(draft.value.words),
                    )
        settled = found.profile.rule_for(series.inferred).accept or series.strength <= UNSURE
        if 2 * essays > sum(draft.parent is None for draft in drafts) and not settled:
            series.why = "No answer is stated, so each whole text would stand as the value."
            found.ask_about(series, drafts)


def chained(one: Span | None, other: Span | None) -> Span | None:
    """Two parts as one."""
    if not one or not other:
        return one or other
    text, lossy = f"{one.text} {other.text}", one.lossy or other.lossy
    return Span(text, one.words + other.words, one.regions + other.regions, lossy)


def is_quick(drafts: list[Draft]) -> bool:
    """Whether a run holds short answers and no text about them."""
    explained = sum(bool(d.explanation or d.title or "question" in d.fields) for d in drafts)
    length = sum(len(draft.value.text) for draft in drafts if draft.value)
    return explained < 0.2 * len(drafts) and length < QUICK * len(drafts)


def paired(quick: list[Draft], worked: list[Draft]) -> list[tuple[Draft, Draft]]:
    """The k-th printing of a key on one side with the k-th on the other."""
    by_key: list[dict[Ordinal, list[Draft]]] = [defaultdict(list), defaultdict(list)]
    for drafts, index in zip((quick, worked), by_key, strict=True):
        for draft in drafts:
            index[tuple(part for part in draft.ordinal if part)].append(draft)
    pairs = [
        pair
        for key, shorts in by_key[0].items()
        if len(shorts) == len(fulls := by_key[1].get(key, []))
        for pair in zip(shorts, fulls, strict=True)
    ]
    return pairs if len(pairs) >= SHARED * min(len(quick), len(worked)) else []


def fold(short: Draft, full: Draft, found: Found) -> None:
    """The worked entry takes over the quick one's places and answer."""
    full.key.words = full.key.words + short.key.words
    full.key.regions = full.key.regions + short.key.regions
    wordy = full.value and len(full.value.text) > QUICK and full in found.unstated
    if short.value and (full.value is None or wordy):
        full.explanation, full.value = chained(full.value, full.explanation), short.value
    elif short.value:
        full.echoes.append(short.value)
    found.unstated.discard(full)
    for name, span in short.fields.items():
        if name in full.fields:
            full.repeats.append(span)
        else:
            full.fields[name] = span
    for doubt in found.doubts:
        doubt.drafts = [full.id if each == short.id else each for each in doubt.drafts]
        if wordy and doubt.drafts == [full.id] and doubt.part == "value":
            doubt.part = "explanation"
