"""The chosen nodes become drafts."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass, field

from refgate.ingest.found import UNSURE, Found, draft_id
from refgate.ingest.layout.blocks import Block, Line
from refgate.ingest.series.choose import body_of
from refgate.ingest.series.extents import centre_keys
from refgate.ingest.series.parts import (
    Labels,
    Parts,
    by_labels,
    lead_with_choices,
    recurring_names,
    settle_answer,
)
from refgate.ingest.series.points import points_edge, without_points
from refgate.ingest.series.titles import titles_of, without_separator
from refgate.ingest.series.tree import Node, extends
from refgate.ingest.series.verdicts import is_brief, is_listing
from refgate.ingest.spans import as_lines, between, present
from refgate.ingest.words import words
from refgate.ir.draft import Draft, Kind, Series, Span
from refgate.ir.finding import Option
from refgate.ir.page import Why

ORNAMENT = re.compile(r"([^\w\s\ufffc]|_)(?: ?\1)+")
STARTS = ((1,), (2,))  # the first may be run in where it was not seen; the verifiers say so
OVERLONG = 4  # times the longest of the others: a last entry has probably run into other text


@dataclass(slots=True)
class Drafter:
    """Makes the drafts of one series."""

    stream: list[Block]
    labels: Labels
    found: Found
    series: Series
    made: dict[Node, Draft] = field(default_factory=dict)
    runs: dict[object, int] = field(default_factory=dict)
    edge: float | None = None  # of a margin that holds points

    def draft_all(self, nodes: list[Node]) -> dict[Node, Draft]:
        """A draft for each node, and for each numbered part below it."""
        if self.series.kind is Kind.ANSWERS:
            centre_keys(nodes, self.stream)
        self.draft_level(nodes, top=True)
        self.doubt_the_last(nodes)
        if self.series.strength <= UNSURE:
            self.found.ask_about(self.series, list(self.made.values()))
        return self.made

    def draft_level(self, nodes: list[Node], top: bool) -> None:
        """The drafts of nodes of one depth, and then those of their children."""
        answers = self.series.kind is Kind.ANSWERS
        bodies = [self.tidied(body_of(node, self.stream)) for node in nodes]
        if top and answers:
            self.edge = points_edge(bodies)
        margins = [without_points(b, self.edge) if self.edge else (b, [], []) for b in bodies]
        bodies = [text for text, _, _ in margins]
        self.found.set_aside(Why.LABEL, [line for _, _, others in margins for line in others])
        points = {node: lines for node, (_, lines, _) in zip(nodes, margins, strict=True) if lines}
        clauses = [b for n, b in zip(nodes, bodies, strict=True) if top or n.label.is_compound]
        names = recurring_names(clauses)
        leading = answers and lead_with_choices(bodies, 0.7)
        bracket = top and not nodes[0].label.key.isascii()
        plain = not answers and (bool(nodes[0].label.prefix) or nodes[0].mark.look[0])
        splits = titles_of(bodies, self.labels, bracket, plain)
        below: list[Node] = []
        for node, body, (title, marks, rest) in zip(nodes, bodies, splits, strict=True):
            parted = bool(title) and any(
                c.mark.line.words[0] is title[0].words[0] for c in node.children
            )
            if leading or parted or not (top or node.label.is_compound or node.label.prefix):
                title, marks, rest = [], [], body  # noqa: PLW2901
            own = len(rest) if answers else before_clauses(node, rest)
            named = names if top or node.label.is_compound else frozenset()
            parts = by_labels(rest[:own], self.labels, named, answers)
            parts.value += rest[own:]
            parts.title = title
            if node in points:
                parts.fields["marks"] = points[node]
            stated = settle_answer(parts, self.labels, leading) if answers else settle_rule(parts)
            self.found.set_aside(Why.LABEL, marks + parts.labels)
            if top:
                parts.explanation += [x for line in self.lines(node) for x in line.beside]
            draft = self.made[node] = self.draft(node, parts, top)
            if not answers and body and is_brief(body) and is_listing(body):
                self.found.doubt(draft, None, "It ends like a line of a table of contents.", body)
            if answers and not stated:
                self.found.unstated.add(draft)
            if not (answers and (stated or parts.explanation)):
                below += self.citable(node, parts)
        if below:
            self.draft_level(below, top=False)

    def lines(self, node: Node) -> list[Line]:
        """All of a node's lines."""
        return [b for b in self.stream[node.start : node.end] if isinstance(b, Line)]

    def tidied(self, lines: list[Line]) -> list[Line]:
        """A body without the dash after its key and the ornament after its text."""
        marks, lines = without_separator(lines)
        if len(lines) > 1 and ORNAMENT.fullmatch(lines[-1].text):
            marks.append(lines.pop())
        self.found.set_aside(Why.LABEL, marks)
        return lines

    def citable(self, node: Node, parts: Parts) -> list[Node]:
        """The children that are numbered parts of the value, not choices or steps in a text."""
        inside = {line.words[0] for line in parts.value}
        children = [child for child in node.children if child.mark.line.words[0] in inside]
        sizes = Counter(child.run for child in children)
        firsts = {child.run: child for child in reversed(children)}
        lists = [
            run
            for run, first in firsts.items()
            if extends(first.label, node.label)
            or (
                (sizes[run] > 1 or first.children)
                and first.label.ordinal in STARTS
                and not first.label.prefix
            )
        ]
        forms = Counter(firsts[run].label.shape for run in lists)
        lists = [run for run in lists if forms[firsts[run].label.shape] == 1]  # else not citable
        if self.series.kind is Kind.ANSWERS:
            lasts = {child.run: child.label.ordinal for child in children}
            whole = [run for run in lists if lasts[run] == (sizes[run],)]  # none stands in mid-line
            lists = [
                run
                for run in whole
                if firsts[run].label.shape in ("a", "i") or not firsts[run].mark.line.whole
            ]
        return [
            child
            for child in children
            if (child.run in lists[:1] or extends(child.label, node.label))
            and body_of(child, self.stream)
        ]

    def draft(self, node: Node, parts: Parts, top: bool) -> Draft:
        """One node's draft."""
        label, join = node.label, self.found.joiner.span
        whole, _ = node.mark.line.cut(label.stop)
        before, own, after = between(whole or node.mark.line, label.start, label.end)
        self.found.set_aside(Why.LABEL, present(before, after))
        parent = self.made[node.parent] if node.parent and not top else None
        key = join(present(own))
        assert key
        key.text = composed(parent, node)
        centred = node.start < node.mark.at
        counting = (node.run, None if top else node.parent)
        draft = Draft(
            draft_id(key),
            self.series.name,
            key,
            label.ordinal,
            self.runs.get(counting) or self.runs.setdefault(counting, self.found.new_run()),
            parent=parent,
            title=join(parts.title),
            value=self.span(parts.value, centred),
            explanation=self.span(parts.explanation),
            fields={name: span for name, x in parts.fields.items() if (span := self.span(x))},
            echoes=[span for lines in parts.others if (span := join(lines))],
        )
        if node.doubt and top:
            line = self.stream[node.doubt_at]
            assert isinstance(line, Line)
            part = holder(draft, line) if node.doubt_at < node.end else last_part(draft)
            self.found.doubt(draft, part, node.doubt, [node.mark.line, line])
            self.found.doubts[-1].options = self.shortened(draft, part, line)
        return draft

    def shortened(self, draft: Draft, part: str | None, line: Line) -> list[Option]:
        """The answer that ends a part before one of its lines."""
        span = dict(draft.parts()).get(part or "")
        if not span or line.words[0] not in span.words[1:]:
            return []
        short = self.span(as_lines(span.words[: span.words.index(line.words[0])]))
        label = f"It ends before “{line.text}”"
        return [Option(id="a", label=label, text=short.text)] if short else []

    def span(self, lines: list[Line], lossy: bool = False) -> Span | None:
        """A table inside a text is more than a line of text can carry."""
        return self.found.joiner.span(lines, lossy or any(line.table for line in lines))

    def doubt_the_last(self, nodes: list[Node]) -> None:
        """No key ends the last entry of a run, so it can take in whatever follows."""
        last = dict.fromkeys({node.run: node for node in nodes}.values())
        others = [node.end - node.start for node in nodes if node not in last]
        for node in last if len(others) >= 3 else ():
            lines = self.lines(node)
            apart = any(x.space > 1.5 or x.top for x in lines[1:] if x.opens)
            longer = len(lines) > (1 if apart else OVERLONG) * max(others) + 2
            faces = {
                line.style[:2]
                for each in nodes[-30:]
                if each is not node
                for line in self.lines(each)
            }
            foreign = any(
                x.page > lines[0].page and x.top and x.opens and x.style[:2] not in faces
                for x in lines
            )
            if not node.doubt and (longer or foreign) and self.series.strength > UNSURE:
                draft = self.made[node]
                message = "It is the last of its run, and may have taken in what follows."
                self.found.doubt(draft, last_part(draft), message, [lines[0], lines[-1]])


def before_clauses(node: Node, lines: list[Line]) -> int:
    """How many lines precede the node's first clause. The labels in a clause are that clause's."""
    firsts = {c.mark.line.words[0] for c in node.children if extends(c.label, node.label)}
    return next((n for n, line in enumerate(lines) if line.words[0] in firsts), len(lines))


def settle_rule(parts: Parts) -> bool:
    """A provision's value is its text. If it has only a heading and a commentary, the heading."""
    parts.value = parts.text + parts.value + [line for lines in parts.others for line in lines]
    parts.text, parts.others = [], []
    if not parts.value:
        parts.title, parts.value = [], parts.title
    return True


def composed(parent: Draft | None, node: Node) -> str:
    """The key as it is cited: with those of its parents, unless it holds them already."""
    label = node.label
    if parent is None or label.is_compound or label.word in words("citing"):
        return label.key
    return parent.key.text + (label.key if label.shape == "①" else f"({label.key})")


def holder(draft: Draft, line: Line) -> str | None:
    """The name of the part that holds a line."""
    return next((name for name, span in draft.parts() if line.words[-1] in span.words), None)


def last_part(draft: Draft) -> str:
    """The name of the part that is printed last."""
    return max(draft.parts(), key=lambda p: (p[1].words[-1].page, p[1].words[-1].y1))[0]
