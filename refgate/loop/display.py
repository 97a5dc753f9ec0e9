"""Pages that were turned to be read: their regions go back to the page as displayed."""

from __future__ import annotations

import math
from typing import Any

from refgate.ir.page import Page
from refgate.ir.region import Region
from refgate.ir.result import Result


def as_displayed(result: Result, pages: list[Page]) -> Result:
    """The result with every region in display coordinates."""
    turned = {page.number: page for page in pages if page.turn or page.tilts}

    def walk(value: Any) -> Any:
        if isinstance(value, list):
            return [walk(each) for each in value]
        if not isinstance(value, dict):
            return value
        if isinstance(value.get("bbox"), tuple) and (page := turned.get(value["page"])):
            return turned_back(Region(**value), page)
        return {name: walk(each) for name, each in value.items()}

    return Result.model_validate(walk(result.model_dump())) if turned else result


def turned_back(region: Region, page: Page) -> Region:
    """A region after undoing the straightening of a scan, and the page's clockwise turn."""
    (x0, y0, x1, y1), width, height = region.bbox, page.width, page.height
    for (left, top, right, foot), angle in page.tilts:
        x, y = (x0 + x1) / 2 - (left + right) / 2, (y0 + y1) / 2 - (top + foot) / 2
        if 2 * abs(x) < right - left and 2 * abs(y) < foot - top:
            cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
            dx, dy = x * cos - y * sin - x, x * sin + y * cos - y
            wider, taller = abs(sin) * (y1 - y0) / 2, abs(sin) * (x1 - x0) / 2
            x0, y0, x1, y1 = x0 + dx - wider, y0 + dy - taller, x1 + dx + wider, y1 + dy + taller
    for _ in range(page.turn // 90):
        x0, y0, x1, y1, width, height = y0, width - x1, y1, width - x0, height, width
    return Region.at(region.page, x0, y0, x1, y1)
