"""Hold the properties on generated documents: python -m benchmarks.generated 2000"""

import sys
from collections import Counter
from multiprocessing import Pool

from refgate.loop.options import Options
from refgate.loop.run import run_document
from tests.generator import generate, typeset

CHANGES = [{"scale": 1.3}, {"shift": 9.5}, {"turn": 90}, {"shuffle": True}, {"cover": True}]


def read(book, **change):
    return run_document(typeset(book, **change), "generated.pdf", Options(repair=False))


def said(result):
    return [
        (entry.key.text, entry.value and "".join(entry.value.text.split()))
        for entry in result.approved
    ]


def judged(book, result):
    """The entries that are right, the approvals that are wrong, and the entries that are lost."""
    headings = {heading for heading, _ in book.truth}

    def address(entry):
        return next((name for name in entry.scope[::-1] if name in headings), ""), entry.key.text

    right, wrong = set(), []
    for entry, (_, value) in zip(result.approved, said(result), strict=True):
        if (
            address(entry) not in right
            and "".join(book.truth.get(address(entry), "").split()) == value
        ):
            right.add(address(entry))
        else:
            wrong.append((address(entry), value))
    held = {entry.key.text for entry in result.held} | {key for (_, key), _ in wrong}
    asked = any(not item.entry for item in result.review)
    lost = [each for each in book.truth if each not in right and each[1] not in held and not asked]
    return right, wrong, lost


def one(seed):
    book = generate(seed)
    result = read(book)
    right, wrong, lost = judged(book, result)
    change = CHANGES[seed % len(CHANGES)]
    same = said(read(book, **change)) == said(result)
    if wrong or lost or not same:
        print(
            seed,
            f"wrong {str(wrong[:1])[:150]} lost {lost[:1]}",
            "" if same else f"differs with {change}",
        )
    return Counter(
        documents=1,
        entries=len(book.truth),
        right=len(right),
        wrong=len(wrong),
        lost=len(lost),
        differ=not same,
    )


if __name__ == "__main__":
    first = int(sys.argv[2]) if sys.argv[2:] else 0
    with Pool() as pool:
        print(
            dict(
                sum(pool.imap_unordered(one, range(first, first + int(sys.argv[1])), 5), Counter())
            )
        )
