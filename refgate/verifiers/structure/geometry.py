"""Boxes lie on their page, and no two entries share one."""

from collections.abc import Iterator

import numpy as np
import shapely

from refgate.ir.draft import Draft
from refgate.ir.finding import Code, Finding
from refgate.ir.page import Why, Word
from refgate.verifiers.survey import Survey, about, regroup

SLACK = 6.0  # points past the edge of the page
SHARED = 0.5  # of the smaller box
PAGE_STEP = 20_000  # points: all pages lie in one plane, this far apart


def bad_geometry(survey: Survey) -> Iterator[Finding]:
    """A part off its page, or on top of another entry's."""
    owners: list[tuple[Draft, str]] = []
    boxes = []
    for draft, name, span in survey.parts:
        for region in span.regions:
            x0, y0, x1, y1 = region.bbox
            page = survey.pages.get(region.page)
            if (
                not page
                or min(x0, y0) < -SLACK
                or x1 > page.width + SLACK
                or y1 > page.height + SLACK
            ):
                yield about(draft, Code.BAD_GEOMETRY, "A box leaves the page.", name)
            elif draft.parent is None and name in ("key", "value") and not span.lossy:
                owners.append((draft, name))
                boxes.append((x0, y0 + region.page * PAGE_STEP, x1, y1 + region.page * PAGE_STEP))
    if not boxes:
        return
    shapes = shapely.box(*np.array(boxes).T)
    ones, others = shapely.STRtree(shapes).query(shapes)
    ones, others = ones[ones != others], others[ones != others]
    common = shapely.area(shapely.intersection(shapes[ones], shapes[others]))
    heavy = common > SHARED * np.minimum(shapely.area(shapes[ones]), shapely.area(shapes[others]))
    for one, other in zip(ones[heavy].tolist(), others[heavy].tolist(), strict=True):
        (draft, name), (rival, other_name) = owners[one], owners[other]
        merged = draft.tabular and boxes[one] == boxes[other] and name == other_name
        if draft is not rival and not merged:
            message = f"Its {name} lies on top of {rival.key.text}."
            yield about(draft, Code.BAD_GEOMETRY, message, name, mend_with=regroup(draft))


def shared_words(survey: Survey) -> Iterator[Finding]:
    """A value has no word of a key, a title, a heading or another entry."""
    owners: dict[Word, Draft | None] = dict.fromkeys(
        survey.set_aside(Why.HEADING, Why.TABLE_HEADER)
    )
    roots = [(draft, name, span) for draft, name, span in survey.parts if draft.parent is None]
    for draft, name, span in roots:
        if name != "value":
            owners |= dict.fromkeys(span.words, draft if name == "explanation" else None)
    for draft, name, span in roots:
        if name == "value" and not owners.keys().isdisjoint(span.words):
            if word := next((w for w in span.words if owners.get(w, draft) is not draft), None):
                message = f"“{word.text}” is in its value, and belongs elsewhere too."
                yield about(draft, Code.BAD_GEOMETRY, message, name, mend_with=regroup(draft))
