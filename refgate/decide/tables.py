"""A CSV or XLSX of many people's answers, long or wide."""

from __future__ import annotations

import csv
import datetime
import io
import re
import unicodedata
import zipfile
from collections import Counter
from itertools import islice

from refgate.decide.grading import Given, Input
from refgate.ir.errors import RefgateError

HEADERS = {
    "key": r"key|question|q|item|code|no\.?|number|question (no\.?|number)|문항|문제|문항 ?번호|번호",
    "answer": r"answer|response|value|amount|답|답안|응답|제출 ?답안?",
    "person": r"(student|candidate|learner)( id| name)?|name|person|id|이름|성명|학생|학번|수험 ?번호",
    "context": r"exam|test|form|paper|document|시험|유형|과목",
}
KEYLIKE = re.compile(
    r"(?:q(?:uestion)?|문항|문제)? ?\.?\d{1,4}[.번]?(?: ?\(?[a-z]{1,4}\)?){0,2}|[a-z]{1,4}-?\d[\w.-]*"
)
SUMMARY = re.compile(r"(?i)(?:(?:grand |sub)?total|average|합계|소계|총점|평균):?")
MOST_ROWS, MOST_COLUMNS, MOST_UNPACKED_MB = 100_000, 2_000, 300
TITLE_ROWS = 20

Cell = tuple[str, str | None]  # its text, and why that may not be what was typed


def read_table(name: str, data: bytes) -> Input:
    """The answers below the first row that is a header. The rows above say what they are for."""
    rows = (
        xlsx_rows(name, data)
        if data.startswith(b"PK")
        else csv_rows(name, data.decode("utf-8-sig"))
    )
    if len(rows) > MOST_ROWS:
        raise RefgateError(f"{name} is over the limit on rows, {MOST_ROWS:,}.")
    for at, row in enumerate(rows[:TITLE_ROWS]):
        names = [
            " ".join(unicodedata.normalize("NFKC", text).casefold().replace("_", " ").split())
            for text, _ in row
        ]
        roles = {
            role: [n for n, text in enumerate(names) if re.fullmatch(form, text)]
            for role, form in HEADERS.items()
        }
        keys = [n for n, text in enumerate(names) if KEYLIKE.fullmatch(text)]
        long = bool(roles["key"] and roles["answer"])
        if long and (len(roles["answer"]) > 1 or len(roles["key"]) > 1):
            raise RefgateError(
                f"{name} has several columns that could hold the keys or the answers."
            )
        if long or len(keys) > 1 or (keys and roles["person"]):
            context = [text for above in rows[:at] for text, _ in above if text]
            return gathered(
                Input(kind="table", name=name, context=context, answers=[]),
                rows,
                at,
                roles,
                [] if long else keys,
            )
    raise RefgateError(
        f"{name} has no header. Name the columns Question and Answer, or Name, 1, 2 and so on."
    )


def gathered(
    given: Input, rows: list[list[Cell]], at: int, roles: dict[str, list[int]], keys: list[int]
) -> Input:
    """The answers of a long table, or with `keys` those in these columns of a wide one."""
    header = rows[at]
    people = (
        roles["person"]
        or [n for n in range(keys[0] if keys else 0) if n not in roles["context"]][:1]
    )
    forms, seen = set(), Counter[str]()
    for number, short in enumerate(rows[at + 1 :], at + 2):
        if not any(text for text, _ in short) or short == header:
            continue
        row = short + [("", None)] * (len(header) - len(short))
        spilt = (
            "The row has more cells than the header."
            if any(text for text, _ in row[len(header) :])
            else None
        )
        if SUMMARY.fullmatch(next(text for text, _ in row if text)):
            continue
        person = unicodedata.normalize("NFC", " ".join(row[n][0] for n in people).strip()) or None
        seen[person or ""] += 1
        if keys and (not person or seen[person] > 1):
            person = f"{person or ''} (row {number})".strip()
        forms.add(tuple(f"{header[n][0]} {row[n][0]}" for n in roles["context"]))
        pairs = [(header[n], row[n], n) for n in keys] or [
            (row[roles["key"][0]], row[n], n) for n in roles["answer"]
        ]
        for (key, key_doubt), (text, doubt), n in pairs:
            place = f"row {number}, column {n + 1}"
            given.answers.append(
                Given(
                    key=key,
                    text=text,
                    person=person,
                    place=place,
                    doubt=doubt or key_doubt or spilt,
                )
            )
    if len(forms) > 1:
        raise RefgateError(
            f"{given.name} mixes several exams or forms. Give each in a file of its own."
        )
    given.context += [text for form in forms for text in form]
    return given


def csv_rows(name: str, text: str) -> list[list[Cell]]:
    """The rows, parted by whichever of comma, semicolon and tab the header uses."""
    head = re.sub(r'"[^"]*"', "", text[:20_000]).splitlines()[:TITLE_ROWS]
    delimiter = max(
        ",;\t",
        key=lambda mark: (
            sum(mark in line for line in head),
            sum(line.count(mark) for line in head),
        ),
    )
    try:
        reader = csv.reader(
            io.StringIO(text, newline=""), delimiter=delimiter, strict=True, skipinitialspace=True
        )
        return [[(cell.strip(), None) for cell in row] for row in islice(reader, MOST_ROWS + 1)]
    except csv.Error as error:
        raise RefgateError(f"{name} is not valid CSV: {error}.") from error


def xlsx_rows(name: str, data: bytes) -> list[list[Cell]]:
    """The rows of the one sheet that has any."""
    import openpyxl  # noqa: PLC0415 - slow to load

    try:
        if (
            sum(each.file_size for each in zipfile.ZipFile(io.BytesIO(data)).infolist())
            > MOST_UNPACKED_MB * 2**20
        ):
            raise RefgateError(f"{name} is over the limit on unpacked size, {MOST_UNPACKED_MB} MB.")
        sheets = []
        for sheet in openpyxl.load_workbook(io.BytesIO(data), read_only=True).worksheets:
            sheet.reset_dimensions()
            rows = [
                [cell_of(c.value, c.number_format) for c in row[:MOST_COLUMNS]]
                for row in islice(sheet.iter_rows(), MOST_ROWS + 1)
            ]
            sheets += [rows] * any(text for row in rows for text, _ in row)
    except (zipfile.BadZipFile, KeyError, ValueError, OSError, SyntaxError) as error:
        raise RefgateError(f"{name} is not an XLSX file that can be read.") from error
    if len(sheets) > 1:
        raise RefgateError(
            f"{name} has {len(sheets)} sheets with content. Save the one to grade by itself."
        )
    return sheets[0] if sheets else []


def cell_of(value: object, style: str | None) -> Cell:
    """A cell as it was typed, as far as that can be told."""
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return str(value).removesuffix(
            " 00:00:00"
        ), "The spreadsheet has turned this cell into a date."
    if isinstance(value, int | float) and not isinstance(value, bool):
        return (f"{value * 100:.15g}%" if "%" in (style or "") else f"{value:.15g}"), None
    text = "" if value is None else str(value).strip()
    return text, "The cell holds a formula." if text.startswith("=") else None
