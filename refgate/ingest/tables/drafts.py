"""The records of a table become drafts."""

from __future__ import annotations

from dataclasses import replace
from string import ascii_lowercase

from refgate.ingest.found import UNSURE, Found, box_of, draft_id
from refgate.ingest.labels import Step, step
from refgate.ingest.layout.blocks import Line, Table
from refgate.ingest.tables.keys import Keyed
from refgate.ingest.tables.reading import UNEXPLAINED, Reading, name_for
from refgate.ingest.tables.records import Record
from refgate.ingest.words import is_named
from refgate.ir.draft import Draft, Kind, Series, Span
from refgate.ir.finding import Code, Finding, Level, Option, Tool
from refgate.ir.page import Why
from refgate.ir.profile import SeriesRule


def add_series(reading: Reading, found: Found) -> Series:
    """Record the verdict on a reading."""
    keys = [box_of(record.own[0]) for record in reading.records]
    wanted = name_for(reading)
    for series in found.series:  # tables that differ only in their further columns
        if (series.inferred, series.kind, series.strength) == (
            wanted,
            reading.roles.kind,
            reading.strength,
        ) and any(reading.sheets[0].leaves):
            series.keys += keys
            return series
    name = found.name(wanted)
    series = found.add_series(name, reading.roles.kind, reading.strength, reading.why, keys)
    evidence = reading.plan.evidence
    series.explained = series.why != UNEXPLAINED
    series.counts = series.kind is not Kind.CODES or (
        evidence.exact >= 0.8 and (1 - evidence.exact) * evidence.count < 2.5
    )
    return series


def drafts_of(reading: Reading, series: Series, found: Found) -> dict[Table, list[Draft]]:
    """The drafts of each of the reading's tables. Their scopes still lack the headings above."""
    made: dict[Table, list[Draft]] = {sheet.table: [] for sheet in reading.sheets}
    found.set_aside(Why.TABLE_HEADER, [x for s in reading.sheets for c in s.head for x in c.lines])
    found.set_aside(Why.LABEL, reading.labels)
    found.set_aside(Why.HEADING, reading.headings)
    found.set_aside(Why.TABLE, reading.strays)
    drafts: list[Draft] = []
    groups: list[Record] = []
    records = reading.records
    for record, following in zip(records, [*records[1:], None], strict=True):
        groups = [group for group in groups if is_under(record, group)]
        if not record.cells.get(-1 if reading.roles.value is None else reading.roles.value):
            if following and is_under(following, record):  # a heading over the rows below
                groups.append(record)
                found.set_aside(Why.HEADING, lines_of(record))
                continue
            if (
                series.kind is Kind.ANSWERS
                and not any(record.cells.values())
                and is_padding(record, records)
            ):
                found.set_aside(Why.TABLE, record.own)
                continue
        draft = draft_of(record, reading, series, found)
        draft.scope = [*(heading_of(group, found) for group in groups), *record.above]
        goes_on = drafts and step(drafts[-1].ordinal, draft.ordinal) is not Step.NONE
        if drafts and drafts[-1].ordinal == draft.ordinal and drafts[-1].key.text == draft.key.text:
            goes_on = True
        if draft.ordinal and reading.plan.evidence.rising >= 0.7:
            fresh = not goes_on and (
                not drafts
                or draft.ordinal[0] in (0, 1)
                or not made[record.sheet.table]
                or draft.scope != drafts[-1].scope
            )
            draft.run = found.new_run() if fresh or not drafts[-1].run else drafts[-1].run
        if record.doubt:
            found.doubt(draft, None, record.doubt, lines_of(record))
        drafts.append(draft)
        made[record.sheet.table].append(draft)
    if reading.roles.forms:
        made = {table: by_form(each, reading, found) for table, each in made.items()}
        drafts = [draft for each in made.values() for draft in each]
    if drafts:
        ask(reading, series, drafts, found)
    return made


def by_form(drafts: list[Draft], reading: Reading, found: Found) -> list[Draft]:
    """An answer printed once for each form of a test is one entry for each."""
    names = [column_name(reading, column) for column in reading.roles.forms]
    entries = []
    for n, (column, name) in enumerate(zip(reading.roles.forms, names, strict=True)):
        runs = {run: found.new_run() for run in dict.fromkeys(draft.run for draft in drafts) if run}
        for draft in drafts:
            entry = replace(
                draft, id=draft.id + "+" * n, run=runs.get(draft.run, 0), key=replace(draft.key)
            )
            entry.value = draft.fields.get(name) if n else draft.value
            entry.fields = {each: span for each, span in draft.fields.items() if each not in names}
            entry.scope = [*draft.scope, reading.names[column][-1]]
            entries.append(entry)
    return entries


def is_padding(record: Record, records: list[Record]) -> bool:
    """Whether it is one of the numbered rows that a printed form has beyond the last answer."""
    rest = [r for r in records[records.index(record) :] if r.sheet is record.sheet]
    return len(rest) > 2 and not any(any(r.cells.values()) for r in rest)


def is_under(record: Record, group: Record) -> bool:
    """Whether a key begins with the whole of another."""
    own, other = record.key.text, group.key.text
    return (
        own.startswith(other)
        and len(own) > len(other)
        and not (own[len(other)].isdigit() and len(other) < 4)
    )


def lines_of(record: Record) -> list[Line]:
    """All of a record's lines."""
    return [*record.own, *(line for lines in record.cells.values() for line in lines)]


def heading_of(record: Record, found: Found) -> str:
    """A grouping row as a level of a scope."""
    span = found.joiner.span(next((lines for lines in record.cells.values() if lines), []))
    return f"{record.key.text} {span.text}" if span else record.key.text


def key_span(record: Record, found: Found) -> Span:
    """The key, mended where a word was wrapped in its cell."""
    span = found.joiner.span(record.own)
    assert span
    if len(record.own) == 1:
        span.text = record.key.text
    elif all(len(line.words) == 1 and not line.words[0].spaced for line in record.own[:-1]):
        span.text = span.text.replace(" ", "", len(record.own) - 1)
    return span


def column_name(reading: Reading, column: int) -> str:
    """A column's printed name."""
    name = " / ".join(reading.names.get(column, []))
    twice = sum(" / ".join(names) == name for names in reading.names.values()) > 1
    reserved = name in ("key", "title", "value", "explanation")
    return (
        f"{name} (column {column + 1})"
        if name and (twice or reserved)
        else name or f"column_{column + 1}"
    )


def draft_of(record: Record, reading: Reading, series: Series, found: Found) -> Draft:
    """One record's draft."""
    roles, key = reading.roles, key_span(record, found)
    lines = record.cells.get(-1 if roles.value is None else roles.value, [])
    if len(lines) > 1 and is_named(lines[0].text, "rule_labels"):
        found.set_aside(Why.LABEL, [lines.pop(0)])
    spans = {
        n: span for n, lines in sorted(record.cells.items()) if (span := found.joiner.span(lines))
    }
    draft = Draft(draft_id(key), series.name, key, record.key.ordinal, tabular=True)
    for role in ("value", "title", "explanation"):
        setattr(draft, role, spans.pop(getattr(roles, role), None))
    draft.fields = {column_name(reading, column): span for column, span in spans.items()}
    if reading.plan.keys[0] in spans and reading.plan.evidence.keyed is not Keyed.RUN_IN:
        found.doubt(draft, None, "Its key's cell holds other text as well.", lines_of(record))
    return draft


def ask(reading: Reading, series: Series, drafts: list[Draft], found: Found) -> None:
    """The questions about the table as a whole."""
    regions = [region for draft in drafts[:3] for region in draft.regions]
    ids = [draft.id for draft in drafts]

    def options(columns: list[int], role: str) -> list[Option]:
        rules = [
            SeriesRule(match=series.inferred, accept=True).model_copy(update={role: n + 1})
            for n in columns
        ]
        labels = [column_name(reading, n).replace("_", " ") for n in columns]
        labels.append("None: these are not entries")
        rules.append(SeriesRule(match=series.inferred, accept=False))
        return [
            Option(id=n, label=x, rule=r)
            for n, x, r in zip(ascii_lowercase, labels, rules, strict=False)
        ]

    if reading.roles.rivals:
        code, role, columns = Code.UNCLEAR_ROLES, "value", reading.roles.rivals
    elif series.strength <= UNSURE:
        found.ask_about(series, drafts)
        return
    elif reading.plan.rival is not None:
        code, role, columns = Code.RIVAL_READING, "key", [reading.plan.keys[0], reading.plan.rival]
    else:
        if reading.strays:
            found.doubts.append(unkeyed(reading.strays, series))
        return
    found.doubts.append(
        Finding(
            code=code,
            message=f"{len(columns)} columns could hold the {role}.",
            regions=regions,
            level=Level.SERIES,
            drafts=ids,
            question=f"Which column holds the {role}?",
            options=options(columns, f"{role}_column"),
        )
    )


def unkeyed(strays: list[Line], series: Series) -> Finding:
    """Rows of an accepted table that belong to no key."""
    return Finding(
        code=Code.UNCLAIMED_KEYS,
        message=f"Some rows of “{series.name}” have no key that could be read, such as “{strays[0].text}”.",
        regions=[box_of(line) for line in strays],
        level=Level.REGION,
        question="Do these rows hold entries?",
        mend_with=Tool.TABLE,
    )
