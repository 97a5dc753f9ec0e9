"""Pictures of text, which may hold entries that nothing has read."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from refgate.ir.draft import Kind
from refgate.ir.finding import Code, Finding, Level, Tool
from refgate.ir.page import PICTURE, Page, Shown, Word
from refgate.ir.region import Region
from refgate.ir.source import PageSource
from refgate.verifiers.survey import Survey, hull

BARE = 40  # words: a page with fewer has no text to speak of
SMALL, LARGE = 0.015, 0.25  # of the page's area
OUTLINED = 12  # shapes of the size of words
OPENERS = 3  # such shapes at the start of lines
DPI = 100
EDGES = 10  # changes between ink and paper along a line of text
LINE = (3, 32)  # pixels: the height of one


def unread_regions(survey: Survey) -> Iterator[Finding]:
    """A scan, pasted text or outlined letters, unless it is a figure inside an entry."""
    claimed = {
        w for _, _, span in survey.parts if span.lossy for w in span.words if w.text == PICTURE
    }
    grids = any(series.kind is Kind.ANSWERS for series in survey.series.values())
    for page in survey.document.pages:
        pictures = [word for word in page.words if word.text == PICTURE]
        if not pictures:
            continue
        bare = len(page.words) - len(pictures) < BARE
        outlines = [
            w for w in pictures if w.style.font == Shown.OUTLINES and (bare or w not in claimed)
        ]
        suspects = [hull(pictures if bare else outlines)] if len(outlines) >= OUTLINED else []
        if not suspects and (openers := outlined_keys(page)):
            suspects = [hull(openers)]
        for word in pictures:
            size = share(word, page)
            matters = bare or (word not in claimed and (size > LARGE or grids or not survey.drafts))
            if (
                size > SMALL
                and matters
                and (word.style.font == Shown.IMAGE or bare)
                and not any(r.contains(word.region, 1) for r in suspects)
            ):
                suspects.append(word.region)
        if regions := [region for region in suspects if shows_text(region, survey.source)]:
            yield Finding(
                code=Code.UNREAD_REGION,
                message=f"Page {page.number} shows text that has no usable text layer.",
                regions=regions,
                level=Level.REGION,
                drafts=interrupted(survey, page) if bare else [],
                question="Does this hold entries?",
                mend_with=Tool.OCR,
            )


def outlined_keys(page: Page) -> list[Word]:
    """Outlined words that open lines, as where only the bold type of a page is drawn as shapes."""
    shapes = [
        w
        for w in page.words
        if w.text == PICTURE and 7 < w.y1 - w.y0 < 18 and 2 < (w.x1 - w.x0) / (w.y1 - w.y0) < 12
    ]
    openers = [
        shape
        for shape in shapes
        if not any(w.x0 < shape.x0 and shape.y0 < w.baseline - 2 < shape.y1 for w in page.words)
    ]
    return shapes if len(openers) >= OPENERS else []


def share(word: Word, page: Page) -> float:
    """How much of the page a picture covers."""
    return (word.x1 - word.x0) * (word.y1 - word.y0) / (page.width * page.height)


def interrupted(survey: Survey, page: Page) -> list[str]:
    """The entries of running text that may go on in an unread page."""
    return [
        draft.id
        for draft, _, span in survey.parts
        if span.lossy and any(region.page == page.number for region in span.regions)
    ]


def shows_text(region: Region, source: PageSource) -> bool:
    """Whether the pixels are mostly paper, with bands in which ink comes and goes."""
    pixels = source.render(region, DPI)
    if min(pixels.shape) < LINE[0]:
        return False
    paper = float(np.percentile(pixels[::4, ::4], 75))
    ink = pixels < 0.72 * paper
    if paper < 100 or ink.mean() > 0.4:
        return False
    bands = 0
    for strip in np.array_split(ink, 1 + ink.shape[1] // 300, axis=1):  # narrow, in case of skew
        edges = (strip[:, 1:] != strip[:, :-1]).sum(1)
        busy = edges >= np.percentile(edges, 15) + min(EDGES, strip.shape[1] / 20)
        heights = np.diff(np.diff(busy.astype(np.int8), prepend=0, append=0).nonzero()[0])[::2]
        bands += int(((heights >= LINE[0]) & (heights <= LINE[1])).sum())
    return bands >= 2
