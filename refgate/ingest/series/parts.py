"""An entry's lines become its title, value, explanation and fields."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from refgate.ingest.layout.blocks import Line, words_of
from refgate.ingest.spans import as_lines, between, present
from refgate.ingest.words import listed
from refgate.ir.profile import Profile

CHOICE = r"(?:\([A-Ha-e1-5]\)|\[[A-H]\]|[A-H]|[①-⑨➀-➄❶-❺])"
CHOICES = rf"{CHOICE}(?: ?(?:(?:, )?(?:and|or)|,|&|/) ?{CHOICE})*"
LEADING_CHOICE = re.compile(
    rf"({CHOICES})(?:[.):]? ?$|[.):]? (?![a-z=+−-])|(?<=[①-⑨]) ?|(?<=\))(?=[\[(]))"
)
NAMED = re.compile(
    r"([^\W\d_][^:：.,;()]{1,34}?) ?[:：](?: |$)|[\[【]([^\W\d][^\]】]{1,20})[\]】] ?:? ?"
)
OPTION = re.compile(r"\(?[A-Ea-e][.)] |[①-⑤]")
OPTIONS_IN_LINE = re.compile(r"\(A\) .{1,40}\(B\) .{1,40}\(C\) .{1,40}\(D\) ")
RECURRING = 0.4  # the share of entries in which a label must occur to name a field
WORDY_ANSWER = 60  # characters: what follows a choice at more length is its explanation


def one_of(labels: Iterable[str]) -> str:
    """A pattern for any of the labels, the longest first."""
    ranked = sorted(labels, key=len, reverse=True)
    return "|".join(re.escape(label).replace(r"\ ", " ?") for label in ranked)


class Labels:
    """The words that introduce a value or an explanation."""

    def __init__(self, profile: Profile) -> None:
        answers = one_of([*listed("answer_labels"), *profile.value_labels])
        reasons = one_of([*listed("explanation_labels"), *profile.explanation_labels])
        wrapped = (
            r"[\[【<(]?(?:{0})(?: ?[\]】>)] ?[:：]?| ?[:：]|\.(?= )|$| [-–—=](?= ){1}) ?".format
        )
        bare = rf"| ?(?=(?-i:{CHOICES})\.?$|[①-⑨]|[−-]?\d[\d.,/]*$)"
        self.answer = re.compile(wrapped(answers, bare), re.I)
        self.last_answer = re.compile(
            rf"(?<=[ .])(?-i:(?=[^a-z])){wrapped(answers, bare)}(?=\S.{{0,15}}$)", re.I
        )
        self.rule = re.compile(wrapped(one_of(listed("rule_labels")), ""), re.I)
        self.explanation = re.compile(wrapped(reasons, "| (?=[가-힣①-⑨])"), re.I)
        self.numbered = re.compile(rf"(?:{reasons}) \d\b", re.I)
        self.sentences = [re.compile(each) for each in listed("answer_sentences")]

    def opens(self, line: Line) -> bool:
        """Whether the line begins with any of them."""
        text = line.text
        found = self.answer.match(text) or self.explanation.match(text) or self.numbered.match(text)
        return bool(found) and not text[0].islower()


@dataclass(slots=True)
class Parts:
    """The lines of each part."""

    title: list[Line] = field(default_factory=list)
    text: list[Line] = field(default_factory=list)  # what no label introduces
    value: list[Line] = field(default_factory=list)
    explanation: list[Line] = field(default_factory=list)
    fields: dict[str, list[Line]] = field(default_factory=dict)
    labels: list[Line] = field(default_factory=list)
    others: list[list[Line]] = field(default_factory=list)  # the value, stated again


def recurring_names(bodies: list[list[Line]]) -> frozenset[str]:
    """The labels that many of a series' entries have."""
    seen = Counter(name for lines in bodies for name in {name_of(line) for line in lines[1:]})
    least = max(3, RECURRING * len(bodies))
    return frozenset(name for name, count in seen.items() if name and count >= least)


def name_of(line: Line) -> str | None:
    """The label with which a paragraph opens."""
    found = NAMED.match(line.text) if line.opens else None
    name = found and (found[1] or found[2])
    return name if name and len(name.split()) <= 4 and not name[0].islower() else None


def by_labels(lines: list[Line], labels: Labels, names: frozenset[str], answers: bool) -> Parts:
    """Deal the lines out to the parts that their labels name."""
    parts = Parts()
    into = outer = parts.text
    stated = labels.answer if answers else labels.rule
    for n, line in enumerate(lines):
        text, rest = line.text, line
        starts = (line.opens or line.words[0].style.bold or not n) and not text[0].islower()
        starts = starts or text[0] in "[【" or line.indent > (line.right - line.left) / 2
        if answers and into is not outer and into and ends_answer(into, line):
            into = outer  # an answer is one paragraph
        found = None
        if (found := labels.explanation.match(text)) and (starts or ":" in found[0]):
            into = outer = parts.explanation
        elif (found := stated.match(text)) and (starts or (answers and ":" in found[0])):
            into = new_value(parts)
            outer = outer if answers else into
        elif (name := name_of(line)) in names and name:
            found = NAMED.match(text)
            into = outer = parts.fields.setdefault(name, [])
        else:
            found = None
        if found:
            label, after = line.cut(found.end())
            parts.labels += present(label)
            if not after:
                continue
            rest = after
        if answers and into is outer and (last := labels.last_answer.search(rest.text)):
            before, label, answer = between(rest, *last.span())
            into += present(before)
            parts.labels += present(label)
            new_value(parts).extend(present(answer))
        else:
            into.append(rest)
    return parts


def ends_answer(answer: list[Line], line: Line) -> bool:
    """Whether the line is no longer part of the answer, even if the one before it is full."""
    numbered = len(answer) == 1 and re.fullmatch("[1-5]", answer[0].text)
    return line.opens or is_choice(answer) or bool(numbered and line.words[0].text.istitle())


def new_value(parts: Parts) -> list[Line]:
    """Where the lines of a stated value go."""
    if not parts.value:
        return parts.value
    parts.others.append([])
    return parts.others[-1]


def is_choice(lines: list[Line]) -> bool:
    """Whether the lines are a choice and nothing else."""
    return len(lines) == 1 and bool(re.fullmatch(rf"{CHOICES}\.?", lines[0].text))


def take_choice(lines: list[Line]) -> tuple[list[Line], list[Line], list[Line]]:
    """The choice with which the lines begin, its closing punctuation, and the rest."""
    found = LEADING_CHOICE.match(lines[0].text) if lines else None
    if not found:
        return [], [], lines
    head, rest = lines[0].cut(found.end())
    choice, closer = head.cut(found.end(1)) if head else (None, None)
    return present(choice), present(closer), present(rest) + lines[1:]


def lead_with_choices(bodies: list[list[Line]], share: float) -> bool:
    """Whether so many bodies begin with a choice. If that is nearly always (a), it opens a part."""
    choices = [choice[0].text for lines in bodies if (choice := take_choice(lines)[0])]
    parted = choices.count("(a)") + choices.count("(1)") > max(1, 0.8 * len(choices))
    return len(choices) >= share * len(bodies) and not parted


def in_sentence(lines: list[Line], labels: Labels) -> list[Line]:
    """The answer that the first or the last sentence states."""
    for chosen in (lines[:2], lines[-2:]) if lines else ():
        joined = Line(words_of(chosen))
        for sentence in labels.sentences:
            if found := sentence.search(joined.text):
                _, answer, _ = between(joined, *found.span(1))
                return as_lines(answer.words) if answer else []
    return []


def is_question(lines: list[Line]) -> bool:
    """Whether the lines ask something, or list the choices."""
    if OPTIONS_IN_LINE.search(" ".join(line.text for line in lines[-4:])):
        return True
    options = sum(bool(OPTION.match(line.text)) for line in lines)
    return (
        any(line.text.endswith("?") for line in lines[:6]) and (options >= 3 or len(lines) <= 4)
    ) or (
        options >= 4
        and sum(line.text[0] in "ABCD" and line.text[1:2] in ".)" for line in lines) >= 4
    )


def settle_answer(parts: Parts, labels: Labels, leading: bool) -> bool:
    """Find the answer, and say whether the text states one apart from the rest."""
    if parts.value and sum(len(line.text) for line in parts.value) > WORDY_ANSWER:
        choice, closer, rest = take_choice(parts.value)
        if choice:
            parts.value, parts.explanation = choice, rest + parts.explanation
            parts.labels += closer
    if not parts.value and leading:
        parts.value, closer, parts.text = take_choice(parts.text)
        parts.labels += closer
    if not parts.value:
        parts.value = in_sentence(parts.text, labels) or in_sentence(parts.explanation, labels)
    if not parts.value:
        parts.value, parts.text = parts.text, []
        return False
    if parts.text and is_question(parts.text):
        parts.fields["question"] = parts.text
    elif parts.text and parts.explanation and not parts.title and len(parts.text) <= 2:
        parts.title = parts.text
    else:
        parts.explanation = parts.text + parts.explanation
    parts.text = []
    return True
