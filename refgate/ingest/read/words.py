"""Glyphs become words by where they stand, never by the order of the stream."""

from __future__ import annotations

import re
import unicodedata
from array import array
from itertools import accumulate

import numpy as np

from refgate.ingest.read.boxes import Floats, Ints, Mask, turned
from refgate.ingest.read.glyphs import ASCENT, DESCENT, DOUBTS, JOINER, SPACE, Glyphs
from refgate.ingest.read.paint import Run
from refgate.ir.page import Doubt, Style, Word
from refgate.ir.part import Origin

# All in font sizes.
ONE_ROW = 0.07  # baselines of one word differ by less
OVERPRINT = 0.11  # a second print of a glyph is moved by less
WORD_GAP = 0.14  # a wider gap parts words,
SPACE_GAP = 0.06  # and so does one this wide with a space character in it
TRACKING = 0.45  # letters are spaced out by no more
DOT_GAP = 1.1  # the dots of a leader are no further apart

DOTS = {".": 1.0, "·": 1.0, "‧": 1.0, "․": 1.0, "・": 1.0, "…": 1.4, "‥": 1.0, "⋯": 1.4}
LEADER = 5  # dots; fewer are an ellipsis, unless the page is full of such
ACCENTS = dict(
    zip(
        "`´ˆ˜¯˘˙¨˚˝ˇ¸",
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
        strict=True,
    )
)
ACCENT_CODES = [ord(accent) for accent in ACCENTS]
TALL_PIECES = re.compile("[\u239b-\u23b3⌠⌡]")


def in_rows(glyphs: Glyphs) -> tuple[Glyphs, Ints]:
    """The glyphs row by row and from the left, and the row of each."""
    height = glyphs.y + glyphs.angle * 1e5
    down = height.argsort(kind="stable")
    steps = np.diff(height[down], prepend=-1e9) > ONE_ROW * np.minimum(glyphs.size[down], 14)
    row = np.empty(len(glyphs), np.int64)
    row[down] = steps.cumsum()
    order = (row * 1e5 + glyphs.x0).argsort(kind="stable")
    return glyphs[order], row[order]


def lower_accents(glyphs: Glyphs) -> None:
    """TeX lifts the accent of a capital off the baseline, and paints the letter next."""
    accents = np.isin(glyphs.code[:-1], ACCENT_CODES).nonzero()[0]
    lift = (glyphs.y[accents + 1] - glyphs.y[accents]) / glyphs.size[accents]
    middle = (glyphs.x0[accents] + glyphs.x1[accents]) / 2
    over = (glyphs.x0[accents + 1] < middle) & (middle < glyphs.x1[accents + 1])
    lifted = accents[over & (abs(lift) < 0.4)]
    glyphs.y[lifted] = glyphs.y[lifted + 1]


def words_of(glyphs: Glyphs, runs: list[Run], page: int) -> tuple[list[Word], list[Word]]:
    """The words that the glyphs make, and the dot leaders between them."""
    if not (glyphs.kind != SPACE).any():
        return [], []
    tracking = tracking_of(glyphs, len(runs))
    lower_accents(glyphs)
    glyphs, row = in_rows(glyphs)
    spaced = np.append((glyphs.kind[1:] == SPACE) & (row[1:] == row[:-1]), False)
    keep = glyphs.kind != SPACE
    glyphs, row, spaced = glyphs[keep], row[keep], spaced[keep]
    if (order := without_overprint(glyphs, row, spaced)) is not None:
        glyphs, row, spaced = glyphs[order], row[order], spaced[order]

    size = np.maximum(glyphs.size[1:], glyphs.size[:-1])
    gap = np.where(row[1:] == row[:-1], (glyphs.x0[1:] - glyphs.x1[:-1]) / size, np.inf)
    apart = (gap > WORD_GAP + tracking[glyphs.run[1:]]) | (spaced[:-1] & (gap > SPACE_GAP))
    dotted = leaders(glyphs, gap)
    face = np.array([4 * run.color + 2 * run.font.bold + run.font.italic for run in runs])[
        glyphs.run
    ]
    cut = apart | (dotted[1:] != dotted[:-1]) | (face[1:] != face[:-1])
    cut &= ~(dotted[1:] & dotted[:-1] & (gap < DOT_GAP))
    starts = np.append(0, cut.nonzero()[0] + 1)
    glued = np.append(False, ~apart & ~dotted[:-1])[starts]
    words = make_words(glyphs, starts, glued, spaced, runs, page)
    if not dotted.any():
        return words, []
    flags = dotted[starts].tolist()
    return (
        [word for word, dots in zip(words, flags, strict=True) if not dots],
        [word for word, dots in zip(words, flags, strict=True) if dots],
    )


def tracking_of(glyphs: Glyphs, runs: int) -> Floats:
    """How far each run's letters are spaced out. That shows only where spaces are characters."""
    tracking = np.zeros(runs)
    inked = glyphs.kind == 0
    if inked.all():
        return tracking
    gap = (glyphs.x0[1:] - glyphs.x1[:-1]) / glyphs.size[1:]
    pair = (glyphs.run[1:] == glyphs.run[:-1]) & inked[1:] & inked[:-1] & (abs(gap) < TRACKING)
    run, gap = glyphs.run[1:][pair], gap[pair]
    pairs = np.bincount(run, minlength=runs)
    loose = (np.bincount(run, gap > WORD_GAP / 2, runs) > 0.8 * pairs) & (pairs > 0)
    tracking[loose] = np.bincount(run, gap, runs)[loose] / pairs[loose]
    return tracking


def without_overprint(glyphs: Glyphs, row: Ints, spaced: Mask) -> Ints | None:
    """The glyphs to keep, if any are printed on others: one of each, and accents after letters."""
    width = glyphs.x1 - glyphs.x0
    shared = glyphs.x1[:-1] - glyphs.x0[1:]
    narrower = np.minimum(width[1:], width[:-1])
    solid = (glyphs.kind[1:] != JOINER) & (row[1:] == row[:-1]) & (narrower > 0)
    clashes = (solid & (shared > 0.62 * narrower)).nonzero()[0]
    if not len(clashes):
        return None
    order, keep = np.arange(len(glyphs)), np.ones(len(glyphs), bool)
    near = glyphs.x0[clashes + 1] - glyphs.x0[clashes] < OVERPRINT * glyphs.size[clashes]
    twice = near & (glyphs.code[clashes] == glyphs.code[clashes + 1])
    keep[clashes[twice]] = False
    glyphs.doubled[clashes[twice] + 1] = True
    spaced[clashes[twice] + 1] |= spaced[clashes[twice]]
    for n in clashes[~twice].tolist():
        one, other = glyphs.text[n], glyphs.text[n + 1]
        if (one in ACCENTS) != (other in ACCENTS):
            accent, letter = (n, n + 1) if one in ACCENTS else (n + 1, n)
            glyphs.text[accent] = ACCENTS[glyphs.text[accent]]
            glyphs.text[letter] = glyphs.text[letter].replace("ı", "i")
            glyphs.x0[accent], glyphs.x1[accent] = glyphs.x0[letter], glyphs.x1[letter]
            order[n], order[n + 1] = letter, accent
        elif one.isalnum() and other.isalnum():
            glyphs.doubt[n : n + 2] = DOUBTS.index(Doubt.OVERLAID)
    return order[keep[order]]


def leaders(glyphs: Glyphs, gap: Floats) -> Mask:
    """The dots that lead the eye from one column to the next."""
    found = np.zeros(len(glyphs), bool)
    dot = np.isin(glyphs.code, [ord(each) for each in DOTS])
    linked = dot[1:] & dot[:-1] & (gap < DOT_GAP)
    if not linked.any():
        return found
    edges = (
        np.diff(linked.astype(np.int8), prepend=0, append=0).nonzero()[0].reshape(-1, 2).tolist()
    )
    counts = [(end - start + 1) * DOTS.get(glyphs.text[end], 1) for start, end in edges]
    least = 3 if sum(count >= 3 for count in counts) >= 12 else LEADER
    for (start, end), count in zip(edges, counts, strict=True):
        if count >= least:
            point = end < len(gap) and gap[end] < SPACE_GAP and gap[end - 1] > gap[start] + WORD_GAP
            found[start : end + (not point)] = True
    return found


def make_words(
    glyphs: Glyphs, starts: Ints, glued: Mask, spaced: Mask, runs: list[Run], page: int
) -> list[Word]:
    """One word from each start to the next."""
    ends = np.append(starts[1:], len(glyphs))
    middle = (starts + ends - 1) // 2
    size = np.maximum(np.maximum.reduceat(glyphs.size, starts).round(1), 0.1)
    y = glyphs.y[middle]
    x0, x1 = glyphs.x0[starts], np.maximum.reduceat(glyphs.x1, starts)
    boxes = np.column_stack((x0, y - ASCENT * size, x1, y + DESCENT * size))
    texts, edges = glyphs.text.tolist(), array("d", glyphs.x0.tobytes())  # 8 bytes for each, not 32
    styles: dict[tuple[int, float, bool], Style] = {}
    words = []
    for a, b, (left, top, right, foot), base, key, glue, space in zip(
        starts.tolist(),
        ends.tolist(),
        boxes.tolist(),
        y.tolist(),
        zip(
            glyphs.run[middle].tolist(), size.tolist(), glyphs.doubled[middle].tolist(), strict=True
        ),
        glued.tolist(),
        spaced[ends - 1].tolist(),
        strict=True,
    ):
        if (style := styles.get(key)) is None:
            run = runs[key[0]]
            bold = run.font.bold or run.stroked or key[2]
            style = styles[key] = Style(run.font.name, key[1], bold, run.font.italic, run.color)
        text = "".join(texts[a:b])
        words.append(Word(text, left, top, right, foot, base, style, page, edges[a:b], glue, space))

    for n in np.maximum.reduceat(glyphs.doubt, starts).nonzero()[0].tolist():
        put_in_doubt(words[n], glyphs[np.arange(starts[n], ends[n])], runs)
    for n in (np.maximum.reduceat(glyphs.code, starts) > 0xA0).nonzero()[0].tolist():
        word = words[n]
        if not word.glyphs:
            word.text = unicodedata.normalize("NFC", word.text)
        if word.text.isprintable() and glyphs.code[starts[n] : ends[n]].max() >> 8 == 0xF0:
            word.origin = Origin.FONT  # a symbol font's own encoding gave the text
        word.stacked = bool(TALL_PIECES.search(word.text))
    for n in (
        np.array([run.font.built_up for run in runs])[glyphs.run[middle]].nonzero()[0].tolist()
    ):
        words[n].stacked = True
    for n in glyphs.angle[starts].nonzero()[0].tolist():
        word, angle = words[n], float(glyphs.angle[starts[n]])
        word.x0, word.y0, word.x1, word.y1 = turned(boxes[n : n + 1], -angle)[0].tolist()
        word.turn = round(angle / 90) * 90 % 360 or (90 if 10 < angle < 350 else 0)
        word.baseline, word.edges = word.y1 - DESCENT * word.style.size, ()
    return [word if word.text else blanked(word) for word in words]


def blanked(word: Word) -> Word:
    """A glyph that has ink and no text at all."""
    word.text, word.doubt = "\ufffd", Doubt.NO_CODE
    return word


def put_in_doubt(word: Word, glyphs: Glyphs, runs: list[Run]) -> None:
    """Say why, and name the glyphs whose codes are the cause."""
    doubts = [DOUBTS[n] for n in glyphs.doubt.tolist()]
    word.doubt = max(filter(None, doubts), key=DOUBTS.index)
    if word.doubt in (Doubt.NO_CODE, Doubt.WRONG_CODE):
        keys = [
            f"{runs[run].font.number}:{glyph}" if doubt else ""
            for doubt, run, glyph in zip(doubts, glyphs.run, glyphs.glyph, strict=True)
        ]
        lengths = [len(text) for text in glyphs.text]
        owner = [n for n, length in enumerate(lengths) for _ in range(length)]
        firsts = {0, *accumulate(lengths)}
        word.glyphs = tuple(keys[n] if at in firsts else "" for at, n in enumerate(owner))
        word.edges = [word.edges[n] for n in owner]
