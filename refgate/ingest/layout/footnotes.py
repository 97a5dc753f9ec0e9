"""Footnotes leave the text, and each goes to the word that its mark follows.

A raised number is a mark only if a note answers to it; otherwise it stays, as an exponent.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from refgate.ingest.layout.strips import phrases, strips, wording
from refgate.ir.page import Aside, Page, Why, Word

SIGNS = "*∗†‡"
LABEL = re.compile(rf"\d{{1,3}}/?|[a-z]/?|[{SIGNS}§¶]{{1,3}}")
MARKS = re.compile(rf"(?:[(\[]?(?:{LABEL.pattern})[)\]]?,?){{1,4}}")
ENDNOTE = re.compile(r"(?:\d{1,3}/,?)+")
# What takes an exponent: a variable, a unit, a plain number or a bracket.
BASE = re.compile(r"(?:^|[\W\d])(?:[^\W\d]|[cdkmµn]m|ft|in|sin|cos|tan)$|^\W?\d{1,2}$|\d\)$")
SMALLER = 0.96  # of the size of the marked text: notes are set at least this much smaller
REACH = 1.0  # times the size: the furthest that a mark stands from its word
GAP = 3.0  # times the size: a wider gap on a line is the gutter, or the end of a cell
LEADING = 1.6  # times the size: the furthest apart that the lines of one paragraph are
PARAGRAPH = 2.3  # the same for the paragraphs of one note in small type
AHEAD = 30  # pages: the notes of a long table stand below its last row


@dataclass(slots=True, eq=False)
class Mark:
    """What may be a reference to notes."""

    word: Word
    host: Word  # the word that it follows; the same word if the mark is typed as its end
    labels: list[str]

    @property
    def could_be_power(self) -> bool:
        """Whether it would also make sense as an exponent."""
        return self.word.text.isalnum() and bool(BASE.search(self.host.text))


@dataclass(slots=True)
class Edits:
    """What happens to the words of one page."""

    gone: dict[Word, None] = field(default_factory=dict)
    changed: dict[Word, Word] = field(default_factory=dict)


def lift_footnotes(pages: list[Page]) -> list[Page]:
    """Copies of the pages without marks and notes, and with each note on its word."""
    edits = {page.number: Edits() for page in pages}
    waiting: list[Mark] = []
    for page in pages:
        marks, openers = marks_on(page)
        waiting = [m for m in waiting if page.number - m.word.page <= AHEAD]
        notes = notes_on(page, marks, waiting, openers) if marks or openers else {}
        in_notes = {word: None for note in notes.values() for word in note}
        edits[page.number].gone |= in_notes
        marks = [mark for mark in marks if mark.word not in in_notes]
        sure = {label for mark in marks if not mark.could_be_power for label in mark.labels}
        own = {label for mark in marks for label in mark.labels}
        later = []
        for mark in [*waiting, *marks]:
            here, endnote = mark.word.page == page.number, ENDNOTE.fullmatch(mark.word.text)
            if mark.could_be_power and (not here or is_power(mark, sure)):
                continue
            found = [
                notes[x] for x in mark.labels if x in notes and (here or endnote or x not in own)
            ]
            if found or endnote:
                lift(mark, [note_text(note) for note in found], edits[mark.word.page], page)
            if not found or (endnote and len(found) < len(mark.labels)):
                later.append(mark)
        waiting = later
    return [edited(page, edits[page.number]) for page in pages]


def is_power(mark: Mark, sure: set[str]) -> bool:
    """A note that has its mark elsewhere is not what a variable or a 10 is raised to."""
    plain_number = mark.host.text.isdecimal() and mark.host.text != "10"
    return bool(sure.intersection(mark.labels)) and not plain_number


def marks_on(page: Page) -> tuple[list[Mark], list[Word]]:
    """The possible marks, and the raised labels and signs that open a line instead."""
    marks, openers = [], []
    for word in [
        w for w in page.words if w.script > 0 or w.text[-1] in SIGNS or w.text[0] in SIGNS
    ]:
        if word.stacked or word.turn:
            continue
        if word.script > 0 and not MARKS.fullmatch(word.text):
            continue
        if word.script > 0 or not word.text.strip(SIGNS):
            host = host_of(word, page)
            if host is None or (host.text == "(" and host_of(host, page) is None):
                openers.append(word)
                if ENDNOTE.fullmatch(word.text):
                    marks.append(Mark(word, word, LABEL.findall(word.text)))
            elif word.script > 0 or word.glued:
                labels = LABEL.findall(word.text)
                if len(labels) == 1 or not word.text.isalnum():
                    marks.append(Mark(word, host, labels))
        elif word.text[0] in SIGNS:
            if host_of(word, page) is None:
                openers.append(word)
        else:
            marks.append(Mark(word, word, [word.text[len(word.text.rstrip(SIGNS)) :]]))
    return marks, openers


def host_of(word: Word, page: Page) -> Word | None:
    """The word on the line just before this one."""
    x, low, high = word.x0, word.y0, word.baseline + word.style.size / 2
    before = [w for w in page.words if low < w.baseline < high and w.x0 < x]
    for other in sorted(before, key=lambda w: -w.x0):
        if x - other.x1 > REACH * other.style.size:
            break
        if other.script <= 0:
            return other
        x = other.x0
    return None


def notes_on(
    page: Page, marks: list[Mark], waiting: list[Mark], openers: list[Word]
) -> dict[str, list[Word]]:
    """The words of each note that a mark calls for, by its label."""
    callers = {x: mark for mark in [*waiting, *reversed(marks)] for x in mark.labels}
    raised = {label_of(word) for word in openers}
    plain = {x for mark in marks for x in mark.labels} | {x for x in callers if x.endswith("/")}
    plain -= raised
    heads = [*openers]
    if plain:
        heads += [
            word
            for word in page.words
            if word.text.strip("().") in plain and not word.script and not host_of(word, page)
        ]
    heads = [word for word in heads if label_of(word) in callers]
    notes: dict[str, list[Word]] = {}
    for head in sorted(heads, key=lambda word: -word.baseline):
        label = label_of(head)
        mark = callers[label]
        above = mark.word.page < page.number or mark.word.baseline < head.y0
        if label not in notes and above and (note := note_at(head, mark, page, {*heads, *openers})):
            notes[label] = note
    return notes


def label_of(word: Word) -> str:
    """The label with which a word begins."""
    found = LABEL.search(word.text)
    return found[0] if found else ""


def note_at(head: Word, mark: Mark, page: Page, heads: set[Word]) -> list[Word]:
    """The words of the note that begins with `head`, or none if that is no note."""
    lines = list(lines_from(head, page))
    text = [word for word in lines[0] if word is not head and word.text not in "()"]
    if not any(letter.isalpha() for word in text for letter in word.text):
        return []
    size = max(text, key=lambda word: len(word.text)).style.size
    small = size < SMALLER * mark.host.style.size
    note = lines[0]
    for line in lines[1:]:
        step = (line[0].baseline - note[-1].baseline) / size
        if (
            heads.intersection(line[:2])
            or max(line, key=lambda word: len(word.text)).style.size * SMALLER > size
            or step > (PARAGRAPH if small else LEADING)
            or (not small and note[-1].text.endswith("."))
        ):
            break
        note = note + line
    if head.text.endswith("/"):
        return note
    if head.script > 0:
        return note if small or (len(text) > 1 and not mark.could_be_power) or len(text) > 3 else []
    last = all(word.style.size * SMALLER <= size for line in lines for word in line)
    if head.text[0] in SIGNS:
        if sum(r.start < head.y0 < r.end for r in page.upright) > 2:
            return []  # within a column of a table it is a part of that column's text
        return note if small or note[-1] is lines[-1][-1] or heads.intersection(lines[-1]) else []
    return note if small and last and (not mark.could_be_power or is_ruled_off(head, page)) else []


def lines_from(head: Word, page: Page) -> Iterator[list[Word]]:
    """The line that `head` opens, and those below it in the same column."""
    slack = GAP * head.style.size
    left, top = head.x0 - slack, head.y0
    for strip in strips(w for w in page.words if w.baseline > top and w.x0 > left and not w.turn):
        first, *rest = phrases(strip, GAP if head in strip else GAP / 2)
        if head in strip:
            own = [word for part in (first, *rest) if head in part for word in part]
            yield own + (rest[0] if own == first == [head] and rest else [])
        elif strip[0].baseline > head.baseline and first[0].x0 < head.x1 + 2 * slack:
            yield first


def is_ruled_off(head: Word, page: Page) -> bool:
    """Whether a rule lies above the notes, with nothing but small type below it."""
    rules = [r.at for r in page.level if r.at < head.y0 and r.start < head.x1 < r.end]
    between = [w for w in page.words if max(rules, default=0) < w.baseline < head.y0]
    return bool(rules) and all(w.style.size * SMALLER <= head.style.size for w in between)


def note_text(note: list[Word]) -> str:
    """A note without its label."""
    return re.sub(rf"^\(? ?(?:{LABEL.pattern}) ?[).]? *", "", wording(note), count=1)


def lift(mark: Mark, notes: list[str], edits: Edits, page: Page) -> None:
    """Take the mark out of the text, and give its notes to the word before."""
    host = mark.host
    if mark.word is host and not host.script:
        if host not in edits.changed:
            edits.changed[host], sign = host.split(len(host.text) - len(mark.labels[0]))
            edits.gone[sign] = None
    else:
        edits.gone[mark.word] = None
    if host.text == "(" and host.page == page.number:
        host = drop_brackets(mark, edits, page) or host
    kept = edits.changed.get(host, host)
    edits.changed[host] = replace(kept, notes=tuple(dict.fromkeys([*kept.notes, *notes])))


def drop_brackets(mark: Mark, edits: Edits, page: Page) -> Word | None:
    """Take out the brackets of a mark printed as (¹), and return the word before them."""
    for word in page.words:
        if word.text[0] == ")" and host_of(word, page) is mark.host:
            closing = word
            if len(word.text) > 1:
                closing, edits.changed[word] = word.split(1)
            edits.gone |= {mark.host: None, closing: None}
            return host_of(mark.host, page)
    return None


def edited(page: Page, edits: Edits) -> Page:
    """A copy of the page with the edits made."""
    if not edits.gone:
        return replace(page, words=list(page.words), asides=list(page.asides))
    words = [edits.changed.get(word, word) for word in page.words if word not in edits.gone]
    return replace(page, words=words, asides=[*page.asides, Aside(Why.FOOTNOTE, list(edits.gone))])
