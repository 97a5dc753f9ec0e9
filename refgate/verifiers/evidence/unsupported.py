"""Words that were read from pixels without independent support, or are printed over or cut."""

from collections.abc import Iterator

from refgate.ir.finding import Code, Finding, Level, Tool
from refgate.ir.page import Doubt
from refgate.ir.part import Origin
from refgate.verifiers.survey import Survey, about, hull

FROM_PIXELS = (Doubt.UNSUPPORTED, Doubt.ONE_ENGINE)
NUMBERS = 20  # on a scanned page without entries: a misread one may have broken their chain
SHAKY = 0.1  # of a page's words, outside entries: keys may be among them


def unsupported_words(survey: Survey) -> Iterator[Finding]:
    """A part with such a word, and a scanned page on which many belong to no entry."""
    claimed = set()
    for draft, name, span in survey.parts:
        if words := [word for word in span.words if word.doubt and not word.glyphs]:
            claimed.update(words)
            first = words[0]
            if span.lossy and name != "key" and first.doubt not in FROM_PIXELS:
                continue  # signs overlap in a formula, and nothing decides on its text
            readings = [span.text, *(span.text.replace(first.text, x, 1) for x in first.readings)]
            message = f"“{first.text}” may be wrong: {first.doubt}."
            tool = Tool.SECOND if first.doubt in FROM_PIXELS else Tool.OCR
            yield about(draft, Code.UNREADABLE_TEXT, message, name, (), readings, tool)
    for page in survey.document.pages:
        read = [word for word in page.words if word.origin is Origin.OCR]
        shaky = [word for word in read if word.doubt == Doubt.UNSUPPORTED and word not in claimed]
        numbers = [word for word in read if word.text[0].isdigit()]
        if len(numbers) > NUMBERS and not any(
            page.number in look.on_page for look in survey.looks.values()
        ):
            shaky = read
        if sum(word.doubt == Doubt.ONE_ENGINE for word in read) > max(NUMBERS, len(read) / 2):
            shaky = read  # a page of Hangul, whose keys have no support either
        if len(shaky) > max(2, SHAKY * len(read)):
            yield Finding(
                code=Code.UNREAD_REGION,
                message=f"OCR could not settle {len(shaky)} words of page {page.number}.",
                regions=[hull(shaky)],
                level=Level.REGION,
                question="Does this hold entries that are missing?",
            )
