"""Words whose codes the reader could not take at their word."""

from collections import defaultdict
from collections.abc import Iterator

from refgate.ir.draft import Draft
from refgate.ir.finding import Code, Finding, Level, Tool
from refgate.ir.page import Doubt, Why, Word
from refgate.verifiers.survey import Survey, about, hulls

FLOOD = 5  # more entries than this that suffer from one font make one question
GARBLED = 0.25  # of a page's words: then its keys may be unreadable too


def doubtful_codes(survey: Survey) -> Iterator[Finding]:
    """A font whose codes are missing or do not match its glyphs, wherever that matters."""
    doubted = {word for page in survey.document.pages for word in page.words if word.glyphs}
    if not doubted:
        return
    by_font: dict[tuple[str, str], list[tuple[Draft, list[Word]]]] = defaultdict(list)
    for draft, name, span in survey.parts:
        if words := [word for word in span.words if word.glyphs]:
            by_font[words[0].style.font, name].append((draft, words))
    for (font, name), hit in by_font.items():
        for draft, words in hit if len(hit) <= FLOOD else hit[:1]:
            message = f"“{words[0].text}” may be wrong: {words[0].doubt}."
            code = (
                Code.FONT_MISMATCH if words[0].doubt == Doubt.WRONG_CODE else Code.UNREADABLE_TEXT
            )
            finding = about(draft, code, message, name, mend_with=Tool.FONT)
            if len(hit) > FLOOD:
                finding.drafts, finding.level = [each.id for each, _ in hit], Level.REGION
                finding.regions = [word.region for _, some in hit for word in some]
                finding.question = f"What do these words in the font {font} say?"
            yield finding
    first = min(survey.pages)  # its words say what the document is
    telling = [p.words for p in survey.loose if p.why is Why.HEADING or p.words[0].page == first]
    headings = [word for words in telling for word in words if word.glyphs and len(word.text) > 2]
    garbled = [
        word
        for page in survey.document.pages
        if sum(word in doubted for word in page.words) > GARBLED * len(page.words)
        for word in page.words
    ]
    if garbled or (headings and survey.drafts):
        yield Finding(
            code=Code.UNREADABLE_TEXT,
            message="The fonts do not say what these words are, so entries or their headings may be missed.",
            regions=hulls(garbled) + [word.region for word in headings],
            level=Level.REGION,
            question="Do these words hold entries, or head them?",
            mend_with=Tool.FONT,
        )
