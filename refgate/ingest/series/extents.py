"""Where a node ends before the next mark does: at a heading, an outdent or a closing note."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator

from refgate.ingest.headings import is_closing, is_heading
from refgate.ingest.layout.blocks import Block, Line
from refgate.ingest.series.parts import Labels
from refgate.ingest.series.tree import Node

HANG = 0.45  # of the font size: the least by which a hanging key stands out
HEADING_LINES = 5  # the most lines in the headings before a key
CLOSING_NOTE = re.compile(r"\[[^\]]*\d|\((?:Source|Added|Amended|Pub\. L)\b")
SHARED_PASSAGE = re.compile(r"\[(\d{1,3}) ?[~∼～–-] ?\d{1,3}\]")  # opens questions 4 to 9
LOUD = re.compile(r"\w")


class Extents:
    """Trims nodes, knowing how the other nodes of each family are set."""

    def __init__(self, stream: list[Block], roots: list[Node], body: float, labels: Labels) -> None:
        self._stream, self._body, self._labels = stream, body, labels
        families: dict[object, list[Node]] = defaultdict(list)
        for node in (node for root in roots for node in root.walk()):
            families[node.run.family].append(node)
        self._edges = {family: self._hanging(nodes) for family, nodes in families.items()}

    def trim(self, node: Node, root: bool = True) -> None:
        """Move the ends of the node and of all below it to where their text stops."""
        marked = {each.mark.at for each in node.walk()}
        title, alone = True, len(node.mark.line.text) <= node.label.stop
        for at in range(node.mark.at + 1, node.end):
            line = self._stream[at]
            if not isinstance(line, Line):
                node.end = at
                break
            heading = at not in marked and self._is_heading(line)
            title = title and at <= node.mark.at + 3 and ((heading and alone) or not line.opens)
            if at in marked and root and self._is_heading(line) and self._is_larger(line, node):
                node.end = at
                break
            if at in marked or title:
                continue
            if self._stops(node, at, line, heading, root):
                node.end = at
                break
        node.children = [child for child in node.children if child.mark.at < node.end]
        for child in node.children:
            child.end = min(child.end, node.end)
            self.trim(child, root=False)

    def _is_heading(self, line: Line) -> bool:
        return is_heading(line, self._body) and not self._labels.opens(line)

    def _stops(self, node: Node, at: int, line: Line, heading: bool, root: bool) -> bool:
        if heading and (
            self._is_larger(line, node) or is_closing(line) or self._leads_on(at, node.end)
        ):
            return True
        shared = SHARED_PASSAGE.match(line.text) if root else None
        if shared and (int(shared[1]) - 1,) == node.label.ordinal:
            return True
        if not line.opens or line.table:
            return False
        if (
            not root
            and CLOSING_NOTE.match(line.text)
            and node.parent
            and node.end == node.parent.end
        ):
            return True
        labelled = self._labels.opens(line)
        if not root and (self._wraps_outside(node, at) or self._is_left_of(node, at, line)):
            return True
        if self._is_outdented(node, line) and not (root and labelled):
            if root and not (heading or line.style.bold or line.space > 0.2 or line.top):
                node.doubt, node.doubt_at = "The line after it is not indented like the rest.", at
            return True
        if root and heading and not node.doubt and self._is_like_a_key(node, line):
            node.doubt, node.doubt_at = f"“{line.text}” may be a heading that ends it.", at
        return labelled and not root and node.parent is not None and node.end == node.parent.end

    def _wraps_outside(self, node: Node, at: int) -> bool:
        """Whether a paragraph only has an indented first line, and so is not a hanging item's."""
        second = self._stream[at + 1] if at + 1 < node.end else None
        return isinstance(second, Line) and not second.opens and self._is_outdented(node, second)

    def _is_left_of(self, node: Node, at: int, line: Line) -> bool:
        """Whether a paragraph opens well to the left of an indented part's key and of all its text."""
        own = [b for b in self._stream[node.mark.at : at] if isinstance(b, Line)]
        alike = all((x.page, x.left) == (line.page, line.left) for x in own) and own[0].whole
        ended = own[-1].text[-1] in ".;。"
        return alike and ended and line.x0 < min(x.x0 for x in own) - 1.5 * line.style.size

    def _is_larger(self, line: Line, node: Node) -> bool:
        return line.style.size > max(node.mark.line.style.size, node.mark.look[1]) + 0.6

    def _is_like_a_key(self, node: Node, line: Line) -> bool:
        key = node.mark.line
        level = line.style.size >= key.style.size and line.style.bold >= node.mark.look[0]
        spaced = line.space > 0.4 or (line.style == key.style and abs(line.space - key.space) < 0.1)
        return level and spaced and (line.centred or line.indent <= key.indent + 1)

    def _leads_on(self, at: int, end: int) -> bool:
        """Whether only headings stand between here and the next mark or table."""
        first = self._stream[at]
        if isinstance(first, Line) and not (first.space > 0.15 or first.top or first.centred):
            return False
        for block in self._stream[at + 1 : min(end, at + HEADING_LINES + 1)]:
            if not isinstance(block, Line):
                return True
            wraps = not block.opens and isinstance(first, Line) and block.style == first.style
            if not (
                wraps or self._is_heading(block) or block.centred or not LOUD.search(block.text)
            ):
                return False
        return end - at <= HEADING_LINES + 1

    def _own_lines(self, node: Node) -> Iterator[Line]:
        end = node.children[0].mark.at if node.children else node.end
        for block in self._stream[node.mark.at + 1 : min(end, node.mark.at + 40)]:
            if not isinstance(block, Line):
                return
            yield block

    def _hanging(self, nodes: list[Node]) -> dict[tuple[int, float], float] | None:
        """If the family's text is indented from its keys: where they stand in each column."""
        flush = hung = 0
        for node in nodes:
            key = node.mark.line
            near = [x for x in self._own_lines(node) if (x.page, x.left) == (key.page, key.left)]
            out = [x for x in near if x.x0 < key.x0 + HANG * key.style.size and not x.style.bold]
            out = [line for line in out if not self._labels.opens(line)]
            if near:
                flush += bool(out) and (out[0] is near[0] or not out[0].opens or out[0].space < 0.2)
                hung += near[0].x0 >= key.x0 + HANG * key.style.size
        if hung <= 2 * flush or nodes[0].mark.line.centred:
            return None
        edges: dict[tuple[int, float], float] = {}
        for node in nodes:
            key = node.mark.line
            edges[key.page, key.left] = min(key.x0, edges.get((key.page, key.left), key.x0))
        return edges

    def _is_flush(self, node: Node) -> bool:
        """Whether the key's line is only a title, with the text starting right below the key."""
        key, below = node.mark.line, next(self._own_lines(node), None)
        titled = key.style.bold or key.text.isupper()
        return (
            titled
            and key.text[-1].isalpha()
            and bool(
                below and below.x0 < key.x0 + 1 and below.opens and not self._is_heading(below)
            )
        )

    def _is_outdented(self, node: Node, line: Line) -> bool:
        edges = self._edges[node.run.family]
        if not edges or self._is_flush(node):
            return False
        slack = HANG * line.style.size
        if (edge := edges.get((line.page, line.left))) is not None:
            return line.x0 < edge + slack
        alike = [x for (page, _), x in edges.items() if page % 2 == line.page % 2]
        near = [x for x in alike if abs(x - line.x0) < 8 * line.style.size]
        return bool(near) and line.x0 < min(near) + slack


def centre_keys(nodes: list[Node], stream: list[Block]) -> None:
    """A key that is centred beside a matrix or a system of equations owns the lines above it."""
    for n, node in enumerate(nodes):
        key = node.mark.line
        before = nodes[n - 1] if n and nodes[n - 1].end == node.mark.at else None
        floor = before.mark.at + 1 if before else 0
        above = beside(key, stream[max(floor, node.mark.at - 12) : node.mark.at][::-1])
        below = beside(key, stream[node.mark.at + 1 : node.end])
        if not above or not below:
            continue
        alone = (
            len(key.text) <= node.label.stop and key.baseline - above[0].baseline < key.style.size
        )
        if not (alone or above[0].lossy or key.lossy) or is_wordy(above[0]):
            continue
        rows = [key, *above]
        gaps = [a.baseline - b.baseline for a, b in zip(rows, above, strict=False)]
        top = stream[node.mark.at - len(above) - 1]
        same_column = isinstance(top, Line) and (top.page, top.left) == (key.page, key.left)
        gaps.append(
            above[-1].baseline - top.baseline if same_column and isinstance(top, Line) else 1e3
        )
        depth = below[-1].baseline - key.baseline + key.style.size
        count = max(
            (n for n in range(len(rows)) if key.baseline - rows[n].baseline <= depth),
            key=gaps.__getitem__,
        )
        if count:
            node.start = node.mark.at - count
            for each in before.walk() if before else ():
                each.end = min(each.end, max(node.start, each.mark.at + 1))


def beside(key: Line, blocks: list[Block]) -> list[Line]:
    """The leading lines that stand to the right of the key, in its column."""
    lines = []
    for line in blocks:
        if not isinstance(line, Line) or (line.page, line.left) != (key.page, key.left):
            break
        if line.x0 < key.words[0].x1:
            break
        lines.append(line)
    return lines


def is_wordy(line: Line) -> bool:
    """Whether the line is prose."""
    return sum(len(word.text) > 3 and word.text.isalpha() for word in line.words) > 1
