"""A scope changes only where a heading stands."""

from collections import defaultdict
from collections.abc import Iterator

from refgate.ir.draft import Draft
from refgate.ir.finding import Code, Finding
from refgate.ir.page import Why, Word
from refgate.verifiers.survey import Survey, about


def wrong_scopes(survey: Survey) -> Iterator[Finding]:
    """An entry under a heading that is not printed before it, or apart from both its neighbours."""
    headings: dict[str, list[Word]] = defaultdict(list)
    for word in survey.set_aside(Why.HEADING, Why.TABLE_HEADER):
        headings[word.text].append(word)
    for drafts in survey.families.values():
        for n, draft in enumerate(drafts):
            before = drafts[n - 1] if n else None
            if before and before.scope == draft.scope:
                continue
            new = [name for name in draft.scope if not before or name not in before.scope]
            after = drafts[n + 1] if n + 1 < len(drafts) else None
            island = before and after and before.scope == after.scope and not new
            unseen = [name for name in new[-1:] if not is_printed(name, before, draft, headings)]
            if unseen or (island and len(draft.scope) != len(before.scope if before else ()) - 1):
                message = f"No heading before it says “{(unseen or draft.scope or ['…'])[-1]}”."
                if (
                    after
                    and after.scope == draft.scope
                    and not (before and before.run == draft.run)
                ):
                    continue  # a whole run agrees
                yield about(draft, Code.WRONG_SCOPE, message)


def is_printed(
    name: str, before: Draft | None, draft: Draft, headings: dict[str, list[Word]]
) -> bool:
    """Whether the heading's words stand between the entry before and this one."""
    key = draft.key.words[0]
    last = before.key.words[0] if before else None

    def is_between(word: Word) -> bool:
        size = word.style.size
        early = word.page < key.page or (
            word.page == key.page and (word.y0 < key.y1 or word.x1 < key.x0)
        )
        if last is None or not early:
            return early
        beside = word.x0 > last.x1 + size or key.x0 > last.x1 + 4 * size
        return word.page > last.page or (word.page == last.page and (word.y0 > last.y0 or beside))

    tokens = [token for token in name.split() if token in headings]
    return all(any(map(is_between, headings[token])) for token in tokens)
