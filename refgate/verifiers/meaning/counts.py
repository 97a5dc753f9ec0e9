"""A document that says how many questions it has, has that many."""

from collections.abc import Iterator

from refgate.ingest.words import pattern
from refgate.ir.draft import Kind
from refgate.ir.finding import Code, Finding, Level
from refgate.verifiers.survey import Survey, hull


def stated_counts(survey: Survey) -> Iterator[Finding]:
    """“Questions 1–40” above answers that lack some of those numbers."""
    answers = {name for name, series in survey.series.items() if series.kind is Kind.ANSWERS}
    keys = [
        (d.key.words[0].page, d.ordinal[0])
        for d in survey.drafts
        if d.series in answers and d.ordinal
    ]
    for phrase in survey.loose if keys else ():
        if found := pattern("counts").search(phrase.text):
            *low, high = (int(number) for number in found.groups() if number)
            have = {number for page, number in keys if page >= phrase.words[0].page}
            missing = [n for n in range(low[0] if low else 1, high + 1) if n not in have]
            if missing and have:
                yield Finding(
                    code=Code.COUNT_MISMATCH,
                    message=f"The page says “{found[0]}”, but there is no answer to {missing[0]}.",
                    regions=[hull(phrase.words)],
                    level=Level.REGION,
                    question=f"Is there an answer to {', '.join(map(str, missing[:8]))}?",
                )
