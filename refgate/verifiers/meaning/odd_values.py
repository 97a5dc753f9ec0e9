"""A value is of the same type as its siblings, and within their range."""

import re
from collections import Counter
from collections.abc import Iterator

from refgate.ir.draft import Draft, Kind
from refgate.ir.finding import Code, Finding, Tool
from refgate.verifiers.survey import Survey, about

FEWEST = 8  # siblings that make a rule
NEARLY_ALL = 0.85
TYPES = {
    "a letter": r"\(?[A-Ha-h]\)?(?:(?:,? and |,? or |, ?| ?[&/] ?)\(?[A-Ha-h]\)?)*\.?",
    "a circled number": r"[①-⑨](?:,? ?[①-⑨])*",
    "a choice from 1 to 5": r"\(?[1-5]\)?(?:, ?[1-5])*",
    "an amount of money": r"[$€£¥₩] ?[\d,.]+|[\d,.]+ ?(?:원|€|円)",
}
DROPPED = re.compile(
    r"[Xx*–—-]|(?i:free|nil|none|no charge|n/a|무료|면제|all|모두 ?정답|전항 ?정답)"
)


def odd_values(survey: Survey) -> Iterator[Finding]:
    """The rare value that is not what nearly all the others are."""
    for name, drafts in survey.families.items():
        valued = [(draft, draft.value.text) for draft in drafts if draft.value and draft.value.text]
        types = [type_of(text) for _, text in valued]
        if len(valued) < FEWEST:
            continue
        usual, count = Counter(types).most_common(1)[0]
        answers = name in survey.series and survey.series[name].kind is Kind.ANSWERS
        if not usual or count < NEARLY_ALL * len(valued) or not (answers or "money" in usual):
            continue
        numbers = sum(text[-1].isdecimal() for _, text in valued) * (usual == "a letter")
        for n, (draft, text) in enumerate(valued):
            block = types[n] == (types[n - 1] if n else usual) or [types[n]] == types[n + 1 : n + 2]
            written_in = (block and len(text) < 16 and any(map(str.isdigit, text))) or (
                numbers >= 3 and text[-1].isdecimal()
            )  # questions without choices
            if types[n] != usual and not DROPPED.fullmatch(text) and not written_in:
                yield odd(draft, f"Its value is not {usual}, as nearly all the others are.")
        letters = Counter(text.strip("().").upper() for _, text in valued)
        for draft, text in valued if usual == "a letter" else ():
            own = text.strip("().").upper()
            if (
                len(own) == 1
                and own > "E"
                and letters[own] == 1
                and chr(ord(own) - 1) not in letters
            ):
                yield odd(draft, f"{text} is outside the range of the other answers.")


def type_of(text: str) -> str:
    """The name of the text's type; empty for any other text."""
    return next((name for name, form in TYPES.items() if re.fullmatch(form, text)), "")


def odd(draft: Draft, message: str) -> Finding:
    """The finding for one value."""
    return about(draft, Code.ODD_VALUE, message, "value", mend_with=Tool.REGROUP)
