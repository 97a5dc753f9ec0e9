"""From the outermost nodes inward: each family groups others, holds the entries, or is neither."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import dataclass, field, replace

from refgate.ingest.found import SURE, UNSURE, Found, box_of
from refgate.ingest.headings import is_heading
from refgate.ingest.layout.blocks import Block, Line
from refgate.ingest.series.extents import Extents
from refgate.ingest.series.parts import Labels
from refgate.ingest.series.tree import Node, extends, rank_of
from refgate.ingest.series.verdicts import MANY, Case, Verdict, by_majority, judge, listing, text_of
from refgate.ingest.spans import present
from refgate.ingest.words import pattern, words
from refgate.ir.draft import Kind, Series
from refgate.ir.page import Why
from refgate.ir.region import Region

LOOK_BACK = 60  # blocks in which to look for the heading above a run
OPENING = 12  # lines at the start of a document that say what it is
TITLE_LINES = 5
NAMES = {Kind.ANSWERS: "questions", Kind.PROVISIONS: "provisions", Kind.CODES: "codes"}


@dataclass(slots=True)
class Chooser:
    """Gives every node of a stream its role."""

    stream: list[Block]
    body: float
    labels: Labels
    extents: Extents
    found: Found
    entries: dict[Series, list[Node]] = field(default_factory=dict)
    groups: list[Node] = field(default_factory=list)
    rejected: list[tuple[Why, Node]] = field(default_factory=list)
    openings: dict[str, int] | None = None  # the last place of each, once one is asked for

    def choose(self, roots: list[Node]) -> None:
        """Peel off the families that only group, then judge those that are left."""
        pending = roots
        while pending:
            families = by_family(pending)
            grouping = [nodes for nodes in families if self.groups_others(nodes)]
            taken = {node for nodes in grouping for node in nodes if not self.stands_alone(node)}
            if not taken:
                self.judge_all(families)
                return
            self.groups += [node for node in pending if node in taken]
            pending = [x for node in pending for x in (node.children if node in taken else [node])]

    def judge_all(self, families: list[list[Node]]) -> None:
        """Record a series for each family. What a rejected one holds is looked at anew."""
        inner: list[Node] = []
        for nodes in families:
            held = {node: (node.end, node.children) for node in nodes}
            for node in nodes:
                self.extents.trim(node)
            outcomes: dict[tuple[Kind, float], list[tuple[Verdict, list[Node]]]] = defaultdict(list)
            for case, judged in self.verdicts(nodes):
                verdict = self.overridden(judged, case.nodes)
                outcomes[verdict.kind, verdict.strength].append((verdict, case.nodes))
            for cases in outcomes.values():
                series = self.record(cases)
                for verdict, chosen in cases:
                    if series.accepted:
                        self.entries.setdefault(series, []).extend(chosen)
                    elif verdict.aside is Why.HEADING:
                        self.groups += chosen
                    else:
                        self.rejected += [(verdict.aside, node) for node in chosen]
                    for node in chosen:
                        keeps = series.accepted or verdict.aside in (Why.CONTENTS, Why.BIBLIOGRAPHY)
                        inner += [c for c in held[node][1] if not keeps or c.mark.at >= node.end]
        if inner:
            self.choose(sorted(inner, key=lambda node: node.mark.at))

    def record(self, cases: list[tuple[Verdict, list[Node]]]) -> Series:
        """One series for the runs of a family that have the same verdict."""
        verdict, (first, *_) = cases[0]
        label = first.label
        name = (
            label.prefix
            if label.prefix and verdict.kind is not Kind.ANSWERS
            else NAMES[verdict.kind]
        )
        if verdict.strength <= UNSURE:
            name = f"{verdict.aside.value} {first.mark.line.text[: label.stop]}"
        keys = [self.key_box(node) for _, nodes in cases for node in nodes]
        name = self.found.name(name)
        series = self.found.add_series(name, verdict.kind, verdict.strength, verdict.why, keys)
        series.counts = verdict.kind is not Kind.CODES
        return series

    def key_box(self, node: Node) -> Region:
        """Where a node's label is printed."""
        return box_of(node.mark.line.cut(node.label.stop)[0] or node.mark.line)

    def overridden(self, verdict: Verdict, nodes: list[Node]) -> Verdict:
        """The profile's key pattern decides, unless the keys are in a table of contents."""
        wanted = self.found.profile.key_pattern
        if not wanted or verdict.aside is Why.CONTENTS:
            return verdict
        if self.is_wanted(nodes):
            return Verdict(verdict.kind, SURE, "Its keys match the profile's pattern.")
        return Verdict(
            verdict.kind, 0, "Its keys do not match the profile's pattern.", verdict.aside
        )

    def is_wanted(self, nodes: list[Node]) -> bool:
        """Whether most keys match the profile's pattern."""
        wanted = self.found.profile.key_pattern
        return bool(wanted) and 2 * sum(
            bool(re.fullmatch(wanted or "", n.label.key)) for n in nodes
        ) > len(nodes)

    def cases(self, nodes: list[Node]) -> list[Case]:
        """One case for each run, since one look can serve the entries and a list elsewhere."""
        runs: dict[object, list[Node]] = defaultdict(list)
        for node in nodes:
            runs[node.run].append(node)
        share = sum(node.end - node.start for node in nodes) / len(self.stream)
        cases = []
        for run in runs.values():
            headings = self.headings_above(run[0])
            opening = [
                b.text for b in self.stream[:OPENING] if isinstance(b, Line) and len(b.words) < 12
            ]
            context = any(map(pattern("answer_context").search, [*opening, *headings]))
            headlike = sum(map(self.is_headlike, run)) / len(run)
            bodies = [body_of(node, self.stream) for node in run]
            brief = [n for n, body in zip(run, bodies, strict=True) if body and len(body) <= 3]
            echoed = sum(map(self.is_echoed, brief)) / len(run) if 2 * len(brief) > len(run) else 0
            cases.append(
                Case(
                    run,
                    bodies,
                    headings,
                    context,
                    share,
                    len(nodes),
                    headlike,
                    self.is_rulebook,
                    echoed,
                )
            )
        return cases

    def verdicts(self, nodes: list[Node]) -> list[tuple[Case, Verdict]]:
        """Distinct keys are one series however often they restart, unless that spoils sure runs."""
        cases, label = self.cases(nodes), nodes[0].label
        if not (label.prefix or label.is_compound) or len(cases) == 1:
            return by_majority([(case, judge(case, self.labels)) for case in cases])
        listings = [(c, found) for c in cases if len(c.nodes) > 1 and (found := listing(c))]
        rest = [case for case in cases if not any(case is each for each, _ in listings)]
        if not rest:
            return listings
        whole = replace(
            rest[0],
            nodes=[node for case in rest for node in case.nodes],
            bodies=[body for case in rest for body in case.bodies],
            headlike=max(c.headlike for c in rest if c is rest[0] or len(c.nodes) > 2),
            echoed=0,
        )
        verdict = judge(whole, self.labels)
        if verdict.strength <= UNSURE:
            apart = [(case, judge(case, self.labels)) for case in rest]
            if any(each.strength == SURE and len(case.nodes) >= MANY for case, each in apart):
                return listings + apart
        return [*listings, (whole, verdict)]

    @property
    def is_rulebook(self) -> bool:
        """Whether a heading at the very start calls the document rules."""
        lines = [b for b in self.stream[:TITLE_LINES] if isinstance(b, Line) and len(b.words) < 12]
        titles = [x.text for x in lines if x.page == lines[0].page and is_heading(x, self.body)]
        return any(map(pattern("rule_context").search, titles))

    def is_echoed(self, node: Node) -> bool:
        """Whether its key and title open a later line too, as those in a table of contents do."""
        if self.openings is None:
            lines = ((at, b) for at, b in enumerate(self.stream) if isinstance(b, Line))
            self.openings = {opening_of(line): at for at, line in lines}
        opening = opening_of(node.mark.line)
        worded = sum(map(str.isalpha, node.mark.line.text[node.label.stop :])) > 3
        return worded and self.openings[opening] >= node.end

    def headings_above(self, node: Node) -> list[str]:
        """The headings shortly before a node, and those of the nodes that it is in."""
        at = node.mark.at
        near = [b for b in self.stream[max(0, at - LOOK_BACK) : at] if isinstance(b, Line)]
        found = [line.text for line in near if is_heading(line, self.body)][-3:]
        while node.parent:
            node = node.parent
            found.insert(0, node.mark.line.text)
        return found

    def is_headlike(self, node: Node) -> bool:
        """Whether the key's line is set as a heading."""
        line = node.mark.line
        last = line
        for block in self.stream[node.mark.at + 1 : node.mark.at + 8]:
            if not isinstance(block, Line) or block.opens or block.style != line.style:
                break
            last = block
        sentence = last is not line and last.text.endswith(".")
        return is_heading(line, self.body) and len(line.text) > node.label.stop and not sentence

    def groups_others(self, nodes: list[Node]) -> bool:
        """Whether a family's nodes are headings over entries, not entries with parts."""
        if self.found.profile.key_pattern:
            return not self.is_wanted(nodes) and any(node.children for node in nodes)
        label = nodes[0].label
        if label.word in words("grouping") and label.word != "section":
            return True
        holding = [node for node in nodes if self.holds_entries(node)]
        if label.word in words("citing") or label.word in words("asking"):
            return len(holding) > 0.6 * len(nodes)
        return len(holding) >= 0.25 * len(nodes) or sum(
            n.end - n.start for n in holding
        ) > 0.6 * sum(n.end - n.start for n in nodes)

    def stands_alone(self, node: Node) -> bool:
        """Whether it is an article with a text and no sections, among articles that have some."""
        if node.label.word not in words("citing") or self.found.profile.key_pattern:
            return False
        lines = body_of(node, self.stream)
        return not self.holds_entries(node) and not all(is_heading(x, self.body) for x in lines[1:])

    def holds_entries(self, node: Node) -> bool:
        """Whether what stands in a node has keys that need nothing from it."""
        label = node.label
        alone = len(node.mark.line.text) <= label.stop and is_heading(node.mark.line, self.body)
        headlike = self.is_headlike(node) or label.word in words("grouping")
        if headlike and any(not isinstance(b, Line) for b in self.stream[node.start : node.end]):
            return True
        for child in node.children:
            own = child.label
            if rank_of(own) is not None and len(child.run.marks) > 1:
                return True
            if own.is_identifier and not extends(own, label) and len(child.run.marks) > 2:
                return True
            if alone and extends(own, label):
                return True
            if not headlike:
                continue
            if extends(own, label) or own.is_identifier:
                return True
            if own.shape == "9" and len(child.run.marks) > len(node.children) + 2:
                return True  # they count on through several of these nodes
        if label.prefix and len(node.mark.line.text) <= label.stop and len(node.children) >= 5:
            first = node.children[0]  # “Exercise 4B”, and its answers from 1 on
            if label.word not in words("citing") and first.mark.at == node.mark.at + 1:
                brief = all(child.end - child.start < 6 for child in node.children)
                return first.label.shape == "9" and (brief or label.word not in words("asking"))
        if headlike and len(node.children) >= 3 and node.children[0].label.shape == "9":
            text = text_of(body_of(node, self.stream))
            bare = node.children[0].mark.at <= node.mark.at + 3
            return (
                bare and label.word not in words("citing") and not pattern("normative").search(text)
            )
        return False


def opening_of(line: Line) -> str:
    """A line's first letters and digits."""
    return "".join(filter(str.isalnum, line.text[:40].lower()))[:18]


def by_family(nodes: list[Node]) -> list[list[Node]]:
    """The nodes of each family. Cited keys are one family however each is set."""
    families: dict[object, list[Node]] = defaultdict(list)
    for node in nodes:
        cited = node.label.word in words("citing") or node.label.word in words("asking")
        families[node.label.form if cited else node.run.family].append(node)
    return list(families.values())


def body_of(node: Node, stream: list[Block]) -> list[Line]:
    """A node's lines without its own label."""
    _, rest = node.mark.line.cut(node.label.stop)
    blocks = [
        *stream[node.start : node.mark.at],
        *present(rest),
        *stream[node.mark.at + 1 : node.end],
    ]
    return [block for block in blocks if isinstance(block, Line)]
