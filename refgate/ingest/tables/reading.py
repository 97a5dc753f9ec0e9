"""Tables of one kind are read together, and get one verdict."""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import pairwise

from refgate.ingest.found import LIKELY, SURE, UNSURE, Found
from refgate.ingest.layout.blocks import Block, Line
from refgate.ingest.series.verdicts import YEAR
from refgate.ingest.tables.header import Sheet, is_known
from refgate.ingest.tables.keys import Evidence, Keyed
from refgate.ingest.tables.kinds import kinds_of
from refgate.ingest.tables.plan import Plan, plan_of
from refgate.ingest.tables.records import Record
from refgate.ingest.tables.roles import Roles, column_named, overridden, roles_of
from refgate.ingest.words import mentions
from refgate.ir.draft import Kind

UNEXPLAINED = "No column is clearly a key beside a value."
GRID = "Keys count upward, each beside an answer."
PARAGRAPH = 80  # characters
FEW, MANY = 3, 8  # records


@dataclass(slots=True, eq=False)
class Reading:
    """The records of tables that are set alike, with the verdict on them."""

    sheets: list[Sheet]
    plan: Plan
    records: list[Record]
    names: dict[int, list[str]]  # the headers of the columns of one group
    labels: list[Line] = field(default_factory=list)
    headings: list[Line] = field(default_factory=list)
    strays: list[Line] = field(default_factory=list)
    roles: Roles = field(default_factory=lambda: Roles(Kind.CODES))
    strength: float = 0
    why: str = ""

    @property
    def is_certain(self) -> bool:
        """Whether it is a reference wherever it stands. A mere grid may be a step in a solution."""
        return self.strength == SURE and self.why != GRID


def readings_of(blocks: list[Block], found: Found, answer_context: bool) -> list[Reading]:
    """A reading for each kind of table that has keys."""
    readings: list[Reading] = []
    kinds, turned = kinds_of(blocks)
    for sheets, adjoining in kinds:
        if (plan := plan_of(sheets)) and (reading := read(sheets, adjoining, plan)):
            readings.append(reading)
            if chosen := chosen_key(reading, found):
                readings[-1] = (
                    read(sheets, adjoining, plan_of(sheets, chosen - 1) or plan) or reading
                )
    for group in turned.values():
        records = [record for _, each in group for record in each]
        plan = Plan([0], Evidence(Keyed.LABELS, len(records), 1, 1, 1), headed=False)
        names = dict(enumerate(group[0][0].names))
        readings.append(Reading([sheet for sheet, _ in group], plan, records, names))
    for reading in readings:
        judge(reading, found, answer_context)
    return [reading for reading in readings if reading.why]


def read(sheets: list[Sheet], adjoining: set[Sheet], plan: Plan) -> Reading | None:
    """The records in reading order: sheet by sheet, and down or across as the keys count."""
    dealers = plan.dealers(sheets)
    records: list[Record] = []
    for sheet in sheets:
        groups = []
        for dealer in dealers:
            done = len(dealer.records)
            if sheet not in adjoining:
                dealer.section = []
            dealer.deal(sheet, sheet in adjoining)
            groups.append(dealer.records[done:])
            shared = [
                n
                for n in sheet.names[dealer.key][:-1]
                if all(n in sheet.names[c] for c in dealer.columns)
            ]
            for record in groups[-1]:
                record.above = shared + record.above
        made = [record for group in groups for record in group]
        if len(dealers) > 1 and plan.evidence.exact < 0.5:
            made.sort(
                key=lambda record: (
                    round(record.own[0].y0 / record.own[0].style.size),
                    record.own[0].x0,
                )
            )
        records += made
    for dealer in dealers[1:]:  # number every group's columns like the first one's
        for record in dealer.records:
            shift = dealer.key - dealers[0].key
            record.cells = {n - shift: lines for n, lines in record.cells.items()}
    names = {n: own_names(sheets[0], n, dealers[0].columns) for n in dealers[0].columns}
    reading = Reading(sheets, plan, records, names)
    for dealer in dealers:
        reading.labels += dealer.labels
        reading.headings += dealer.headings
        reading.strays += dealer.strays
    return reading if records else None


def own_names(sheet: Sheet, column: int, group: range) -> list[str]:
    """A column's headers, without those that stand over its whole group."""
    names = sheet.names[column]
    own = [n for n in names[:-1] if not all(n in sheet.names[c] for c in group)]
    return [name for name in own + names[-1:] if name]


def name_for(reading: Reading) -> str:
    """What the series is called, which does not depend on the roles of its columns."""
    leaves = [names[-1] for names in reading.names.values() if any(names[-1:])]
    if any(mentions(leaf, "answer_labels") for leaf in leaves[1:]) or (
        len(reading.plan.keys) > 1 and not leaves
    ):
        return "answers"
    key = reading.names.get(reading.plan.keys[0])
    named = key and len(key[-1]) > 1 and reading.plan.headed
    return (key[-1] if key and named else " | ".join(leaves[:2]))[:60].lower() or "table"


def chosen_key(reading: Reading, found: Found) -> int | None:
    """The key column that the profile gives, counted from 1."""
    rule = found.profile.rule_for(name_for(reading))
    column = column_named(rule.key_column, reading.names)
    return None if column is None else column + 1


def judge(reading: Reading, found: Found, answer_context: bool) -> None:
    """Give the reading its roles and its strength."""
    plan, records, key = reading.plan, reading.records, reading.plan.keys[0]
    texts: dict[int, list[str]] = defaultdict(list)
    for record in records:
        for column, lines in sorted(record.cells.items()):
            if (
                lines
                and column in reading.names
                and (column != key or plan.evidence.keyed is Keyed.RUN_IN)
            ):
                texts[column].append(
                    lines[0].text if len(lines) == 1 else " ".join(x.text for x in lines)
                )
    if not texts:
        return
    run_in = key if plan.evidence.keyed is Keyed.RUN_IN else None
    asked = answer_context or mentions(" ".join(reading.names[key]), "asking")
    roles = roles_of(dict(sorted(texts.items())), reading.names, run_in, asked)
    reading.roles = overridden(roles, found.profile.rule_for(name_for(reading)), reading.names)
    assert roles.value is not None or roles.title is not None or roles.explanation is not None
    values = texts.get(roles.value if roles.value is not None else -1, [""])
    reading.strength, reading.why = weigh(reading, values, answer_context)
    if wanted := found.profile.key_pattern:
        matching = sum(bool(re.fullmatch(wanted, record.key.text)) for record in records)
        if reading.why:
            reading.strength = SURE * (2 * matching > len(records))
            reading.why = "The profile's key pattern decides."


def weigh(reading: Reading, values: list[str], answer_context: bool) -> tuple[float, str]:
    """How sure it is that the table is a reference, and why. No reason: it is running text."""
    plan, roles, count = reading.plan, reading.roles, len(reading.records)
    evidence, table = plan.evidence, reading.sheets[0].table
    leaves = [names[-1] for names in reading.names.values() if any(names[-1:])]
    brief = sum(len(text) <= 12 for text in values) >= 0.8 * len(values)
    wordy = sum(bool(re.search(r"[^\W\d]{3}|[가-힣]", text)) for text in values) >= 0.6 * len(
        values
    )
    ordered = evidence.keyed is not Keyed.WORDS and evidence.rising >= 0.7
    counting = evidence.exact >= 0.7 or len(plan.keys) > 1
    filled = len(values) >= 0.8 * count
    if roles.kind is Kind.ANSWERS and roles.named and (ordered or plan.headed) and count >= 2:
        return SURE, "A header names the answers."
    if counting and brief and filled and count >= 5 and (table.ruled or len(plan.keys) > 1):
        if (roles.kind is Kind.ANSWERS and (count >= MANY or answer_context)) or (
            answer_context and (not leaves or len(leaves) == 2)
        ):
            roles.kind = Kind.ANSWERS
            return (SURE if answer_context else LIKELY), GRID
    numbered = evidence.keyed is Keyed.LABELS and not evidence.identifiers and evidence.exact > 0.4
    if (
        numbered
        and not (table.ruled or plan.headed)
        and sum(map(len, values)) > PARAGRAPH * len(values)
    ):
        return 0, ""  # paragraphs with their numbers in the margin
    if evidence.closed and sum(bool(YEAR.search(text)) for text in values) >= 0.7 * len(values):
        return 0, ""  # a bibliography
    if (
        not table.ruled
        and not any(map(is_known, leaves))
        and not (leaves and len(table.columns) > 2)
    ):
        listed = evidence.closed or evidence.keyed in (Keyed.RUN_IN, Keyed.PARTS)
        if (
            listed
            or not filled
            or (len(table.columns) == 2 and (evidence.exact > 0.5 or not ordered))
        ):
            return 0, ""
    if evidence.keyed is Keyed.RUN_IN and not (evidence.identifiers and len(table.columns) > 1):
        if (
            count > 2 * sum(len(sheet.body) for sheet in reading.sheets) / len(table.columns)
            or not table.ruled
            or evidence.count < count
        ):
            return 0, ""
    if sum(mentions(leaf, "history_headers") for leaf in leaves) >= 1 + (len(leaves) > 4) and not (
        plan.headed and roles.named
    ):
        return 0, "It lists dates, versions or pages."
    least = 2 if evidence.keyed is not Keyed.WORDS or evidence.identifiers else FEW + 1
    if plan.headed and roles.named and count >= least:
        return SURE, "Headers name the key and the value."
    if is_contents(reading):
        return 0, "Its rows lead to page numbers."
    first = plan.leads or evidence.keyed is Keyed.RUN_IN
    symbols = evidence.identifiers and roles.named and count >= MANY
    coded = plan.headed or (first and (evidence.keyed is not Keyed.WORDS or symbols))
    if coded and (ordered or evidence.identifiers) and count >= FEW and (wordy or roles.named):
        if roles.kind is Kind.PROVISIONS:
            return SURE, "Its keys count upward beside what shall or must be done."
        if evidence.identifiers and ordered and table.ruled:
            return LIKELY, "Its keys are identifiers of one shape, in order."
        if plan.headed or (roles.named and (evidence.identifiers or count > FEW + 1)):
            return LIKELY, "Its keys are codes, and a header names a column."
        if count >= MANY and (
            evidence.identifiers or evidence.exact < 0.95 or roles.explanation is not None
        ):
            return LIKELY, "A column of codes stands beside a column of text."
    if first and count >= FEW and roles.named and any(mentions(x, "rate_headers") for x in leaves):
        return UNSURE, "It has a column of fees, but no column of codes."
    if (
        count >= MANY
        and (first or plan.headed)
        and (ordered or plan.headed or evidence.identifiers or roles.named)
        and filled
    ):
        if wordy or plan.headed or roles.named or (counting and answer_context and not leaves):
            return (
                UNSURE,
                "One column could hold keys, but nothing shows that the table is a reference.",
            )
    return 0, UNEXPLAINED if ordered and count >= FEW else ""


def is_contents(reading: Reading) -> bool:
    """Whether the last column holds numbers that never fall, and no header says what they are."""
    last = max(reading.names)
    cells = [r.own if last == reading.plan.keys[0] else r.cells.get(last) for r in reading.records]
    numbers = [
        int(lines[-1].text)
        for lines in cells
        if lines and lines[-1].text.isdecimal() and len(lines[-1].text) < 5
    ]
    rising = sum(a <= b for a, b in pairwise(numbers)) >= 0.9 * (len(numbers) - 1)
    named = any(
        is_known(name) and not mentions(name, "history_headers") for name in reading.names[last]
    )
    return (
        len(numbers) >= 0.7 * len(cells)
        and len(set(numbers)) > 2
        and rising
        and not named
        and not reading.sheets[0].table.ruled
    )
