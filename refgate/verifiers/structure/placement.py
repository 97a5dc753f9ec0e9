"""A value stands with its own key: in its row, or between it and the next key."""

from collections import defaultdict
from collections.abc import Iterator

from refgate.ir.draft import Draft
from refgate.ir.finding import Code, Finding
from refgate.ir.page import Word
from refgate.verifiers.survey import Survey, about, regroup

COLUMN = 30  # font sizes: the width of a column
FAR = 3  # pages between a key and its value


def misplaced_parts(survey: Survey) -> Iterator[Finding]:
    """A value that another key is nearer to has probably been dealt to the wrong one."""
    keys: dict[int, list[tuple[Word, Draft]]] = defaultdict(list)
    for drafts in survey.families.values():
        for draft in drafts:
            for word in printings(draft):
                keys[word.page].append((word, draft))
    for drafts in survey.families.values():
        for draft in drafts:
            if not draft.value:
                continue
            beside = any(is_beside(key, draft, keys[key.page]) for key in printings(draft))
            if not beside and not is_led_to(draft, keys):
                message = "Its value stands nearer to another key than to its own."
                yield about(draft, Code.BAD_GEOMETRY, message, "value", mend_with=regroup(draft))


def printings(draft: Draft) -> list[Word]:
    """The first word of each place where the key is printed."""
    words = draft.key.words
    return [words[0], words[-1]] if len(draft.key.regions) > 1 else words[:1]


def is_beside(key: Word, draft: Draft, keys: list[tuple[Word, Draft]]) -> bool:
    """Whether the value reaches the key's height, with no other key between the two."""
    assert draft.value
    boxes = [region.bbox for region in draft.value.regions if region.page == key.page]
    if not boxes:
        return False
    middle, slack = (key.y0 + key.y1) / 2, 0.1 * key.style.size
    if not min(box[1] for box in boxes) - slack < middle < max(box[3] for box in boxes) + slack:
        return False
    x = draft.value.words[0].x0
    level = [w.x0 for w, other in keys if other is not draft and w.y0 < middle < w.y1]
    if x < key.x0:
        return draft.tabular and not level
    return not any(key.x0 < other <= x for other in level)


def is_led_to(draft: Draft, keys: dict[int, list[tuple[Word, Draft]]]) -> bool:
    """Whether reading back from the value comes to its own entry before any other key."""
    assert draft.value
    first, (left, top, right, _) = draft.value.words[0], draft.value.regions[0].bbox
    size = first.style.size
    own = [
        region.bbox
        for name, span in draft.parts()
        for region in (span.regions if name != "value" else ())
        if region.page == first.page
        and region.bbox[1] < first.y1
        and region.bbox[0] < right + COLUMN * size
    ]
    own = [box for box in own if box[2] > left - COLUMN * size]
    start = max((box[1] for box in own), default=0.0)
    left = min([left, *(box[0] for box in own)]) - 5 * size
    right = max([right, *(box[2] for box in own)])
    rivals = [w for w, other in keys[first.page] if other is not draft and left < w.x0 < right]
    if any(start < w.y0 < first.y0 + size / 2 for w in rivals) and own:
        return False
    key = draft.key.words[0]
    if own:
        return not draft.tabular or max(box[3] for box in own) > top - 3 * size or not rivals
    if key.page == first.page and left < key.x0 < right:  # a key centred beside its block
        return draft.value.lossy and not any(first.y0 < w.y1 < key.y1 for w in rivals)
    return 0 <= first.page - key.page <= FAR and not any(w.y0 < first.y1 for w in rivals)
