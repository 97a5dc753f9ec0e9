"""An entry is not a piece of a table of contents."""

from collections.abc import Iterator

from refgate.ir.finding import Code, Finding
from refgate.verifiers.survey import Survey, about


def listed_pages(survey: Survey) -> Iterator[Finding]:
    """A title that leads to a page number, with the titles of its own clauses below it."""
    for draft, name, span in survey.parts:
        if name != "value" or draft.tabular or not span.words[-1].text.isdecimal():
            continue
        own = f"{draft.key.text}."
        below = [n for n, word in enumerate(span.words) if n and word.text.startswith(own)]
        if below and all(span.words[n - 1].text.isdecimal() for n in below):
            message = "Its lines end in page numbers, as in a table of contents."
            yield about(draft, Code.ODD_VALUE, message)
