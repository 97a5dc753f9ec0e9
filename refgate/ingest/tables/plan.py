"""Which columns of a table hold keys, and whether the table is a reference at all."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass

from refgate.ingest.labels import Step, step
from refgate.ingest.layout.blocks import Cell, Line
from refgate.ingest.tables.header import Sheet, squeezed
from refgate.ingest.tables.keys import Evidence, Keyed, evidence_of, key_in
from refgate.ingest.tables.records import Dealer
from refgate.ingest.words import mentions, pattern

CLOSE_SECOND = 0.3  # of a key column's score


@dataclass(slots=True)
class Plan:
    """The key columns of a table: one, or several in a grid."""

    keys: list[int]
    evidence: Evidence
    headed: bool  # a header says that the column holds keys
    rival: int | None = None  # a column that would serve nearly as well
    leads: bool = True  # before it stand at most the keys of groups

    def dealers(self, sheets: list[Sheet]) -> list[Dealer]:
        """One for each key column, with the columns that go with it."""
        width = len(sheets[0].names)
        edges = [0, *(key - self.keys[0] for key in self.keys[1:]), width]
        if len(self.keys) > 1 and edges[-2] + edges[1] < width:
            edges = [0, *self.keys[1:], width]
        lines = [line for sheet in sheets for line in sheet.column(self.keys[0])]
        run_in = self.evidence.keyed is Keyed.RUN_IN
        shapes = Counter(key.shape for x in lines if run_in and (key := key_in(x, run_in=True)))
        shape = max(shapes, key=shapes.__getitem__, default="")
        return [
            Dealer(key, range(edges[n], edges[n + 1]), self.evidence.keyed, shape)
            for n, key in enumerate(self.keys)
        ]


def cells_in(sheets: list[Sheet], column: int) -> list[list[Line]]:
    """The lines of each filled cell of one column."""
    cells: list[Cell] = [cell for sheet in sheets for cell in sheet.body]
    return [cell.lines for cell in cells if cell.first == cell.last == column and cell.lines]


def names_keys(header: str) -> bool:
    """Whether a header says that its column holds keys. “Number of seats” counts things."""
    return mentions(header, "key_headers") and not pattern("counting_headers").search(header)


def plan_of(sheets: list[Sheet], chosen: int | None = None) -> Plan | None:
    """The best key column, and those that repeat it across the table."""
    leaves = sheets[0].leaves
    found = {n: e for n in range(len(leaves)) if (e := evidence_of(cells_in(sheets, n)))}
    if len(found) < 2 and not any(e.keyed is Keyed.RUN_IN for e in found.values()):
        return None
    if chosen in found and chosen is not None:
        return Plan([chosen], found[chosen], headed=True)
    rows = max(
        (
            e.count
            for n, e in found.items()
            if e.share > 0.6
            and e.keyed is not Keyed.WORDS
            and (names_keys(leaves[n]) or (n == 1 and e.rising > 0.9))
        ),
        default=0,
    )

    def score(column: int) -> float:
        evidence, name = found[column], leaves[column]
        if evidence.share < 0.6 or mentions(name, "points_headers"):
            return 0
        named = names_keys(name) and not mentions(name, "name_headers")
        if not named and any(mentions(name, f"{r}_headers") for r in ("answer", "rate", "history")):
            return 0
        order = evidence.rising + 0.5 * evidence.exact if evidence.count > 1 else 0
        sparse = evidence.count < 0.5 * rows and evidence.keyed is not Keyed.PARTS
        place = {0: 1.0, 1: 0.3}.get(column - min(found), 0)
        return 0.1 + 1.2 * named + order + place + 0.3 * evidence.identifiers - 1.5 * sparse

    ranked = sorted(found, key=lambda column: -score(column))
    best = ranked[0]
    if not score(best):  # what a fee is for may be its only key
        priced = any(mentions(name, "rate_headers") for name in leaves[1:])
        return Plan([0], found[0], headed=False) if priced and 0 in found else None
    keys = repeats(best, found, sheets)
    plan = Plan(keys, found[best], names_keys(leaves[best]))
    plan.leads = all(
        n in found and found[n].keyed is Keyed.LABELS and 2 * found[n].count < found[best].count
        for n in range(keys[0])
    )
    if len(keys) == 1 and len(ranked) > 1 and score(best) - score(ranked[1]) < CLOSE_SECOND:
        plan.rival = ranked[1]
    return plan


def repeats(best: int, found: dict[int, Evidence], sheets: list[Sheet]) -> list[int]:
    """The key columns of a grid: under the same header, or counting on from one another."""
    leaves = [squeezed(name) for name in sheets[0].leaves]
    if leaves[best]:
        twins = [n for n in found if leaves[n] == leaves[best]]
        run_in = found[best].keyed is Keyed.RUN_IN  # else a neighbour shares one wide header cell
        return (
            [n for n in twins if run_in or n - 1 not in twins]
            if best - 1 not in twins or run_in
            else [best]
        )
    run_in = found[best].keyed is Keyed.RUN_IN
    by_sheet = [
        {
            n: [(x, key.ordinal) for x in sheet.column(n) if (key := key_in(x, run_in))]
            for n in found
        }
        for sheet in sheets
    ]
    ordinals = {n: [ordinal for each in by_sheet for _, ordinal in each[n]] for n in found}
    keys = [
        min(
            n
            for n in found
            if found[n].keyed is found[best].keyed and found[n].rising >= found[best].rising - 0.2
        )
    ]
    for n in (n for n in found if n > keys[0] and ordinals[n] and ordinals[keys[0]]):
        before, own = ordinals[keys[-1]], ordinals[n]
        if n == keys[-1] + 1 and not run_in:
            continue
        steps = [
            step(a, b) is Step.NEXT
            for each in by_sheet
            for left, a in each[keys[-1]]
            for right, b in each[n]
            if abs(left.baseline - right.baseline) < left.style.size / 2
        ] or [False]
        counting = found[n].exact >= 0.8 or len(own) == 1
        down = counting and (step(before[-1], own[0]) is Step.NEXT or len(own) >= 5)
        if sum(steps) >= 0.8 * len(steps) or (down and found[keys[0]].exact >= 0.8):
            keys.append(n)
    return keys if len(keys) > 1 else [best]
