"""Typed lists, tables and sheets become one kind of input."""

from __future__ import annotations

import re
from collections import Counter

from refgate.decide.grading import Given, Input
from refgate.decide.tables import read_table
from refgate.ir.errors import RefgateError, cause_of
from refgate.ir.keys import relaxed

MOST_MB = 50
KEY = re.compile(
    r"(?:^|(?<=[\s,;]))((?:Q ?|문항? ?)?\d{1,4}(?:\([a-z]+\))*)(?:번[.:)]?|[.:)](?!\d)|[:)])",
    re.M | re.I,
)
LINE = re.compile(r"\s*(\S*\d\S*?)[.:)]?(?:\s*[:=]\s*|\s+|$)(.*)")


def read_input(name: str, data: bytes) -> Input:
    """What a file holds, by its content and then by its name."""
    if len(data) > MOST_MB * 2**20:
        raise RefgateError(f"{name} is over the limit on the size of an input, {MOST_MB} MB.")
    if re.match(rb"\s*%PDF|\x89PNG|\xff\xd8\xff|II\*\x00|MM\x00\*", data):
        from refgate.decide.sheets import read_sheet  # noqa: PLC0415 - text needs no OCR

        return checked(read_sheet(name, data))
    try:
        if data.startswith(b"PK") or name.lower().endswith((".csv", ".tsv")):
            return checked(read_table(name, data))
        return read_list(data.decode("utf-8-sig"), name)
    except UnicodeDecodeError as error:
        raise RefgateError(f"{name} cannot be read: {cause_of(error)}") from error


def read_list(text: str, name: str = "typed list") -> Input:
    """1. ③  2. b, on one line or many. Lines before the first answer say what it is for."""
    context, answers = [], list[Given]()
    for number, line in enumerate(text.splitlines(), 1):
        keys = list(KEY.finditer(line))
        if keys and not line[: keys[0].start()].strip():
            keys = counting(keys)
            ends = [*(key.start() for key in keys[1:]), len(line)]
            pairs = [(key[1], line[key.end() : end]) for key, end in zip(keys, ends, strict=True)]
        elif (found := LINE.fullmatch(line)) and (answers or len(found[2].split()) <= 1):
            pairs = [(found[1], found[2])]
        else:
            if answers and line.strip():
                answers[-1].doubt = f"Line {number} has no key, and may belong to this answer."
            context += [line.strip()] * bool(line.strip())
            continue
        answers += [
            Given(key=key, text=text.strip(" \t,;"), place=f"line {number}") for key, text in pairs
        ]
    return checked(Input(kind="list", name=name, context=context, answers=answers))


def counting(keys: list[re.Match[str]]) -> list[re.Match[str]]:
    """The keys of a line, without answers that only look like keys, as in “1. 7. 2. 9.”"""
    kept = keys[:1]
    for key in keys[1:]:
        last, own = (int(re.findall(r"\d+", each[1])[0]) for each in (kept[-1], key))
        if own == last + 1 or (own >= last and key.string[kept[-1].end() : key.start()].strip()):
            kept.append(key)
    return kept


def checked(given: Input) -> Input:
    """An input has answers, and one for each key and person."""
    if not given.answers and not given.doubt:
        raise RefgateError(f"{given.name} holds no answers. Write them as “1. B  2. D”.")
    counts = Counter((each.person, relaxed(each.key)) for each in given.answers)
    for each in given.answers:
        if counts[each.person, relaxed(each.key)] > 1:
            each.doubt = each.doubt or "This key is answered more than once."
    return given
