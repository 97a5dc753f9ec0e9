"""A box on a page."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pydantic import BaseModel, ConfigDict, Field

if TYPE_CHECKING:
    from shapely import Polygon

Box = tuple[float, float, float, float]


class Region(BaseModel):
    """A box on a page as displayed, after rotation and crop."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    page: int = Field(ge=1, description="The page, counted from 1.")
    bbox: Box = Field(description="[x0, y0, x1, y1] in points from the top left.")

    @classmethod
    def at(cls, page: int, x0: float, y0: float, x1: float, y1: float) -> Region:
        """A region rounded to a tenth of a point, which keeps the published files short."""
        return cls(page=page, bbox=(round(x0, 1), round(y0, 1), round(x1, 1), round(y1, 1)))

    def shape(self) -> Polygon:
        """The box as a shapely polygon."""
        import shapely  # noqa: PLC0415 - programs that only read results need not load it

        return shapely.box(*self.bbox)

    def overlap(self, other: Region) -> float:
        """The share of the smaller region that both cover."""
        if self.page != other.page:
            return 0.0
        mine, theirs = self.shape(), other.shape()
        smaller = min(mine.area, theirs.area)
        return mine.intersection(theirs).area / smaller if smaller else 0.0

    def contains(self, other: Region, slack: float = 0.0) -> bool:
        """Whether `other` lies inside this region grown by `slack` points."""
        grown = self.shape().buffer(slack, join_style="mitre")
        return self.page == other.page and grown.covers(other.shape())
