"""Answers in rows and columns of running text, mark schemes, and what only looks like a key."""

from tests.pages import Sheet
from tests.results import codes, entry, run, values


def test_a_dash_between_number_and_choice():
    sheet = Sheet().text(72, 60, "Answer key", 14, bold=True)
    for n in range(15):
        sheet.text(72 + 90 * (n % 5), 100 + 24 * (n // 5), f"{n + 1} - {'ABCDE'[n % 4]}")
    assert values(sheet) == {str(n + 1): "ABCDE"[n % 4] for n in range(15)}


def test_a_list_in_columns_starts_anew_under_each_heading():
    sheet = Sheet().text(72, 60, "Answers", 14, bold=True)
    for part in range(2):
        y = 100 + 90 * part
        sheet.text(72, y, f"Exercise 4.{part + 1}")
        for n in range(9):
            sheet.text(84 + 160 * (n // 3), y + 14 + 14 * (n % 3), f"{n + 1}) {17 * n + part} cm")
    found = {(e.scope[-1], e.key.text): e.value.text for e in run(sheet).approved}
    assert len(found) == 18 and found["Exercise 4.2", "7"] == "103 cm"


def test_points_in_the_margin_are_a_field_and_a_is_a_part():
    sheet = Sheet().text(72, 60, "Mark scheme", 14, bold=True)
    for n in range(4):
        y = 100 + 70 * n
        sheet.text(72, y, str(n + 1), bold=True)
        for m, letter in enumerate("ab"):
            sheet.text(92, y + 24 * m, f"({letter})").text(116, y + 24 * m, f"Tide {n}{m};")
            sheet.text(480, y + 24 * m, f"[{m + 1}]")
    part = entry(run(sheet), "3(b)")
    assert (part.value.text, part.fields["marks"].text) == ("Tide 21;", "[2]")


def test_a_table_inside_a_solution_is_no_answer_grid():
    sheet = Sheet().text(72, 60, "Solutions", 14, bold=True)
    sheet.lines(72, 90, ["1. The squares end in these digits.", "Answer: B"])
    sheet.table(100, 115, [70, 70], [["n", "last digit"], *([n, n * n % 10] for n in range(1, 9))])
    for n in range(2, 6):
        sheet.lines(72, 250 + 40 * n, [f"{n}. Count the buoys on the chart.", "Answer: C"])
    assert values(sheet) == dict(zip("12345", "BCCCC", strict=True))


def test_a_question_paper_with_its_choices_in_line_gives_no_answers():
    sheet = Sheet().text(72, 60, "Each correct answer earns 5 points", 12, bold=True)
    for n in range(1, 9):
        sheet.lines(72, 60 + 44 * n, [f"{n}. The sum of 2 and {n} is", "(A) 1 (B) 3 (C) 5 (D) 9"])
    assert not run(sheet).approved


def test_a_row_of_quick_answers_merges_with_the_solutions_below():
    sheet = Sheet().text(72, 60, "정답 및 해설", 14, bold=True)
    sheet.lines(72, 90, ["01. ② 02. ⑤ 03. ① 04. ③", "05. ④"])
    for n, choice in enumerate("②⑤①③④"):
        sheet.text(72, 140 + 60 * n, f"{n + 1}. 세부 내용 파악", bold=True)
        sheet.lines(72, 154 + 60 * n, ["해설: 밀물은 달이 끌어당겨 생긴다.", f"정답 {choice}"])
    result = run(sheet)
    assert values(result) == dict(zip("12345", "②⑤①③④", strict=True)) and not result.review


def test_a_series_that_is_mostly_misread_gets_one_question_and_no_approval():
    rows = [["Code", "Description"], *([f"E{n // 2}", f"Fault {n}"] for n in range(2, 10))]
    sheet = Sheet().table(72, 100, [70, 200], [*rows, ["E8", "Sound by luck"]])
    result = run(sheet)
    assert (result.approved, len(result.review), codes(result)) == ([], 1, {"unclear_series"})
    settled = run(sheet, profile={"series": [{"match": "code", "accept": True}]})
    assert values(settled) == {"E8": "Sound by luck"} and codes(settled) == {"duplicate_key"}


def test_a_thumbnail_of_the_key_is_set_aside():
    rows = [["Question", "Answer"], *([n, "ABCD"[n % 4]] for n in range(1, 13))]
    sheet = Sheet().table(72, 100, [70, 70], rows).table(400, 100, [14, 14], rows, 2)
    result = run(sheet)
    assert len(result.approved) == 12 and not result.review


def test_the_items_of_an_exercise_stand_in_columns_with_bare_numbers():
    sheet = Sheet().text(72, 60, "Answer key", 14, bold=True)
    for exercise in range(3):
        y = 100 + 60 * exercise
        sheet.text(72, y, str(exercise + 1), 12, bold=True)
        for n, word in enumerate(["to sail", "to moor", "are cast", "rowing"]):
            x = 92 + 110 * (n // 2) + 20 * exercise * (n // 2)
            sheet.text(x, y + 14 * (n % 2), str(n + 1), bold=True).text(
                x + 10, y + 14 * (n % 2), word
            )
    found = values(sheet)
    assert (found["2(2)"], found["3(3)"]) == ("to moor", "are cast")
