"""Arithmetic on many boxes at once. Boxes are the rows of an array: x0, y0, x1, y1."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import chain

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]


def table(rows: Iterable[Iterable[float]], columns: int = 4) -> Floats:
    """Rows of numbers as an array, which has its columns even when it has no rows."""
    return np.fromiter(chain.from_iterable(rows), np.float64).reshape(-1, columns)


def turned(boxes: Floats, angle: float) -> Floats:
    """The boxes as seen by someone who reads along `angle`, in degrees anticlockwise."""
    if not angle:
        return boxes
    cos, sin = np.cos(np.radians(angle)).round(9), np.sin(np.radians(angle)).round(9)
    xs, ys = boxes[:, [0, 2, 0, 2]], boxes[:, [1, 1, 3, 3]]
    along, across = xs * cos - ys * sin, xs * sin + ys * cos
    return np.column_stack((along.min(1), across.min(1), along.max(1), across.max(1)))


def between(values: Floats, low: Floats, high: Floats) -> tuple[Ints, Ints]:
    """Every pair (i, j) for which low[i] <= values[j] <= high[i]."""
    order = values.argsort(kind="stable")
    ranked = values[order]
    first = ranked.searchsorted(low)
    counts = np.maximum(ranked.searchsorted(high, "right") - first, 0)
    ranges = np.arange(len(low)).repeat(counts)
    return ranges, order[np.arange(len(ranges)) + (first - counts.cumsum() + counts)[ranges]]


def holding(boxes: Floats, xs: Floats, ys: Floats) -> tuple[Ints, Ints]:
    """Every pair (box, point) for which the box holds the point."""
    box, point = between(ys, boxes[:, 1], boxes[:, 3])
    x = xs[point]
    inside = (boxes[:, 0][box] <= x) & (x <= boxes[:, 2][box])
    return box[inside], point[inside]


def centres(boxes: Floats) -> tuple[Floats, Floats]:
    """The x and the y of the middle of each box."""
    return (boxes[:, 0] + boxes[:, 2]) / 2, (boxes[:, 1] + boxes[:, 3]) / 2


def areas(boxes: Floats) -> Floats:
    """The area of each box, and 0 for one that is inside out."""
    return np.maximum(boxes[:, 2] - boxes[:, 0], 0) * np.maximum(boxes[:, 3] - boxes[:, 1], 0)


def common(ones: Floats, others: Floats) -> Floats:
    """What each box has in common with the one in the same row of `others`."""
    return np.hstack(
        (np.maximum(ones[:, :2], others[:, :2]), np.minimum(ones[:, 2:], others[:, 2:]))
    )


def clusters(boxes: Floats, dx: float, dy: float) -> Floats:
    """The boxes merged wherever they come within `dx` and `dy` of each other."""
    while True:
        kept, count = np.empty_like(boxes), 0
        for x0, y0, x1, y1 in boxes.tolist():
            at = kept[:count]
            near = (at[:, 0] <= x1 + dx) & (at[:, 2] >= x0 - dx)
            near &= (at[:, 1] <= y1 + dy) & (at[:, 3] >= y0 - dy)
            if near.any():
                a, b, c, d = at[n := near.argmax()]
                at[n] = min(a, x0), min(b, y0), max(c, x1), max(d, y1)
            else:
                kept[count] = x0, y0, x1, y1
                count += 1
        if count == len(boxes):
            return boxes
        boxes = kept[:count]
