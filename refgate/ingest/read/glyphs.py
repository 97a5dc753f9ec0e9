"""All the glyphs of a page, as arrays."""

from __future__ import annotations

import unicodedata
from dataclasses import dataclass, fields
from itertools import chain
from operator import itemgetter
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from refgate.ingest.read.boxes import Floats, Ints, Mask, table
from refgate.ingest.read.fonts import Reading
from refgate.ingest.read.paint import Run
from refgate.ir.page import Doubt

ASCENT, DESCENT = 0.8, 0.2  # of the size: the box of a glyph, whatever its font claims
DOUBTS = (None, *Doubt)
SPACE, JOINER = 1, 2  # kinds of glyph; a joiner belongs to the glyph painted before it


@dataclass(slots=True)
class Glyphs:
    """One element of each array for each glyph. `x0`, `x1` and `y` run along its own line."""

    text: NDArray[np.object_]
    code: Ints
    glyph: Ints
    kind: Ints
    doubt: Ints  # an index into DOUBTS
    run: Ints
    x0: Floats
    x1: Floats
    y: Floats
    size: Floats
    angle: Floats
    doubled: Mask  # printed more than once, to look bold

    def __len__(self) -> int:
        return len(self.run)

    def __getitem__(self, which: Mask | Ints) -> Glyphs:
        return Glyphs(*(getattr(self, name)[which] for name in NAMES))

    def __add__(self, other: Glyphs) -> Glyphs:
        return Glyphs(*(np.concatenate((getattr(self, n), getattr(other, n))) for n in NAMES))

    def boxes(self) -> Floats:
        """Each glyph's box along its own line."""
        top, foot = self.y - ASCENT * self.size, self.y + DESCENT * self.size
        return np.column_stack((self.x0, top, self.x1, foot))


NAMES = [field.name for field in fields(Glyphs)]


def glyphs_of(runs: list[Run]) -> Glyphs:
    """The glyphs of the runs, in the order in which they were painted."""
    flat = list(chain.from_iterable(chain.from_iterable(run.chars for run in runs)))
    codes, ids, origins, boxes = (cast(list[Any], flat[n::4]) for n in range(4))
    run = np.arange(len(runs)).repeat([len(run.chars) for run in runs])
    code, glyph = (np.fromiter(each, np.int64, len(each)) for each in (codes, ids))
    font, size, angle = table([(r.font.number, r.size, r.angle) for r in runs], 3)[run].T
    tied = np.append(glyph[1:] < 0, False)  # the first letter of a ligature
    _, first, which = np.unique(
        font.astype(np.int64) << 43 | code << 22 | (glyph + 1) << 1 | tied, True, True
    )
    readings = [
        runs[r].font.read(codes[n], -1 if tied[n] and codes[n] < 0x180 else ids[n])
        for n, r in zip(first.tolist(), run[first].tolist(), strict=True)
    ]
    kind = np.array([kind_of(reading) for reading in readings])[which]
    kind[(glyph < 0) & (kind != SPACE)] = JOINER
    x0, y = (np.fromiter(map(itemgetter(n), origins), np.float64, len(origins)) for n in (0, 1))
    x1 = np.fromiter(map(itemgetter(2), boxes), np.float64, len(boxes))
    if angle.any():
        box = table(boxes)
        cos, sin = np.cos(np.radians(angle)), np.sin(np.radians(angle))
        level = (angle % 180 < 10) | (angle % 180 > 170)
        advance = np.where(level, box[:, 2] - box[:, 0], box[:, 3] - box[:, 1])
        slanted = np.minimum(abs(cos), abs(sin)) > 0.2
        x0, y = x0 * cos - y * sin, x0 * sin + y * cos
        x1 = x0 + np.where(slanted, 0.75 * size, advance)
    if (kind == JOINER).any():
        base = np.maximum.accumulate(np.where(kind == JOINER, 0, np.arange(len(kind))))
        x0, x1, y = x0[base], x1[base], y[base]
    return Glyphs(
        np.array([reading.text for reading in readings], object)[which],
        code,
        glyph,
        kind,
        np.array([DOUBTS.index(reading.doubt) for reading in readings])[which],
        run,
        x0,
        np.maximum(x1, x0),
        y,
        size,
        angle,
        np.zeros(len(run), bool),
    )


def kind_of(reading: Reading) -> int:
    """Whether a glyph is a space, joins the one before it, or neither."""
    if reading.text == " ":
        return SPACE
    joins = not reading.text or unicodedata.combining(reading.text[0])
    return JOINER if joins else 0
