"""The word lists of all languages, as one. They say what a word means, never where to look."""

from __future__ import annotations

import re
import tomllib
import unicodedata
from collections import defaultdict
from functools import cache
from importlib.resources import files

TOKEN = re.compile(r"[^\W_]+°?|#")
ACCENT = re.compile("[\u0300-\u036f]")
LABEL_LISTS = ("citing", "asking", "grouping", "captions")
UNSPACED = re.compile("[\u3040-\u9fff\uac00-\ud7a3]")


def unaccented(word: str) -> str:
    """A label word as it is compared, since capitals are often printed without their accents."""
    return unicodedata.normalize("NFC", ACCENT.sub("", unicodedata.normalize("NFD", word)))


@cache
def _lists() -> dict[str, list[str]]:
    merged: dict[str, list[str]] = defaultdict(list)
    for file in sorted(files(__name__).iterdir(), key=lambda file: file.name):
        if file.name.endswith(".toml"):
            for name, words in tomllib.loads(file.read_text(encoding="utf-8")).items():
                merged[name] += map(unaccented, words) if name in LABEL_LISTS else words
    return dict(merged)


def listed(name: str) -> list[str]:
    """One list, in its order."""
    return _lists()[name]


@cache
def words(name: str) -> frozenset[str]:
    """One list, as a set."""
    return frozenset(listed(name))


@cache
def pattern(name: str) -> re.Pattern[str]:
    """One list of patterns, as a single one for any letter case."""
    return re.compile("|".join(f"(?:{each})" for each in listed(name)), re.I)


def mentions(text: str, name: str) -> bool:
    """Whether a short text, such as a header, has a word of the list."""
    tokens = TOKEN.findall(text.lower())
    if not words(name).isdisjoint(tokens):
        return True
    joined = "".join(tokens)
    return bool(UNSPACED.search(joined)) and any(
        joined.endswith(word) for word in words(name) if UNSPACED.match(word)
    )


def is_named(heading: str, name: str) -> bool:
    """Whether a heading, without its number, is one of the list's."""
    text = " ".join(re.findall(r"[^\W\d_]+", heading.lower()))
    return text in words(name) or text.replace(" ", "") in words(name)
