"""Which column is the value, which the title and which the explanation."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from refgate.ingest.series.parts import CHOICES
from refgate.ingest.words import mentions, pattern
from refgate.ir.draft import Kind
from refgate.ir.profile import Column, SeriesRule

PROSE = 18  # characters in a cell, on average
BRIEF = 8
MONEY = re.compile(r"[$€£¥₩¢%]|\d원|\d[.,]\d\d\b")
ANSWER = re.compile(rf"{CHOICES}|[a-eアイウエオ](?:, ?[a-e])*|[1-5](?:, ?[1-5])*|[OXTF○×]")
# From the header that most surely names the value down to the least.
VALUE_HEADERS = ("answer", "rate", "rule", "name", "description")


@dataclass(slots=True)
class Roles:
    """The columns of a table by role. `rivals` are those that could be the value, if in doubt."""

    kind: Kind
    value: int | None = None
    title: int | None = None
    explanation: int | None = None
    rivals: list[int] = field(default_factory=list)
    forms: list[int] = field(default_factory=list)  # each holds the answers to one form of a test
    named: bool = False  # a header says what the value is


def roles_of(
    texts: dict[int, list[str]], names: dict[int, list[str]], run_in: int | None, asked: bool
) -> Roles:
    """Roles by header words, or else by what the cells hold. `texts` has no empty column.

    With `asked`, the keys are known to number questions.
    """

    def headed(role: str) -> list[int]:
        def fits(name: str) -> bool:
            return mentions(name, f"{role}_headers") and not (
                role != "explanation" and mentions(name, "explanation_headers")
            )

        inner = [n for n in texts if names[n] and fits(names[n][-1]) and n != run_in]
        return inner or [n for n in texts if any(map(fits, names[n])) and n != run_in]

    def mean(column: int) -> float:
        return sum(map(len, texts[column])) / len(texts[column])

    def share(column: int, test: re.Pattern[str]) -> float:
        return sum(bool(test.fullmatch(text)) for text in texts[column]) / len(texts[column])

    most = max(map(len, texts.values()))
    full = [n for n in texts if len(texts[n]) >= 0.3 * most]

    def answers(column: int) -> bool:
        """“Key” and “Response” head other things as well."""
        plainly = mentions(" ".join(names[column]), "answer_labels") and not mentions(
            names[column][-1], "key_headers"
        )
        return plainly or asked or share(column, ANSWER) >= 0.5

    headers = {role: [n for n in headed(role) if n in full] for role in VALUE_HEADERS}
    headers["answer"] = list(filter(answers, headers["answer"]))
    role, rivals = next(((role, found) for role, found in headers.items() if found), ("", []))
    if run_in in texts and run_in is not None and role not in ("answer", "rate"):
        role, rivals = "", [run_in]
    schemes = []
    if role == "answer" and any(mentions(" ".join(names[n]), "answer_labels") for n in rivals):
        schemes = [n for n in rivals if not mentions(" ".join(names[n]), "answer_labels")]
        rivals = [n for n in rivals if n not in schemes]
    if len(rivals) > 1:
        rivals = [n for n in rivals if mentions(" ".join(names[n]), "default_headers")] or rivals
        prose = [n for n in rivals if mean(n) > PROSE]
        rivals = prose if role in ("rule", "description") and prose else rivals
    if (
        role in ("name", "description")
        and len(rivals) == 1
        and len(set(texts[rivals[0]])) < most / 5
    ):
        rivals += [
            n for n in full if len(set(texts[n])) > most / 2 and mean(n) > BRIEF
        ]  # only a tag
    if not rivals:
        known = {n for each in ("points", "other", "explanation") for n in headed(each)}
        rivals = by_content([n for n in full if n not in known] or full, texts)
    roles = Roles(Kind.CODES, rivals[0], rivals=rivals if len(rivals) > 1 else [], named=bool(role))
    value = rivals[0]
    titles = {" ".join(names[n]) for n in rivals if names[n]}
    if asked and len(titles) == len(rivals) > 1 and all(share(n, ANSWER) >= 0.8 for n in rivals):
        revised = any(mentions(title, "revision_headers") for title in titles)
        numeric = sum(texts[n][0].isdigit() for n in rivals)
        if (
            not revised
            and numeric in (0, len(rivals))
            and (not numeric or len({re.sub(r"\b\w\b|\d+", "", t) for t in titles}) == 1)
        ):
            return Roles(Kind.ANSWERS, value, forms=rivals, named=True)
    normative = sum(bool(pattern("normative").search(text)) for text in texts[value])
    if role == "answer" or (not role and share(value, ANSWER) >= 0.6 and not names[value]):
        roles.kind = Kind.ANSWERS
    elif role == "rule" or normative >= 0.5 * len(texts[value]):
        roles.kind = Kind.PROVISIONS
    described = [n for n in (*headed("name"), *headed("description")) if n != value]
    if role in ("rate", "rule") and described:
        roles.title = described.pop(0)
    described = [n for n in described if run_in is None or n > run_in]
    explained = (
        [*described, *headed("explanation")]
        if role != "answer"
        else [*schemes, *headed("explanation")]
    )
    if not any(names.values()):
        if roles.kind is Kind.PROVISIONS:
            roles.title = next((n for n in full if n == value - 1 and mean(n) > BRIEF), None)
        explained = [n for n in full if n > value and mean(n) > PROSE]
    roles.explanation = next((n for n in explained if n != value), None)
    return roles


def by_content(columns: list[int], texts: dict[int, list[str]]) -> list[int]:
    """The columns that could be the value when no header says. One alone settles it."""

    def mostly(column: int, test: str) -> bool:
        return sum(bool(re.search(test, text)) for text in texts[column]) > 0.7 * len(texts[column])

    choices = [n for n in columns if mostly(n, rf"^(?!\d)(?:{ANSWER.pattern})$")]
    if len(columns) == 1 or len(choices) == 1:
        return choices or columns
    duties = [n for n in columns if mostly(n, f"(?i){pattern('normative').pattern}")]
    if len(duties) == 1:
        return duties
    wordy = [n for n in columns if sum(map(len, texts[n])) > PROSE * len(texts[n])]
    symbols = [n for n in columns if mostly(n, r"^\w+_(?:\w|- )+$")]
    if len(symbols) == 1 and len({*wordy, *symbols}) == len(columns):
        return symbols
    rest = [n for n in columns if n not in wordy]
    tags = all(
        len(set(texts[n])) <= 5 < len(texts[n]) / 2 and not mostly(n, MONEY.pattern) for n in rest
    )
    return wordy if len(wordy) == 1 and tags else columns


def column_named(wanted: Column | None, names: dict[int, list[str]]) -> int | None:
    """The column that a profile names by its header or its number."""
    if isinstance(wanted, int):
        return wanted - 1 if wanted - 1 in names else None
    said = wanted and wanted.casefold()
    spelt = {
        n: {" / ".join(each).casefold(), *map(str.casefold, each[-1:])} for n, each in names.items()
    }
    return next((n for n in names if said in spelt[n]), None)


def overridden(roles: Roles, rule: SeriesRule, names: dict[int, list[str]]) -> Roles:
    """The roles as the profile leaves them."""
    for role in ("explanation", "title", "value"):
        column = column_named(getattr(rule, f"{role}_column"), names)
        if column is not None:
            for other in ("explanation", "title", "value"):
                if getattr(roles, other) == column:
                    setattr(roles, other, None)
            setattr(roles, role, column)
            if role == "value":
                roles.rivals, roles.forms, roles.named = [], [], True
    return roles
