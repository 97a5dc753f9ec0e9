"""A key is printed like the other keys of its series."""

from collections.abc import Iterator

from refgate.ir.finding import Code, Finding
from refgate.verifiers.survey import Survey, about, regroup, shape

FEWEST = 6  # keys that make a rule


def odd_keys(survey: Survey) -> Iterator[Finding]:
    """A key that is out of line, and unlike the rest, is probably a word of a text."""
    for name, drafts in survey.families.items():
        look = survey.looks[name]
        for draft in drafts if len(drafts) >= FEWEST else ():
            word = draft.key.words[0]
            unlike = look.shapes[shape(word.text)] == 1 or look.styles[word.style[:3]] == 1
            if unlike and not look.lines_up(word) and not (draft.run and len(word.text) > 6):
                message = f"“{draft.key.text}” is not printed like the other keys."
                yield about(draft, Code.UNCLEAR_BOUNDARY, message, mend_with=regroup(draft))
