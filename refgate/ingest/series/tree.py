"""Runs nest: each mark is a sibling of the one before it, its child, or ends it."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field

from refgate.ingest.labels import Label
from refgate.ingest.series.marks import Mark, Run
from refgate.ingest.words import listed, words


@dataclass(slots=True, eq=False)
class Node:
    """A mark with all that stands below it, up to the place `end` of the stream."""

    mark: Mark
    run: Run
    end: int
    parent: Node | None = None
    children: list[Node] = field(default_factory=list)
    start: int = 0  # the place of its first line, which can be above a centred key
    doubt: str | None = None  # why it may end elsewhere
    doubt_at: int = 0

    @property
    def label(self) -> Label:
        """The label of its mark."""
        return self.mark.label

    def walk(self) -> Iterator[Node]:
        """Itself and all below it, in reading order."""
        yield self
        for child in self.children:
            yield from child.walk()


DEEPEST = 12  # levels; no document cites deeper


def tree_of(runs: list[Run], size: int) -> list[Node]:
    """The outermost nodes of a stream of `size` blocks."""
    roots: list[Node] = []
    stack: list[Node] = []
    above: set[tuple[object, object]] = set()  # families seen as parent and child
    places = {run: [mark.at for mark in run.marks] for run in runs}
    for _, mark, run in sorted((m.at, m, each) for each in runs for m in each.marks):
        depth = next((n for n, node in enumerate(stack) if node.run is run), None)
        if depth is None:
            ended = (n for n, node in enumerate(stack) if ends(mark, run, node, places, above))
            depth = next(ended, min(len(stack), DEEPEST))
        for node in stack[depth:]:
            node.end = mark.at
        del stack[depth:]
        node = Node(mark, run, size, stack[-1] if stack else None, start=mark.at)
        (stack[-1].children if stack else roots).append(node)
        if stack and places[stack[-1].run][-1] > places[run][-1]:
            above.add((stack[-1].run.family, run.family))
        if mark.is_cell:
            node.end = mark.at + 1
        else:
            stack.append(node)
    return roots


def ends(
    mark: Mark,
    run: Run,
    node: Node,
    places: dict[Run, list[int]],
    above: set[tuple[object, object]],
) -> bool:
    """Whether a mark of another run ends the node, rather than standing inside it."""
    mine, theirs = mark.label, node.label
    shares_line = mark.at == node.mark.at + 1 and len(node.mark.line.text) == theirs.stop
    if extends(mine, theirs) or (shares_line and not node.mark.line.whole):
        return False
    if mine.is_compound and mine.form[:2] == theirs.form[:2] and mark.look == node.mark.look:
        return True
    others = places[node.run]
    following = bisect_right(others, mark.at)
    # A run that starts over, as it does after its table of contents, does not hold what is between.
    resumes = following < len(others) and not (
        following > 1 and node.run.marks[following].label.key == node.run.marks[0].label.key
    )
    rank = prominence(mark, node.mark)
    if resumes and others[following] > places[run][-1]:  # the whole run fits inside the node
        return rank > 1 and not (mine.word == "section" and len(run.marks) > 1)
    if (node.run.family, run.family) in above and rank > 0:
        return False
    if rank:
        return rank > 0
    if resumes:  # they interleave, so the one with fewer marks groups the other
        return len(run.marks) < len(others) and (mark.look[0] or bool(mine.prefix))
    return run.family == node.run.family or (run.family, node.run.family) in above


def extends(label: Label, other: Label) -> bool:
    """Whether the key begins with the whole of the other, as 3.1.4 does with 3.1."""
    size = len(other.ordinal)
    return label.is_compound and len(label.ordinal) > size and label.ordinal[:size] == other.ordinal


def prominence(mark: Mark, other: Mark) -> int:
    """2 if the mark plainly outranks the other, 1 if it seems to; negative for the reverse."""
    mine, theirs = mark.label, other.label
    ranks = [rank_of(label) for label in (mine, theirs)]
    if ranks[0] != ranks[1] and None not in ranks:
        return 2 if (ranks[0] or 0) < (ranks[1] or 0) else -2
    larger = mark.look[1] - other.look[1]
    if ranks[0] != ranks[1]:  # one has a label word; the other is above it only as a heading
        sign, bare = (1, other) if ranks[1] is None else (-1, mark)
        if not bare.look[0] or sign * larger > 0:
            return sign * (1 + (sign * larger > 1))
        return -2 * sign if abs(larger) > 1 else 0
    if abs(larger) > 1 and (mark.look[0] - other.look[0]) * larger >= 0:
        return 2 if larger > 0 else -2
    if mine.shape != theirs.shape and {mine.shape[:3], theirs.shape[:3]} == {"9.9"}:
        return 1 if len(mine.shape) < len(theirs.shape) else -1
    return (mark.look[0] - other.look[0]) or (mine.is_compound - theirs.is_compound)


def rank_of(label: Label) -> int | None:
    """The place of the label's word among those that group and cite; lower is further out."""
    if label.word in words("grouping"):
        return listed("grouping").index(label.word)
    return 1000 if label.word in words("citing") or label.word in words("asking") else None
