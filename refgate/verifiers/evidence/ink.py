"""A short value has no ink in it or beside it that its text leaves out."""

from collections.abc import Iterator

from refgate.ir.finding import Code, Finding, Tool
from refgate.ir.page import PICTURE, Shown
from refgate.verifiers.survey import Survey, about

SHORT = 4  # words: a picture among so few may well be the answer
OVERLINE = (0.62, 1.05)  # font sizes above the baseline


def unexplained_ink(survey: Survey) -> Iterator[Finding]:
    """A picture of text in the place of a value, or a bar over its digits."""
    for draft in survey.drafts:
        span = draft.value
        if not span or len(span.words) > SHORT:
            continue
        shown = [w for w in span.words if w.text == PICTURE and w.style.font != Shown.DRAWING]
        if lettering := [w for w in shown if w.y1 - w.y0 < 3 * draft.key.words[0].style.size]:
            message = "Its value is a picture, with no text behind it."
            finding = about(draft, Code.UNEXPLAINED_INK, message, "value", mend_with=Tool.OCR)
            yield finding.model_copy(update={"regions": [word.region for word in lettering]})
        elif not span.lossy and span.text[-1:].isdigit():
            word = span.words[-1]
            size = word.style.size
            for rule in survey.pages[word.page].level if word.page in survey.pages else ():
                over = OVERLINE[0] * size < word.baseline - rule.at < OVERLINE[1] * size
                if over and word.x0 - 2 < rule.start and rule.end < word.x1 + 2:
                    yield about(
                        draft, Code.UNEXPLAINED_INK, "A bar is drawn over its value.", "value"
                    )
