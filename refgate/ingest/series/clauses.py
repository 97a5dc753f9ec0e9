"""In an outline such as 4, 4.1, 4.1.1, a clause is an entry at whatever depth it has its text."""

from __future__ import annotations

from collections import defaultdict

from refgate.ingest.found import UNSURE
from refgate.ingest.headings import is_heading
from refgate.ingest.layout.blocks import Line
from refgate.ingest.series.choose import Chooser, body_of
from refgate.ingest.series.tree import Node, extends, rank_of
from refgate.ingest.series.verdicts import FEW, Case, is_listing, judge_outline, text_of
from refgate.ingest.words import pattern
from refgate.ir.draft import Kind, Series

COVERED = 0.15  # of the lines: where other series hold more, an outline only arranges them


def gather_clauses(chooser: Chooser) -> None:
    """Give each outline one series, with the numbered headings that have text of their own."""
    homes = {node: series for series, nodes in chooser.entries.items() for node in nodes}
    outlines: dict[object, list[Node]] = defaultdict(list)
    for node in sorted([*homes, *chooser.groups], key=lambda node: node.mark.at):
        if node not in homes or homes[node].kind is Kind.PROVISIONS:
            root = root_of(node)
            outlines[root.run, root.label.ordinal[:-1]].append(node)
    for members in outlines.values():
        if any(root_of(node) is not node for node in members):
            gather(members, homes, chooser)
    held = {series for series, nodes in chooser.entries.items() if not nodes}
    chooser.entries = {s: nodes for s, nodes in chooser.entries.items() if s not in held}
    chooser.found.series[:] = [series for series in chooser.found.series if series not in held]


def root_of(node: Node) -> Node:
    """The outermost node with whose key this one's begins."""
    while node.parent and extends(node.label, node.parent.label):
        node = node.parent
    return node


def gather(members: list[Node], homes: dict[Node, Series], chooser: Chooser) -> None:
    """Move the clauses of one outline into its surest series, or into a new one."""
    own = set(members)
    clauses = [
        node
        for node in members
        if node in homes or (is_clause(node, chooser) and not shelters(node, homes, own, chooser))
    ]
    series = max((homes[n] for n in clauses if n in homes), key=lambda s: s.strength, default=None)
    if clauses and (series is None or series.strength <= UNSURE):
        series = judged(clauses, homes, own, chooser) or series
    if series is None or not series.accepted:
        return
    end = 0
    for node in clauses:
        if node in homes:
            chooser.entries[homes.pop(node)].remove(node)
        if node.mark.at >= end:
            chooser.extents.trim(node)
            for part in [each for each in node.walk() if each in homes and each not in own]:
                chooser.entries[homes.pop(part)].remove(part)
            chooser.entries.setdefault(series, []).append(node)
            homes[node], end = series, node.end
    series.keys = [chooser.key_box(node) for node in chooser.entries[series]]


def is_clause(node: Node, chooser: Chooser) -> bool:
    """Whether a heading has a text: any at the lowest level, and a duty above other clauses."""
    if rank_of(node.label) is not None and not node.label.is_compound:
        return False
    below = [child.mark.at for child in node.children if extends(child.label, node.label)]
    alone = len(node.mark.line.text) <= node.label.stop
    blocks = chooser.stream[node.mark.at + alone : min([node.end, *below])]
    lines = [b for b in blocks if isinstance(b, Line) and not is_heading(b, chooser.body)]
    if below:
        return bool(pattern("normative").search(text_of(lines)) or (chooser.is_rulebook and lines))
    return any(len(line.words) > 1 and not line.table for line in lines) and not is_listing(lines)


def shelters(node: Node, homes: dict[Node, Series], own: set[Node], chooser: Chooser) -> bool:
    """Whether entries stand under the heading that are more than its numbered paragraphs."""
    inner = [each for each in node.walk() if each in homes and each not in own]
    return (
        any(each.label.prefix or homes[each].kind is not Kind.PROVISIONS for each in inner)
        or sum(each.label.is_compound for each in inner) >= FEW
        or any(not isinstance(block, Line) for block in chooser.stream[node.start : node.end])
    )


def judged(
    clauses: list[Node], homes: dict[Node, Series], own: set[Node], chooser: Chooser
) -> Series | None:
    """A series for clauses that were not taken for rules depth by depth, if together they are."""
    stream = chooser.stream
    inside = own | {part for node in clauses for part in node.walk()}
    others = sum(
        n.end - n.start for n, s in homes.items() if n not in inside and s.strength > UNSURE
    )
    others += sum(len(block.plain) for block in stream if not isinstance(block, Line))
    if others > COVERED * len(stream) or chooser.found.profile.key_pattern:
        return None
    share = len({at for node in clauses for at in range(node.start, node.end)}) / len(stream)
    bodies = [body_of(node, stream) for node in clauses]
    verdict = judge_outline(
        Case(clauses, bodies, [], False, share, len(clauses), 1, chooser.is_rulebook)
    )
    return chooser.record([(verdict, clauses)]) if verdict else None
