"""Keys that count upward skip none and never go back."""

from collections.abc import Iterator
from itertools import pairwise

from refgate.ingest.found import UNSURE
from refgate.ingest.labels import Step, missing_between, step
from refgate.ir.draft import Draft, Kind
from refgate.ir.finding import Code, Finding, Level
from refgate.verifiers.survey import Survey, about, regroup

FLOOD = 3  # gaps in one run
DENSE = 0.75  # the share of steps that must be to the very next key for a gap to mean anything


def broken_sequence(survey: Survey) -> Iterator[Finding]:
    """A skipped number usually means that a key was read as something else."""
    printed = {(draft.series, *draft.scope, draft.ordinal) for draft in survey.drafts}
    for run in survey.runs:
        steps = [step(a.ordinal, b.ordinal) for a, b in pairwise(run)]
        series = survey.series.get(run[0].series)
        dense = len(steps) - steps.count(Step.NEXT) <= max(1, (1 - DENSE) * len(steps))
        if not series or not series.counts or series.strength <= UNSURE:
            continue
        grid = run[0].tabular and series.kind is Kind.ANSWERS and len(run[0].ordinal) == 1
        if not (dense or grid):
            continue
        gaps: list[Finding] = []
        if (parent := run[0].parent) and run[0].ordinal == (2,):
            gaps.append(gap(parent, run[0], 1))
        for (before, after), how in zip(pairwise(run), steps, strict=True):
            if how is Step.NONE and before.ordinal != after.ordinal:
                message = f"{after.key.text} comes after {before.key.text}."
                yield about(after, Code.OUT_OF_ORDER, message, "key", before.key.regions)
            elif missing := [
                number
                for number in missing_between(before.ordinal, after.ordinal)
                if (after.series, *after.scope, (*after.ordinal[:-1], number)) not in printed
            ]:
                gaps.append(gap(before, after, len(missing)))
        if len(gaps) > FLOOD:  # the source skips numbers by habit, so one look settles them all
            gaps[0].message = f"{len(gaps)} times a number is skipped. {gaps[0].message}"
            gaps[0].regions = [each.regions[-1] for each in gaps]
            gaps[0].question, gaps[0].mend_with = "Is an entry missing before any of these?", None
            del gaps[1:]
        yield from gaps


def gap(before: Draft, after: Draft, count: int) -> Finding:
    """It holds back neither neighbour: if one has swallowed the key, another verifier says so."""
    lacking = "a key is" if count == 1 else f"{count} keys are"
    return Finding(
        code=Code.SEQUENCE_GAP,
        message=f"{before.key.text} is followed by {after.key.text}; {lacking} missing.",
        regions=[*before.regions, *after.key.regions],
        level=Level.REGION,
        question=f"Is there an entry between {before.key.text} and {after.key.text}?",
        mend_with=regroup(before),
    )
