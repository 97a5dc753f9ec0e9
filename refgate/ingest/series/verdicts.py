"""Whether a family of keys in running text is a reference, weighed in one place."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from refgate.ingest.found import LIKELY, SURE, UNSURE
from refgate.ingest.labels import Step, step
from refgate.ingest.layout.blocks import Line
from refgate.ingest.series.parts import (
    Labels,
    in_sentence,
    is_choice,
    is_question,
    lead_with_choices,
)
from refgate.ingest.series.tree import Node
from refgate.ingest.words import is_named, pattern, words
from refgate.ir.draft import Kind
from refgate.ir.page import Why

FEW = 3  # fewer keys prove nothing by their shape
MANY = 8  # a list this long may be a reference even if nothing says so
MOST = 0.6
SOME = 0.35
DOMINANT = 0.4  # of the document's lines
DUTY = 600  # characters: rules state a duty more often than once in so many
MINOR = 0.1
TITLED = "Its keys number most of a document that calls itself rules."
YEAR = re.compile(r"\b(?:19|20)\d\d[a-z]?\b|https?://|\bdoi\b|\bISO\b|\bRFC\b")
CITED = re.compile(r"\b[A-Z]\. ?[A-Z]|et al|pp\. ?\d|\bvol\b|Press|Journal|Proc", re.I)


class Verdict(NamedTuple):
    """What a run is. A strength of 0 rejects it, and `aside` then says as what."""

    kind: Kind
    strength: float
    why: str
    aside: Why = Why.LIST


@dataclass
class Case:
    """What is known about one run of nodes, or about all the runs of a distinct family."""

    nodes: list[Node]
    bodies: list[list[Line]]
    headings: list[str]  # the nearest last
    answer_context: bool  # the document or a heading above calls itself answers
    share: float  # of the document's lines that its whole family covers
    peers: int  # the number of keys in its whole family
    headlike: float  # the share of its key lines that are set as headings
    rule_context: bool = False  # the document's title calls it rules
    echoed: float = 0  # the share of its keys that stand again later, with the same title

    @cached_property
    def duties(self) -> list[tuple[int, int]]:
        """For each body, how often it states a duty, and in how many characters."""
        texts = map(text_of, self.bodies)
        return [(len(pattern("normative").findall(text)), len(text)) for text in texts]

    @property
    def normative(self) -> float:
        """The share of the bodies that state a duty."""
        return sum(bool(count) for count, _ in self.duties) / len(self.bodies)

    @property
    def is_dense(self) -> bool:
        """Whether duties are stated as often as in rules."""
        return sum(DUTY * duties - length for duties, length in self.duties) > 0

    def rate(self, test: Callable[[list[Line]], object]) -> float:
        """The share of the bodies that pass."""
        return sum(bool(lines and test(lines)) for lines in self.bodies) / len(self.bodies)


def text_of(lines: list[Line]) -> str:
    """The start of a body, for a look at its wording."""
    return " ".join(line.text for line in lines[:40])


def is_listing(lines: list[Line]) -> bool:
    """Whether a title is followed by a page number that stands apart."""
    ends = [line for line in lines[:3] if line.words[-1].text.isdecimal()]
    return any(
        line.words[-1].x0 - (line.words[-2].x1 if len(line.words) > 1 else line.left)
        > line.style.size
        and (len(line.words) > 1 or line is not lines[0])
        for line in ends
    )


def page_numbers(case: Case) -> list[int]:
    """The number at the end of each body's first line."""
    ends = [lines[0].words[-1].text for lines in case.bodies if lines]
    return [int(end) for end in ends if end.isdecimal() and len(end) < 6]


def judge(case: Case, labels: Labels) -> Verdict:
    """The verdict, from the strongest evidence against a reference down to the weakest for one."""
    found = listing(case) or answers(case, labels) or provisions(case, labels)
    tabled = sum(bool(node.mark.line.table) for node in case.nodes) > len(case.nodes) / 2
    if found and found.strength == LIKELY and tabled:
        return Verdict(found.kind, UNSURE, "Its keys stand in a table that was not understood.")
    return found or undecided(case, len(case.nodes))


def by_majority(judged: list[tuple[Case, Verdict]]) -> list[tuple[Case, Verdict]]:
    """Runs of rules that are set alike share a fate: a few differ from the rest only by chance."""

    def size(test: Callable[[Verdict], bool]) -> int:
        return sum(len(case.nodes) for case, verdict in judged if test(verdict))

    rules = [v for _, v in judged if v.kind is Kind.PROVISIONS and v.strength > UNSURE]
    accepted, total = size(rules.__contains__), size(lambda verdict: verdict.aside is Why.LIST)
    if not rules or total == accepted:
        return judged
    if accepted < total / 4 and (unsure := [v for _, v in judged if v.strength == UNSURE]):
        return [(case, unsure[0] if verdict in rules else verdict) for case, verdict in judged]
    if accepted < MOST * total:
        return judged
    return [
        (case, rules[0] if is_undecided(verdict) and case.rate(is_statement) >= MOST else verdict)
        for case, verdict in judged
    ]


def is_undecided(verdict: Verdict) -> bool:
    """Whether nothing spoke for the run or against it."""
    return (
        verdict.kind is Kind.PROVISIONS and verdict.strength <= UNSURE and verdict.aside is Why.LIST
    )


def is_brief(lines: list[Line]) -> bool:
    """Whether a body is a title and no more."""
    return len(lines) <= 2 and lines[-1].text[-1] not in ".;。"


def is_statement(lines: list[Line]) -> bool:
    """Whether a body is a few whole sentences, and asks nothing."""
    text = text_of(lines)
    return len(lines) <= 12 and text[-1] in ".。" and "?" not in text and text.count(" ") >= 3


def listing(case: Case) -> Verdict | None:
    """The verdict if it is a table of contents or a bibliography."""
    label = case.nodes[0].label
    heading = case.headings[-1] if case.headings else ""
    numbers = page_numbers(case)
    rising = sum(a <= b for a, b in pairwise(numbers)) >= 0.85 * (len(numbers) - 1)
    worded = case.rate(lambda lines: sum(map(str.isalpha, text_of(lines[:2]))) > 3)
    if case.rate(is_listing) >= MOST and rising and worded >= MOST:
        return Verdict(Kind.PROVISIONS, 0, "Each key leads to a page number.", Why.CONTENTS)
    if case.echoed >= MOST and len(case.nodes) >= FEW and case.share < SOME:
        return Verdict(Kind.PROVISIONS, 0, "Its keys and titles stand again later.", Why.CONTENTS)
    brief = case.rate(is_brief)
    if is_named(heading, "contents") and brief >= MOST:
        return Verdict(Kind.PROVISIONS, 0, "It stands under a contents heading.", Why.CONTENTS)
    dated = case.rate(lambda lines: YEAR.search(text_of(lines[:6])))
    cited = label.marks == "[" or case.rate(lambda lines: CITED.search(text_of(lines[:6]))) >= MOST
    if not label.prefix and (is_named(heading, "bibliography") or (dated >= MOST and cited)):
        return Verdict(Kind.PROVISIONS, 0, "Its items cite other works.", Why.BIBLIOGRAPHY)
    return None


def answers(case: Case, labels: Labels) -> Verdict | None:
    """The verdict if the bodies are answers or questions."""
    label = case.nodes[0].label
    if label.word in words("citing") or label.shape in ("a", "A", "i", "가", "①"):
        return None

    def states(lines: list[Line]) -> bool:
        named = (labels.answer.match(x.text) or labels.last_answer.search(x.text) for x in lines)
        return any(named) or bool(in_sentence(lines, labels))

    if case.peers >= 2 and case.rate(states) >= 0.5:
        return Verdict(Kind.ANSWERS, SURE, "Most entries state an answer.")
    if case.peers >= FEW and lead_with_choices(case.bodies, 0.8):
        if (
            case.answer_context
            or case.rate(lambda x: is_choice(x[:1]) or x[0].text[0] == "(") >= 0.8
        ):
            return Verdict(Kind.ANSWERS, SURE, "A choice follows each key.")
    if case.rate(is_question) >= 0.5 and not case.rate(lambda x: any(map(labels.opens, x))) >= 0.5:
        asked = UNSURE if case.answer_context and case.peers >= FEW else 0
        return Verdict(Kind.ANSWERS, asked, "These are questions, and no answer is stated.")
    normative = case.normative
    if case.answer_context and case.peers >= FEW and normative < MOST:
        if case.share >= SOME or label.word in words("asking"):
            return Verdict(Kind.ANSWERS, LIKELY, "The keys count upward in a document of answers.")
        if case.rate(lambda lines: len(text_of(lines)) <= 12) >= 0.8 and case.peers >= MANY:
            return Verdict(Kind.ANSWERS, LIKELY, "Short answers follow the keys.")
    return None


def provisions(case: Case, labels: Labels) -> Verdict | None:
    """The verdict if the bodies are rules."""
    brief = case.rate(is_brief)
    label, count = case.nodes[0].label, len(case.nodes)
    normative = case.normative
    if label.word in words("citing") or label.word == "section":
        if brief >= 0.8 and normative < SOME:
            return Verdict(Kind.PROVISIONS, 0, "Its keys have titles and no text.", Why.CONTENTS)
        if max(case.peers, len(case.nodes[0].run.marks)) >= 2 and (
            label.word != "section" or normative >= SOME
        ):
            return Verdict(Kind.PROVISIONS, SURE, f"Its keys are cited as “{label.prefix}”.")
    if label.shape in ("a", "A", "i", "가", "①") or label.word in words("grouping"):
        return None
    distinct = label.is_compound or bool(label.prefix)
    weighty = case.share >= DOMINANT or (count >= MANY and (distinct or case.share >= MINOR))
    weighty |= distinct and count >= 5 and case.share >= MINOR
    if (
        normative >= (MOST if case.headlike > 0.5 else SOME)
        and weighty
        and case.is_dense
        and case.peers >= FEW
    ):
        return Verdict(Kind.PROVISIONS, SURE, "Its entries say what shall or must be done.")
    if weighty and count >= 5 and case.rate(lambda x: any(map(labels.opens, x[1:]))) >= MOST:
        return Verdict(Kind.PROVISIONS, SURE, "Most entries have a statement and a commentary.")
    exact = sum(
        step(a.label.ordinal, b.label.ordinal) is Step.NEXT for a, b in pairwise(case.nodes)
    )
    if label.is_identifier and count >= 5 and not label.prefix and exact >= SOME * count:
        if case.share >= DOMINANT or (brief < 0.8 and count >= MANY):
            kind = Kind.CODES if brief >= MOST else Kind.PROVISIONS
            return Verdict(kind, LIKELY, "Its keys are identifiers of one shape, in order.")
    if case.rule_context and case.share >= DOMINANT and count >= 5 and brief < SOME:
        return Verdict(Kind.PROVISIONS, LIKELY, TITLED)
    if label.shape.count("9") > 1 and count >= 2 * MANY and case.headlike < MINOR:
        if exact >= MOST * count and case.rate(is_statement) >= 0.8:
            return Verdict(Kind.PROVISIONS, LIKELY, "Its statements are numbered for citing.")
    if label.prefix and count >= 5 and case.share >= DOMINANT and brief < SOME:
        if label.word not in words("asking"):
            return Verdict(Kind.PROVISIONS, LIKELY, f"“{label.prefix}” opens most of the text.")
    return None


def judge_outline(case: Case) -> Verdict | None:
    """The verdict on the clauses of an outline, if they may be rules."""
    if len(case.nodes) < MANY or case.share < DOMINANT:
        return None
    if case.rule_context:
        return Verdict(Kind.PROVISIONS, LIKELY, TITLED)
    if case.normative < SOME / 2:
        return None
    if case.normative >= SOME and case.is_dense:
        return Verdict(Kind.PROVISIONS, LIKELY, "Its clauses say what shall or must be done.")
    return Verdict(Kind.PROVISIONS, UNSURE, "Only some of its clauses state a duty.")


def undecided(case: Case, count: int) -> Verdict:
    """Headings and short lists are not entries. A long list may be."""
    label = case.nodes[0].label
    normative = case.normative
    answering = case.answer_context and case.share >= DOMINANT
    if label.word in words("grouping") or (
        case.headlike > 0.5 and normative < SOME and not answering
    ):
        return Verdict(Kind.PROVISIONS, 0, "Its keys number headings.", Why.HEADING)
    if count >= MANY or (case.share >= DOMINANT and count >= FEW and "9" in label.shape):
        why = "The keys count upward, but nothing shows that they number answers or rules."
        return Verdict(Kind.ANSWERS if case.answer_context else Kind.PROVISIONS, UNSURE, why)
    return Verdict(Kind.PROVISIONS, 0, "It is a short list inside other text.")
