"""How much a glyph looks like a character, judged against the fonts built into MuPDF."""

from __future__ import annotations

from functools import cache, lru_cache
from typing import Any

import numpy as np
import pymupdf
from pymupdf import mupdf

from refgate.ingest.read.boxes import Floats

MODELS = ("helv", "hebo", "heit", "tiro", "tibo", "tiit", "cour", "cobo")
EM = 40  # pixels: enough to keep the gaps that tell 3 from 8
GRID = 16  # cells a side; a finer grid tells typefaces apart, not characters
BLUR = 0.9  # cells, so that a stroke a little out of place still matches
SLIM = 0.45  # a glyph narrower than this share of its height is not stretched to fill the grid


def ink_of(font: Any, glyph: int) -> Floats | None:
    """The glyph's pixels, if it has any."""
    if mupdf.ll_fz_font_t3_procs(font):
        return None
    image = mupdf.ll_fz_render_glyph_pixmap(
        font, glyph, mupdf.ll_fz_scale(EM, -EM), mupdf.fz_infinite_irect, 8
    )
    if not image:
        return None
    pixmap = mupdf.FzPixmap(image)
    if not pixmap.w() or not pixmap.h() or pixmap.n() != 1:
        return None
    ink = np.array(pixmap.fz_pixmap_samples_memoryview(), np.float64)
    return ink.reshape(pixmap.h(), -1) if ink.any() else None


def outline(font: Any, glyph: int) -> Floats | None:
    """The shape of one of a font's glyphs."""
    ink = ink_of(font, glyph)
    return None if ink is None else shape_of(ink)


def shape_of(ink: Floats) -> Floats:
    """Ink on a small grid, scaled so that a dot product is a correlation."""
    rows, columns = np.flatnonzero(ink.any(1)), np.flatnonzero(ink.any(0))
    ink = ink[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
    height, width = ink.shape
    down, across = (
        _cells(height, max(height, SLIM * width)),
        _cells(width, max(width, SLIM * height)),
    )
    grid: Floats = (down @ ink @ across.T).ravel()
    grid -= grid.mean()
    return grid / (float(np.linalg.norm(grid)) or 1.0)


def likeness(shape: Floats | None, text: str) -> float | None:
    """From -1 to 1, or None where there is nothing to compare."""
    if shape is None or len(text) != 1 or not len(models := _models(text)):
        return None
    return float((models @ shape).max())


@lru_cache(maxsize=1024)
def _cells(pixels: int, extent: float) -> Floats:
    middles = ((np.arange(pixels) + 0.5 - pixels / 2) / extent + 0.5) * (GRID - 2) + 1
    weights: Floats = np.exp(-(((np.arange(GRID)[:, None] + 0.5 - middles) / BLUR) ** 2) / 2)
    return weights


@cache
def _font(name: str) -> pymupdf.Font:
    return pymupdf.Font(name)


@lru_cache(maxsize=1024)
def _models(character: str) -> Floats:
    names = MODELS if ord(character) < 0x2000 else ("cjk",)
    glyphs = [(_font(name).this, _font(name).has_glyph(ord(character))) for name in names]
    shapes = [outline(font.m_internal, glyph) for font, glyph in glyphs if glyph]
    return np.array([shape for shape in shapes if shape is not None])
