"""A value stands with its own key: in its row, or between it and the next key."""

from collections import defaultdict
from collections.abc import Iterator

from refgate.ir.draft import Draft
from refgate.ir.finding import Code, Finding
from refgate.ir.page import Word
from refgate.verifiers.survey import Survey, about, regroup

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
            first = draft.value.words[0]
            places = printings(draft)
            if any(is_beside(key, draft, keys[key.page]) for key in places):
                continue
            if not any(leads_to(key, first, draft, keys) for key in places):
                message = "Its value stands nearer to another key than to its own."
                yield about(draft, Code.BAD_GEOMETRY, message, "value", mend_with=regroup(draft))


def printings(draft: Draft) -> list[Word]:
    """The first word of each place where the key is printed."""
    words = draft.key.words
    return [words[0]] + [w for w in words[-1:] if w.page != words[0].page or abs(w.y0 - words[0].y0) > 30]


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


def leads_to(key: Word, first: Word, draft: Draft, keys: dict[int, list[tuple[Word, Draft]]]) -> bool:
    """Whether reading on from the key comes to the value before it comes to another key."""
    if not 0 <= first.page - key.page <= FAR:
        return False
    size = key.style.size
    left = [(w, d) for w, d in keys[first.page] if w.x0 <= first.x0 + 4 * size and w.y0 < first.y0 + size / 2]
    own_column = max((w.x0 for w, _ in keys[first.page] if w.x0 <= first.x0 + 4 * size), default=0)
    above = [(w, d) for w, d in left if w.x0 > own_column - 8 * size and (w.x0 <= first.x0 + size or w.y1 < first.y0)]
    if above:
        _, owner = max(above, key=lambda pair: (round(pair[0].y0 / size * 2), -abs(pair[0].x0 - first.x0)))
        if owner is draft:
            return True
    if first.page == key.page and first.x0 < key.x0 + 8 * size:
        below = [w for w, _ in keys[key.page] if abs(w.x0 - key.x0) < 3 * size and first.y0 < w.y0 < key.y0 - 1]
        return first.y0 < key.y0 and not below and bool(draft.value and draft.value.lossy)
    rest = [w for w, _ in keys[key.page] if abs(w.x0 - key.x0) < 3 * size and w.y0 > key.y1]
    between = any(keys[page] for page in range(key.page + 1, first.page))
    in_next_column = first.page > key.page or first.y0 < key.y0
    crowded = any(first.x0 - w.x0 < 25 * size for w, _ in above)
    return in_next_column and not rest and not between and not (crowded and (first.page > key.page or any(w.x0 > key.x1 + 8 * size for w, _ in above)))
