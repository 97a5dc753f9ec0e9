"""Series, scope and key find one entry, unless the source names its namesakes differently."""

from collections import defaultdict
from collections.abc import Iterator

from refgate.ir.draft import Draft, Kind
from refgate.ir.finding import Code, Finding, Level
from refgate.verifiers.survey import Survey, about

FLOOD = 5  # more pairs than this in one series have one cause: a heading that was not seen


def duplicate_keys(survey: Survey) -> Iterator[Finding]:
    """Two entries that a look-up could not tell apart."""
    for name, drafts in survey.families.items():
        at: dict[object, list[Draft]] = defaultdict(list)
        for draft in drafts:
            at[draft.key.text, *draft.scope].append(draft)
        coded = name in survey.series and survey.series[name].kind is Kind.CODES
        clashes = [twins for twins in at.values() if len(twins) > 1 and clash(twins, coded)]
        if len(clashes) > 1:  # then those that agree are no repeats either
            clashes = [
                twins
                for twins in at.values()
                if len(twins) > 1 and (not coded or clash(twins, coded))
            ]
        if sum(map(len, clashes)) > 2 * FLOOD or any(len(twins) > FLOOD for twins in clashes):
            yield Finding(
                code=Code.DUPLICATE_KEY,
                message=f"{len(clashes)} keys occur more than once under the same headings.",
                regions=[draft.key.regions[0] for draft in clashes[0]],
                level=Level.SERIES,
                drafts=[draft.id for twins in clashes for draft in twins],
                question="Is each of these a separate entry, although no heading tells them apart?",
            )
            continue
        for twins in clashes:
            values = [draft.value.text for draft in twins if draft.value]
            for draft in twins:
                message = f"{draft.key.text} is printed {len(twins)} times under the same headings."
                others = [r for twin in twins if twin is not draft for r in twin.regions]
                yield about(draft, Code.DUPLICATE_KEY, message, "value", others, values)


def clash(twins: list[Draft], coded: bool) -> bool:
    """Whether namesakes differ, and not by being different things of one code."""
    if len({draft.value and draft.value.text for draft in twins}) == 1:
        return False
    names = {span.text for draft in twins if (span := draft.title or draft.explanation)}
    return not coded or len(names) < len(twins)
