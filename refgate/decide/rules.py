"""The rules that decide. Where none plainly applies, there is no verdict."""

from __future__ import annotations

import re
import unicodedata
from fractions import Fraction
from typing import NamedTuple

from refgate.decide.grading import Outcome
from refgate.ir.values import Convention, Typed, typed

ROUNDING = Fraction(1, 100)  # an answer this near may be the reference, rounded
NUMERIC = ("number", "fraction", "money", "percentage", "quantity")
DATE = re.compile(
    r"\d{1,2}[-/. ][A-Za-z]{3,9}(?:[-/. ]\d{2,4})?|[A-Za-z]{3}[-/ ]\d{1,4}"
    r"|\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}.*|\d+월 ?\d+일"
)
SEVERAL = "Are all of the listed choices needed, or is any one of them accepted?"


class Ruling(NamedTuple):
    """A verdict, with the rule that gave it or the reason that none did."""

    verdict: Outcome
    rule: str
    question: str | None = None


def unsure(why: str, question: str = "Is this answer correct?") -> Ruling:
    """No verdict."""
    return Ruling("needs_confirmation", why, question)


def equal(same: bool, rule: str) -> Ruling:
    """A verdict."""
    return Ruling("correct" if same else "incorrect", rule)


def decide(printed: str, answer: str, convention: Convention, needed: str | None = None) -> Ruling:
    """Judge an answer against a printed value. `needed` says what a list of choices means."""
    reference, answer = typed(printed, convention), answer.strip()
    if reference.kind == "dropped":
        return unsure("The question was dropped.", "Does this answer earn the points?")
    if not answer:
        return Ruling("unanswered", "No answer was given.")
    if reference.choices:
        return by_choice(reference, answer, needed)
    if plain(printed) == plain(answer):
        return equal(True, "The texts are the same.")
    if DATE.fullmatch(answer):
        return unsure("It looks like a date, which a spreadsheet makes of 3/4.")
    if reference.kind == "text":
        return unsure("The texts differ, which does not make prose incorrect.")
    given = typed(
        answer, Convention(None if "," in answer and convention.point != "," else convention.point)
    )
    rulings = [by_number(each, given, answer) for each in reference.alternatives or [reference]]
    return min(
        rulings, key=lambda each: ("correct", "needs_confirmation", "incorrect").index(each.verdict)
    )


def plain(text: str) -> str:
    """A text without spacing. Letter case counts beside a number, as in mW and MW."""
    text = " ".join(unicodedata.normalize("NFC", text).replace("−", "-").split()).removesuffix(".")
    return text if len(text) < 4 or any(map(str.isdigit, text)) else text.casefold()


def by_choice(reference: Typed, answer: str, needed: str | None) -> Ruling:
    """One choice or several, whatever their brackets, circles and letter case."""
    spaced = (
        " ".join(answer)
        if re.fullmatch(r"[A-Ea-e]{2,5}", answer) and len(reference.choices) > 1
        else answer
    )
    given = set(typed(spaced, Convention(choices=True)).choices)
    wanted = set(reference.choices)
    kinds = {(each.isdigit(), each.isascii()) for each in given | wanted}
    if not given or len(kinds) > 1:
        return unsure("The answer is not written as one of the choices.")
    if len(wanted) == 1:
        return (
            equal(given == wanted, "Choices are compared.")
            if len(given) == 1
            else unsure("Several choices are given for one.")
        )
    needed = needed if reference.needed == "unstated" else reference.needed
    if not given & wanted or (given == wanted and needed != "any"):
        return equal(given == wanted, "The sets of choices are compared.")
    if needed == "all":
        return equal(False, "All the choices are needed.")
    if needed == "any":
        return (
            equal(True, "Any one choice is accepted.")
            if given <= wanted
            else unsure("A wrong choice is given too.")
        )
    return unsure("It matches a part of the list of choices.", SEVERAL)


def size_of(value: Typed) -> Fraction:
    """A number or a fraction, exactly."""
    return Fraction(value.number or 0) / Fraction(value.denominator or 1)


def by_number(reference: Typed, given: Typed, answer: str) -> Ruling:
    """Exact values. Units are not converted."""
    if given.kind not in NUMERIC:
        return unsure("The answer cannot be read as one number.")
    units = [
        each.unit or ("%" if each.kind == "percentage" else None) for each in (reference, given)
    ]
    if units[0] != units[1] and not (reference.kind == "money" and units[1] is None):
        return unsure("The units differ, or one is left out.")
    wanted, size = size_of(reference), size_of(given)
    if reference.kind == "range":
        return equal(
            wanted <= size <= Fraction(reference.high or 0), "The printed range is applied."
        )
    if size == wanted:
        return equal(True, "The numbers are equal.")
    if re.fullmatch(r"[34]\d{4}", answer) and wanted < 10_000:
        return unsure("It may be the serial number that a spreadsheet makes of a date.")
    inexact = reference.kind != "money" and (wanted.denominator > 1 or size.denominator > 1)
    if inexact and abs(size - wanted) <= max(
        ROUNDING * abs(wanted), last_place(given), last_place(reference)
    ):
        return unsure("The numbers differ by no more than rounding would explain.")
    return equal(False, "The numbers differ.")


def last_place(value: Typed) -> Fraction:
    """Half a unit of a decimal's last digit."""
    exponent = value.number.as_tuple().exponent if value.number is not None else 0
    return (
        Fraction(10) ** exponent / 2 if isinstance(exponent, int) and exponent < 0 else Fraction(0)
    )
