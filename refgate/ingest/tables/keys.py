"""The keys in a table's cells: whole, run in before a text, or only the part that changed."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass
from enum import Enum, auto
from itertools import pairwise

from refgate.ingest.labels import IS_ROMAN, Step, label_of, roman, shape_of, step
from refgate.ingest.layout.blocks import Line
from refgate.ingest.words import words
from refgate.ir.draft import Ordinal

SIGNED = re.compile(r"[-−–]\d+|0[xX][\dA-Fa-f]+|\d+ ?[-–~] ?\d+|\d{2,4}(?:[ .]\d{2,4}){1,4}")
PARTED = re.compile(
    r"(?:Q ?)?(\d{1,3})?\.? ?(?:\(([a-z])\)|([a-h])\b\)?|([a-h])(?=[ivx]))? ?(?:\(([ivx]{1,5})\)|([ivx]{1,5})\b\)?)?\.?"
)
AMOUNT = re.compile(r"[-−$€£]?(?:\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d{0,3}\.\d+ ?%?|\d+ ?%)")
LONGEST = 60  # characters in a key that is a word


class Keyed(Enum):
    """How a column holds its keys."""

    LABELS = auto()  # 17, 3.1.4, M-104, -202
    PARTS = auto()  # 4(b), then (ii)
    RUN_IN = auto()  # PR.IP-6: and then its text
    WORDS = auto()  # CellFill


@dataclass(frozen=True, slots=True)
class Key:
    """A key in a line."""

    text: str
    start: int
    end: int
    stop: int
    shape: str
    ordinal: Ordinal
    closed: bool = False  # it has a closing mark, like an item of a list


def key_in(line: Line, run_in: bool = False) -> Key | None:
    """The key that is the whole line, or with `run_in` the one that begins it."""
    text = line.text
    if not run_in and SIGNED.fullmatch(text):
        if text[0] in "-−–":
            return Key("-" + text[1:], 0, len(text), len(text), "9", (int(text[1:19]),))
        ordinal = (int(text, 16),) if text[1:2] in ("x", "X") else shape_of(text)[1]
        shape = "9" if len(ordinal) == 1 else shape_of(text)[0]
        return Key(text, 0, len(text), len(text), shape, ordinal)
    label = label_of(text[:48])
    if not label or (label.stop < len(text)) != run_in or not re.search(r"\d", label.shape):
        return None
    if label.prefix and label.word not in words("asking") | words("citing") | {"#"}:
        return None
    if run_in and not (label.marks or label.prefix or label.is_identifier):
        return None
    closed = bool(label.marks)
    return Key(label.key, label.start, label.end, label.stop, label.shape, label.ordinal, closed)


class Parts:
    """Composes keys that print only the part that changed."""

    def __init__(self) -> None:
        self.path: list[str] = ["", "", ""]

    def key_in(self, line: Line) -> Key | None:
        """The whole key, from this line and those before it."""
        found = PARTED.fullmatch(line.text)
        if not found or not any(found.groups()):
            return None
        number, letter, numeral = found[1], found[2] or found[3] or found[4], found[5] or found[6]
        after = chr(ord(self.path[1] or "`") + 1)
        if letter and not numeral and IS_ROMAN.fullmatch(letter) and letter != after:
            letter, numeral = None, letter
        given = [number, letter, numeral]
        level = next(n for n, part in enumerate(given) if part)
        self.path = [*self.path[:level], *(part or "" for part in given[level:])]
        number, letter, numeral = self.path
        text = number + "".join(f"({part})" for part in (letter, numeral) if part)
        ordinal = (int(number or 0), ord(letter or "`") - 96, roman(numeral) if numeral else 0)
        return Key(text, 0, len(line.text), len(line.text), "9", ordinal)


@dataclass(frozen=True, slots=True)
class Evidence:
    """What speaks for one column as the key column."""

    keyed: Keyed
    count: int
    share: float  # of its lines, or of its cells, that hold a key
    exact: float  # of its steps that are to the very next key
    rising: float  # of its steps that go up at all
    closed: bool = False
    identifiers: bool = False


def evidence_of(cells: list[list[Line]]) -> Evidence | None:
    """How the cells of one column would serve as keys."""
    lines = [line for cell in cells for line in cell]
    if not lines:
        return None
    keys = [key for line in lines if (key := key_in(line))]
    amounts = [line.text for line in lines if AMOUNT.fullmatch(line.text)]
    if 2 * len(amounts) > len(lines) > 1 and weighed(Keyed.LABELS, keys, 0).rising < 0.7:
        return Evidence(Keyed.WORDS, len(lines), 0, 0, 0)  # statistics
    parts = Parts()
    parted = (
        [key for line in lines if (key := parts.key_in(line))] if len(keys) < len(lines) else []
    )
    lettered = sum(key.ordinal[1:] != (0, 0) for key in parted)
    if lettered and len(parted) >= 0.7 * len(lines) and any(key.ordinal[0] for key in parted):
        return weighed(Keyed.PARTS, parted, len(parted) / len(lines))
    if len(keys) >= 0.6 * len(lines):
        return weighed(Keyed.LABELS, keys, len(keys) / len(lines))
    units = [cell[0] for cell in cells] if len(cells) > 2 else [x for x in lines if x.opens]
    run_in = [key for line in units if (key := key_in(line, run_in=True))]
    if len(run_in) >= max(2, 0.6 * len(units)):
        shape, count = Counter(key.shape for key in run_in).most_common(1)[0]
        return weighed(
            Keyed.RUN_IN, [key for key in run_in if key.shape == shape], count / len(units)
        )
    texts = [line.text for line in lines]
    short = sum(len(text) <= LONGEST and text.count(" ") <= 2 for text in texts) / len(texts)
    coded = sum(bool(re.fullmatch(r"\S+[A-Z_\d]\S*|[A-Z]\?", text)) for text in texts) / len(texts)
    unique = len(set(texts)) / len(texts)
    return Evidence(Keyed.WORDS, len(texts), min(short, unique), 0, 0, identifiers=coded >= 0.7)


def weighed(keyed: Keyed, keys: list[Key], share: float) -> Evidence:
    """The evidence of a column of keys that have an order."""
    steps = [step(a.ordinal, b.ordinal) for a, b in pairwise(keys)] or [Step.NONE]
    return Evidence(
        keyed,
        len(keys),
        share,
        steps.count(Step.NEXT) / len(steps),
        1 - steps.count(Step.NONE) / len(steps),
        closed=2 * sum(key.closed for key in keys) > len(keys),
        identifiers=2 * sum("A" in k.shape or k.text[:2] == "0x" for k in keys) > len(keys),
    )
