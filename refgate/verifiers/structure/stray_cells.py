"""A row has no cell in a nameless column that its siblings leave empty."""

from collections import Counter
from collections.abc import Iterator

from refgate.ir.finding import Code, Finding
from refgate.verifiers.survey import Survey, about, regroup

RARE = 0.25  # of the rows
FEWEST = 6  # rows that make a rule


def stray_cells(survey: Survey) -> Iterator[Finding]:
    """Such a cell is more probably the rest of the value, or another entry."""
    for drafts in survey.families.values():
        used = Counter(name for draft in drafts for name in draft.fields)
        rare = {n for n in used if n.startswith("column_") and used[n] <= RARE * len(drafts)}
        for draft in drafts if rare and len(drafts) >= FEWEST else ():
            for name in sorted(rare.intersection(draft.fields)):
                cell = draft.fields[name]
                message = f"“{cell.text[:40]}” stands beside it, where the other rows have nothing."
                yield about(
                    draft,
                    Code.UNCLEAR_BOUNDARY,
                    message,
                    "value",
                    cell.regions,
                    mend_with=regroup(draft),
                )
