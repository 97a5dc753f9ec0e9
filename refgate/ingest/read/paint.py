"""One run over a page's content: what is painted, in which order, and inside which clip."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pymupdf
from pymupdf import _mupdf, extra, mupdf

from refgate.ingest.read.fonts import Font, Fonts
from refgate.ir.errors import OverLimitError
from refgate.ir.region import Box

SEGMENT_BYTES = 32  # no segment of a path takes more, so a path's size bounds their number
PATH_BYTES = 64  # nor does a path's own header


class Run(NamedTuple):
    """Glyphs that were painted together, in one font."""

    chars: tuple[tuple[int, int, tuple[float, float], Box], ...]  # code, glyph, origin, box
    font: Font
    size: float
    angle: float  # degrees anticlockwise, to the nearest half
    color: int
    opacity: float
    stroked: bool
    order: int  # what has a higher order is painted on top
    clip: Box
    masked: bool  # it is a stencil, or part of one, so only pixels tell whether it shows


class Image(NamedTuple):
    """A raster picture, or an area that is filled with a gradient or a pattern."""

    box: Box
    order: int
    opaque: bool  # it hides what lies below
    raster: bool


@dataclass(slots=True)
class Painting:
    """Everything that a page paints, its annotations and form fields included."""

    runs: list[Run] = field(default_factory=list)
    images: list[Image] = field(default_factory=list)
    paths: list[dict[str, Any]] = field(default_factory=list)  # as `get_cdrawings` gives them
    unpainted: set[int] = field(default_factory=set)  # orders that only make a pattern or a mask


def paint(sheet: pymupdf.Page, fonts: Fonts, most_segments: int) -> Painting:
    """What the page paints, in display coordinates."""
    recorder = _Recorder(fonts, most_segments)
    mupdf.fz_run_page(sheet.this, recorder, mupdf.FzMatrix(), recorder.cookie)
    mupdf.fz_close_device(recorder)
    mupdf.fz_close_device(recorder.tracer)
    painting, segments = recorder.painting, recorder.segments
    if 0 < segments <= most_segments:
        # `Page.get_cdrawings` would take the page's rotation off first.
        painting.paths = extra.get_cdrawings(sheet.this, True)
        segments = sum(len(path["items"]) for path in painting.paths if "seqno" in path)
    if segments > most_segments:
        raise OverLimitError(
            f"Page {sheet.number + 1} is over the limit on drawings, {most_segments:,} segments."
        )
    return painting


def packed(color: tuple[float, ...] | None) -> int:
    """Red, green and blue as one number, 0xRRGGBB."""
    if not color:
        return 0
    red, green, blue = color
    return round(red * 255) << 16 | round(green * 255) << 8 | round(blue * 255)


class _Recorder(mupdf.FzDevice2):  # type: ignore[misc]
    """Hands text to pymupdf's tracer, and adds what that leaves out: the font and the clip.

    It counts the same calls as `get_cdrawings`, so `order` can be compared with `seqno`.
    """

    def __init__(self, fonts: Fonts, most_segments: int) -> None:
        super().__init__()
        self.painting, self.cookie = Painting(), mupdf.FzCookie()
        self.traced: list[dict[str, Any]] = []
        self.tracer = extra.JM_new_texttrace_device(self.traced)
        self.segments = 0  # at least
        self._fonts, self._most_segments = fonts, most_segments
        self._device, self._tracer = self.m_internal, self.tracer.m_internal
        self._order, self._opacities = 0, [1.0]
        self._unpainted_from: list[int] = []
        for name in vars(_Recorder):
            if listen := getattr(self, f"use_virtual_{name}", None):
                listen()

    def fill_text(self, _: object, text: Any, matrix: Any, *ink: Any) -> None:
        _mupdf.ll_fz_fill_text(self._tracer, text, matrix, *ink)
        self._keep(text, matrix, ink[2])
        self._order += 1

    def stroke_text(self, _: object, text: Any, _pen: object, matrix: Any, *ink: Any) -> None:
        _mupdf.ll_fz_fill_text(self._tracer, text, matrix, *ink)
        self._keep(text, matrix, ink[2], stroked=True)
        self._order += 1

    def ignore_text(self, _: object, text: Any, matrix: Any) -> None:
        _mupdf.ll_fz_ignore_text(self._tracer, text, matrix)
        self._keep(text, matrix, 0.0)
        self._order += 1

    def clip_text(self, _: object, text: Any, matrix: Any, _area: object) -> None:
        _mupdf.ll_fz_ignore_text(self._tracer, text, matrix)
        self._keep(text, matrix, 1.0, stencil=True)

    def fill_path(self, _: object, path: Any, *_how: object) -> None:
        self._order += 1
        self.segments += max(1, (_mupdf.ll_fz_packed_path_size(path) - PATH_BYTES) // SEGMENT_BYTES)
        if self.segments > self._most_segments:
            self.cookie.set_abort()

    stroke_path = fill_path

    def fill_image(self, _: object, image: Any, matrix: Any, alpha: float, *_how: Any) -> None:
        if image.mask or image.imagemask or image.use_colorkey:
            alpha = 0.5
        self._show(mupdf.ll_fz_transform_rect(mupdf.fz_unit_rect, matrix), alpha, raster=True)
        self._order += 1

    def fill_image_mask(self, context: object, image: object, matrix: Any, *ink: Any) -> None:
        self.fill_image(context, image, matrix, ink[2])

    def fill_shade(self, _: object, shade: Any, matrix: Any, alpha: float, *_how: Any) -> None:
        self._show(mupdf.ll_fz_bound_shade(shade, matrix), alpha, raster=False)
        self._order += 1

    def begin_group(self, _: object, *how: Any) -> None:
        blended = how[-2] != mupdf.FZ_BLEND_NORMAL
        self._opacities.append(self._opacities[-1] * how[-1] * (0.99 if blended else 1))

    def end_group(self, _: object) -> None:
        self._opacities.pop()

    def begin_mask(self, _: object, *_how: object) -> None:
        self._unpainted_from.append(self._order)

    def end_mask(self, *_: object) -> None:
        self.painting.unpainted.update(range(self._unpainted_from.pop(), self._order))

    def begin_tile(self, _: object, *_how: object) -> int:
        self._show(mupdf.fz_infinite_rect, 1.0, raster=False)
        self._unpainted_from.append(self._order)
        return 0

    end_tile = end_mask

    def _clip(self) -> Box:
        clip = _mupdf.ll_fz_device_current_scissor(self._device)
        return clip.x0, clip.y0, clip.x1, clip.y1

    def _show(self, area: Any, alpha: float, *, raster: bool) -> None:
        x0, y0, x1, y1 = self._clip()
        box = max(x0, area.x0), max(y0, area.y0), min(x1, area.x1), min(y1, area.y1)
        if box[0] < box[2] and box[1] < box[3] and not self._unpainted_from:
            self.painting.images.append(
                Image(box, self._order, alpha * self._opacities[-1] == 1, raster)
            )

    def _keep(
        self, text: Any, matrix: Any, alpha: float, *, stroked: bool = False, stencil: bool = False
    ) -> None:
        clip, span = self._clip(), text.head
        scale = abs(matrix.a * matrix.d - matrix.b * matrix.c)
        for traced in self.traced:
            # The tracer's size is the width of an em, which is not its height in condensed type.
            if (width := traced["size"]) > 0 and traced["chars"]:
                shape, (dx, dy) = span.trm, traced["dir"]
                run = Run(
                    traced["chars"],
                    self._fonts.find(span.font),
                    scale * abs(shape.a * shape.d - shape.b * shape.c) / width,
                    0.0 if dx == 1 else round(2 * math.degrees(math.atan2(-dy, dx))) / 2 % 360,
                    packed(traced["color"]),
                    alpha * self._opacities[-1],
                    stroked,
                    self._order,
                    clip,
                    stencil or bool(self._unpainted_from),
                )
                self.painting.runs.append(run)
            span = span.next
        self.traced.clear()
