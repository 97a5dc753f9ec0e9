from tests.pages import Sheet
from tests.results import codes, entry, run, values

LETTERS = dict(zip(map(str, range(1, 13)), "BDACCABDDBCA", strict=True))
DIGITS = dict(zip(map(str, range(1, 13)), "341122434213", strict=True))


def titled():
    return Sheet().text(72, 70, "Answer Key", 16, bold=True)


def down(answers):
    return [[n, answers[str(n)], n + 6, answers[str(n + 6)]] for n in range(1, 7)]


def test_ruled_pairs_are_read_down():
    assert (
        values(titled().table(72, 100, [60] * 4, [["No.", "Answer"] * 2, *down(LETTERS)]))
        == LETTERS
    )


def test_bare_pairs_without_a_header_are_read_down():
    assert (
        values(titled().table(72, 100, [30, 80] * 2, down(LETTERS), ruled=False, header=False))
        == LETTERS
    )


def test_digit_answers_are_read_across():
    rows = [
        [cell for n in range(start, start + 3) for cell in (n, DIGITS[str(n)])]
        for start in (1, 4, 7, 10)
    ]
    assert values(titled().table(72, 100, [40] * 6, rows, header=False)) == DIGITS


def test_shaded_rows_need_no_rules():
    sheet = titled()
    for n in range(0, 7, 2):
        sheet.fill(72, 100 + 19 * n, 312, 119 + 19 * n)
    assert (
        values(sheet.table(72, 100, [60] * 4, [["No.", "Answer"] * 2, *down(LETTERS)], ruled=False))
        == LETTERS
    )


def test_keys_along_a_row_have_their_answers_below():
    keys, answers = list(DIGITS), list(DIGITS.values())
    rows = [
        ["Question", *keys[:6]],
        ["Answer", *answers[:6]],
        ["Question", *keys[6:]],
        ["Answer", *answers[6:]],
    ]
    assert values(titled().table(72, 100, [70] + [30] * 6, rows)) == DIGITS


def test_dot_leaders_are_no_part_of_key_or_answer():
    sheet = titled()
    for n, (key, answer) in enumerate(DIGITS.items()):
        sheet.text(72 + 140 * (n // 6), 110 + 20 * (n % 6), f"{key} . . . . . . {answer}")
    assert values(sheet) == DIGITS


def test_pairs_run_along_a_line():
    lines = [
        "  ".join(f"{n}. {LETTERS[str(n)]}" for n in range(start, start + 6)) for start in (1, 7)
    ]
    assert values(titled().lines(72, 100, lines)) == LETTERS


def test_a_merged_header_is_the_scope():
    rows = [["No.", "Answer"] * 2, *([n, "ABCD"[n % 4], n, "DCAB"[n % 4]] for n in range(1, 6))]
    sheet = (
        titled()
        .table(72, 100, [120, 120], [["Paper One", "Paper Two"]])
        .table(72, 119, [60] * 4, rows)
    )
    found = {(e.scope[-1], e.key.text): e.value.text for e in run(sheet).approved}
    assert (len(found), found["Paper One", "1"], found["Paper Two", "1"]) == (10, "B", "C")


def test_turned_headers_name_their_columns():
    sheet = titled().table(
        72, 100, [40] * 3, [["\n\n\n\n"] * 3, *([n, 2, LETTERS[str(n)]] for n in range(1, 7))]
    )
    for n, name in enumerate(["Question", "Points", "Answer"]):
        sheet.text(96 + 40 * n, 152, name, turn=90)
    third = entry(run(sheet), "3")
    assert (third.value.text, third.fields["Points"].text) == ("A", "2")


def test_a_grid_that_contradicts_a_solution_sends_only_that_entry_to_review():
    from samples.make import answer_key  # noqa: PLC0415

    result = run(answer_key())
    assert "7" not in values(result) and len(result.approved) == 7
    assert codes(result) == {"value_conflict"}
    assert [option.label for option in result.review[0].options] == ["D", "B"]
    assert len(entry(result, "1").key.regions) == 2


def test_an_answer_for_each_form_is_one_entry_for_each():
    rows = [
        ["Question", "Form A", "Form B"],
        *([n, "ABCD"[n % 4], "DCAB"[n % 4]] for n in range(1, 7)),
    ]
    found = {
        (e.scope[-1], e.key.text): e.value.text
        for e in run(titled().table(72, 100, [70] * 3, rows)).approved
    }
    assert (len(found), found["Form A", "1"], found["Form B", "1"]) == (12, "B", "C")


def test_a_box_to_tick_may_stand_before_a_key():
    assert (
        values(titled().lines(72, 100, [f"[ ] {key}. {answer}" for key, answer in LETTERS.items()]))
        == LETTERS
    )


def test_a_caption_over_columns_without_names_is_their_scope():
    sheet = (
        titled()
        .table(72, 100, [160], [["Form K"]])
        .table(72, 119, [40] * 4, down(LETTERS), header=False)
    )
    result = run(sheet)
    assert (values(result), entry(result, "7").scope[-1]) == (LETTERS, "Form K")
