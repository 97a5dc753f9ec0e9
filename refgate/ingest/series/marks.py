"""The lines that begin with what may be a key, and the runs in which those keys count upward."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise

from refgate.ingest.labels import HEAD, Label, Step, label_of, step
from refgate.ingest.layout.blocks import Block, Line
from refgate.ingest.series.parts import CHOICES
from refgate.ingest.series.splits import stands_out
from refgate.ingest.words import words

OPEN_RUNS = 4  # of one form; older ones are over
SMALL_GAP = 4  # plain numbers that skip more than this do not belong together
CARRIES_ON = re.compile(r" ?(?:[,;]|(?:and|or|of|through|to|in|is|are|shall|및|또는|부터|내지)\s)")
QUICK = re.compile(f" ?{CHOICES}")
ENDED = re.compile(r"[.:;!?。>\])—]$|[;,] (?:and|or)$")

Look = tuple[bool, int]


@dataclass(slots=True, eq=False)
class Mark:
    """A label at the start of a line."""

    at: int  # its place in the stream
    line: Line
    label: Label
    look: Look  # whether the key is bold, and its size
    weight: int  # 0 if only the sequence speaks for it; more the more it stands out
    run: Run | None = None

    @property
    def is_cell(self) -> bool:
        """Whether it is one of several quick answers on a line, and so holds nothing else."""
        return not self.line.whole and bool(QUICK.fullmatch(self.line.text, self.label.stop))

    @property
    def is_worked(self) -> bool:
        """Whether it has a line of text to itself."""
        return self.line.whole and len(self.line.text) > self.label.stop + 8


@dataclass(slots=True, eq=False)
class Run:
    """Marks of one form that count upward."""

    marks: list[Mark] = field(default_factory=list)
    family: tuple[object, ...] = ()


def marks_of(stream: list[Block]) -> list[Mark]:
    """Every line that begins like a key."""
    marks = []
    for at, line in enumerate(stream):
        if not isinstance(line, Line) or not (label := label_of(line.text[:HEAD])):
            continue
        if line.words[0].script or line.words[0].turn or label.word in words("captions"):
            continue
        if label.is_compound and label.key[0].islower():
            continue  # a name in a program
        before = stream[at - 1]
        if isinstance(before, Line) and before.text[-1].islower() and not line.opens:
            if CARRIES_ON.match(line.text, label.stop):
                continue  # in mid-sentence, even if it is the very next key
        word = line.words[min(line.text.count(" ", 0, label.start), len(line.words) - 1)]
        look = (word.style.bold, round(max(word.style.size, line.words[0].style.size)))
        marks.append(Mark(at, line, label, look, weight_of(line, label, before)))
    letters_or_romans(marks)
    abbreviations(marks)
    return marks


def weight_of(line: Line, label: Label, before: Block) -> int:
    """How much a label stands out from a number that happens to begin a line."""
    rest = line.text[label.stop :]
    set_off = len(line.words) > 1 and line.opens and not label.prefix and stands_out(line)
    if CARRIES_ON.match(rest) and (label.prefix or not label.marks) and not set_off:
        return 0
    first = line.words[0]
    after = line.words[min(line.text.count(" ", 0, label.stop) + 1, len(line.words) - 1)]
    keyed = line.words[line.words.index(after) - 1]
    tabbed = bool(rest) and after.x0 - keyed.x1 > 0.7 * first.style.size
    stressed = first.style.bold and not (isinstance(before, Line) and before.words[-1].style.bold)
    ended = not isinstance(before, Line) or line.opens or bool(ENDED.search(before.text))
    if not (label.marks or label.prefix or label.is_compound or label.shape == "①"):
        if not rest and not line.whole:
            return 2  # the first of its parts follows on its line
        if set_off and not tabbed:
            return 1
        return 2 * (tabbed or (first.style.bold and line.opens)) if rest or first.style.bold else 0
    if not label.marks and rest[1:2].islower() and not (tabbed or stressed or label.shape == "①"):
        return 0
    outdented = isinstance(before, Line) and before.x0 - line.x0 > first.style.size and tabbed
    heads_page = line.top and bool(label.prefix) and rest[1:2].isupper()
    above = (
        label_of(before.text[:HEAD]) if label.is_identifier and isinstance(before, Line) else None
    )
    listed = above is not None and above.form == label.form and rest[1:2].isupper()
    in_row = bool(label.marks) and (not line.whole or bool(QUICK.fullmatch(rest)))
    return (ended or outdented or heads_page or listed or in_row) + line.opens + stressed


def abbreviations(marks: list[Mark]) -> None:
    """“Section 1” is the first of “Sec. 2” and “Sec. 3”."""
    for mark, following in pairwise(mark for mark in marks if mark.label.prefix):
        full, short = mark.label, following.label
        if full.prefix.startswith(short.prefix) and (full.ordinal, short.ordinal) == ((1,), (2,)):
            mark.label = replace(full, prefix=short.prefix)


def letters_or_romans(marks: list[Mark]) -> None:
    """(i) is a letter if it follows (h) and no (ii) follows it."""
    last: dict[tuple[object, ...], Label] = {}
    for n, mark in enumerate(marks):
        label = mark.label
        if letter := label.as_letter():
            earlier, roman = last.get(letter.form), last.get(label.form)
            if earlier and step(earlier.ordinal, letter.ordinal) is Step.NEXT:
                ahead = (m.label for m in marks[n + 1 : n + 40])
                following = next((x for x in ahead if x.form in (label.form, letter.form)), None)
                counts_on = following and following.ordinal == (2,) and following.form == label.form
                follows = roman and step(roman.ordinal, label.ordinal) is Step.NEXT
                if not (counts_on if label.is_first else follows):
                    label = mark.label = letter
        last[label.form] = label


def runs_of(marks: list[Mark]) -> list[Run]:
    """Each mark joins the run that it continues best, or opens one, or is dropped."""
    runs: list[Run] = []
    live: dict[tuple[str, str, str], list[Run]] = defaultdict(list)
    for mark in marks:
        rivals = live[mark.label.form]
        fits = [  # a key that is run in has no indent to go by
            (quality, aligned or not run.marks[-1].line.whole, n)
            for n, run in enumerate(rivals)
            for quality, aligned in [fit(run, mark)]
        ]
        quality, _, n = max(fits, default=(0, False, 0))
        if quality:
            run = rivals[n]
            if run.marks[-1].label.ordinal == mark.label.ordinal and is_decoy(run, mark):
                run.marks.pop()
            run.marks.append(mark)
            if quality > 2:
                del rivals[n + 1 :]
        elif mark.weight:
            runs.append(Run([mark]))
            rivals[:] = [*rivals[1 - OPEN_RUNS :], runs[-1]]
    return list(kept(runs))


def is_decoy(run: Run, mark: Mark) -> bool:
    """Whether the run's last mark only mentions the key that this one opens."""
    last = run.marks[-1]
    usual = run.marks[0].look
    odd = last.look != usual and mark.look == usual
    return odd or (not last.weight and mark.weight > 0)


def fit(run: Run, mark: Mark) -> tuple[int, bool]:
    """How well the mark continues the run, and whether it is indented alike."""
    last, label = run.marks[-1], mark.label
    alike = any(is_like(mark.look, each.look) for each in (last, run.marks[0]))
    a, b, size = last.line, mark.line, mark.line.style.size
    aligned = min(abs(a.x0 - b.x0), abs(a.indent - b.indent)) < 0.9 * size or (
        a.centred and b.centred
    )
    if (last.is_cell and mark.is_worked) or (last.is_worked and mark.is_cell):
        return 0, False
    if last.label.ordinal == label.ordinal:
        twice = alike and aligned and mark.weight and len(run.marks) > 1
        return (4 if is_decoy(run, mark) and b.page - a.page <= 3 else 2 if twice else 0), aligned
    how = step(last.label.ordinal, label.ordinal)
    if how is Step.NEXT:
        if alike:
            bare = not (label.marks or label.prefix or label.is_compound or label.shape == "①")
            return (5 if mark.weight or (aligned and not bare) else 0), aligned
        return (3 if mark.weight and aligned and len(run.marks) > 1 else 0), aligned
    if how is Step.GAP and alike and mark.weight:
        headed = (
            mark.look[0]
            and aligned
            and len(b.text) == label.stop
            and len(a.text) == last.label.stop
        )
        if label.prefix or label.is_compound or headed:
            return 4, aligned
        old, new = last.label.ordinal[0], label.ordinal[0]
        near = isinstance(old, int) and isinstance(new, int) and new - old <= SMALL_GAP
        return (4 if near and aligned and mark.line.page - last.line.page <= 2 else 0), aligned
    return 0, False


def is_like(one: Look, other: Look) -> bool:
    """Whether two keys are set alike."""
    return one[0] == other[0] and abs(one[1] - other[1]) <= 1


def kept(runs: list[Run]) -> Iterator[Run]:
    """The runs that count, and single marks that are set like them."""
    for run in runs:
        first = run.marks[0]
        run.family = (*first.label.form, *first.look)
    counting = {run.family for run in runs if counts(run)}
    usual: dict[object, Run] = {}
    for run in sorted(runs, key=lambda run: len(run.marks)):
        usual[run.marks[0].label.form] = run
    for run in runs:
        label = run.marks[0].label
        if label.prefix and is_mention(run, usual[label.form]):
            continue
        known = label.word in words("citing") or label.word in words("grouping")
        distinct = bool(label.prefix) or label.is_compound or run.marks[0].look[0]
        lone = (run.family in counting and (distinct or label.is_first)) or known
        if (
            counts(run)
            or (lone and len(run.marks) == 1 and run.marks[0].weight > 1)
            or (known and len(run.marks) > 1)
        ):
            for mark in run.marks:
                mark.run = run
            yield run


def counts(run: Run) -> bool:
    """Whether enough of its steps are to the very next key."""
    ordinals = [mark.label.ordinal for mark in run.marks]
    exact = sum(step(a, b) is Step.NEXT for a, b in pairwise(ordinals))
    label = run.marks[0].label
    alone = all(
        mark.look[0] and len(mark.line.text) == mark.label.stop and not mark.line.table
        for mark in run.marks
    )
    if len(ordinals) >= 4 and (label.marks or label.prefix or label.is_identifier or alone):
        return True
    return (
        exact > 0
        and exact >= 0.3 * (len(ordinals) - 1)
        and (label.is_first or exact > 1 or label.is_compound or bool(label.prefix))
    )


def is_mention(run: Run, main: Run) -> bool:
    """Whether a few keys only refer to those of a long run, which are set otherwise."""
    own, usual = run.marks[0], main.marks[len(main.marks) // 2]
    unlike = not is_like(own.look, usual.look) or bool(own.line.table) > bool(usual.line.table)
    cited = {mark.label.ordinal for mark in main.marks}
    return unlike and 5 * len(run.marks) < len(main.marks) and own.label.ordinal in cited
