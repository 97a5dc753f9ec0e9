"""The points that a mark scheme prints in its right margin, such as [2]."""

from __future__ import annotations

import re

from refgate.ingest.layout.blocks import Line

POINTS = re.compile(r"[\[(]\d{1,2}(?:[-–]\d{1,2})?(?: marks?|점)?[\])]")


def points_edge(bodies: list[list[Line]]) -> float | None:
    """Where the margin begins, if most entries have points that stand there in line."""
    ends = [[end for line in lines if (end := points_of(line))] for lines in bodies]
    found = sorted((end for each in ends for end in each), key=lambda end: end.x1)
    if len(found) < 3 or 2 * sum(map(bool, ends)) < len(bodies):
        return None
    usual = found[len(found) // 2]
    aligned = [end.x0 for end in found if abs(end.x1 - usual.x1) < 2 * usual.style.size]
    return min(aligned) - 1 if len(aligned) >= 0.8 * len(found) else None


def points_of(line: Line) -> Line | None:
    """The points at the end of a line, or alone on it."""
    if line.text[-1] not in "])":
        return None
    last = line.segments()[-1]
    far = last.x0 > (line.left + line.right) / 2
    return last if far and POINTS.fullmatch(last.text) else None


def without_points(lines: list[Line], edge: float) -> tuple[list[Line], list[Line], list[Line]]:
    """The lines, their points, and what else stands in that margin, such as totals."""
    text, points, others = list[Line](), list[Line](), list[Line]()
    for line in lines:
        pieces = line.segments()
        margin = [p for p in pieces if p.x0 >= edge and (len(p.words) == 1 or POINTS.match(p.text))]
        for piece in margin:
            (points if POINTS.fullmatch(piece.text) else others).append(piece)
        if not margin:
            text.append(line)
        elif words := [word for piece in pieces if piece not in margin for word in piece.words]:
            text.append(line.piece(words))
    return text, points, others
