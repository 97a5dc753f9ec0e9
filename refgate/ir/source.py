"""How verifiers and repair see the PDF."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple, Protocol

from refgate.ir.page import Word
from refgate.ir.region import Box, Region

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class Glyph(NamedTuple):
    """What a font itself holds about one glyph."""

    named: str | None  # the text that its name stands for
    shape: NDArray[np.float64] | None


class PageSource(Protocol):
    """The pages of one open document."""

    def render(self, region: Region, dpi: int) -> NDArray[np.uint8]:
        """The region as displayed, in shades of grey."""
        ...

    def reread(self, region: Region) -> list[Word]:
        """The region's words according to the second reader."""
        ...

    def glyph(self, key: str) -> Glyph:
        """One of the glyphs that a doubtful word names."""
        ...

    def tables(self, number: int) -> list[list[Box]]:
        """The cells of each table that the table model finds on a page."""
        ...
