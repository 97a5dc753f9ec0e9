"""A scope changes only where a heading stands."""

from collections import defaultdict
from collections.abc import Iterator

from refgate.ingest.layout.blocks import shown
from refgate.ir.draft import Draft
from refgate.ir.finding import Code, Finding
from refgate.ir.page import Why, Word
from refgate.verifiers.survey import Survey, about

MOST = 0.9  # of a heading's characters


def wrong_scopes(survey: Survey) -> Iterator[Finding]:
    """A new scope whose heading is not printed between the entry and the one before."""
    headings: dict[int, list[Word]] = defaultdict(list)
    for word in survey.set_aside(Why.HEADING, Why.TABLE_HEADER):
        headings[word.page].append(word)
    for drafts in survey.families.values():
        for n, (before, draft) in enumerate(zip([None, *drafts], drafts, strict=False)):
            if before and before.scope == draft.scope:
                continue
            new = [name for name in draft.scope if not before or name not in before.scope]
            alone = before and n + 1 < len(drafts) and drafts[n + 1].scope == before.scope
            if new and not is_printed(new[-1], before, draft, headings):
                finding = about(draft, Code.WRONG_SCOPE, f"No heading before it says “{new[-1]}”.")
                if before and not alone and (n < 2 or drafts[n - 2].scope == before.scope):
                    finding.drafts.append(before.id)  # the heading may stand before that one
                yield finding
            elif alone and not new:
                yield about(
                    draft, Code.WRONG_SCOPE, "It lacks a heading that both its neighbours have."
                )


def is_printed(
    name: str, before: Draft | None, draft: Draft, headings: dict[int, list[Word]]
) -> bool:
    """Whether most of the heading stands between the entry before and this one."""
    key = draft.key.words[0]
    last = before.key.words[0] if before else None
    if last and draft.tabular and last.page == key.page and last.y0 > key.y0:
        last = None  # the next column of a table has its heading at the top

    def is_between(word: Word) -> bool:
        size = key.style.size
        early = word.page < key.page or word.y0 < key.y1 or word.x1 < key.x0
        if last is None or not early or word.page > last.page:
            return early
        return word.y0 > last.y0 or word.x0 > last.x1 + size or key.x0 > last.x1 + 4 * size

    pages = range(min(last.page, key.page) if last else 1, key.page + 1)
    printed = "".join(shown(w) for page in pages for w in headings.get(page, ()) if is_between(w))
    tokens = name.split()
    return sum(len(token) for token in tokens if token in printed) >= MOST * len("".join(tokens))
