from samples.make import KOREAN, korean_key
from tests.pages import Sheet
from tests.results import codes, entry, run, values

WHY = "The pull of the moon raises the water."
ANSWERS = dict(zip("1234", "CABD", strict=True))


def solutions(lines_for):
    sheet = Sheet().text(72, 70, "Solutions", 16, bold=True)
    for n, (key, answer) in enumerate(ANSWERS.items()):
        sheet.text(72, 110 + 60 * n, f"{key}.").lines(90, 110 + 60 * n, lines_for(answer))
    return sheet


def test_value_first():
    result = run(solutions(lambda answer: [f"Answer: {answer}", WHY]))
    assert values(result) == ANSWERS
    assert entry(result, "2").explanation.text == WHY


def test_value_last():
    result = run(solutions(lambda answer: [WHY, f"Answer: {answer}"]))
    assert (values(result), entry(result, "4").explanation.text) == (ANSWERS, WHY)


def test_value_in_mid_sentence_is_not_a_wrong_choice():
    assert (
        values(
            solutions(
                lambda answer: [f"Choice {answer} is correct. {WHY}", "Choice E is incorrect."]
            )
        )
        == ANSWERS
    )


def test_korean_grid_is_merged_with_its_explanations():
    result = run(korean_key())
    assert [(e.value.text, e.title.text, e.explanation.text) for e in result.approved] == KOREAN


def test_numbering_restarts_under_a_heading():
    sheet = Sheet().text(72, 60, "Answers", 16, bold=True)
    for n, (heading, answers) in enumerate(
        {"Tides": ["4 m", "ebb", "noon"], "Lights": ["red", "two", "aft"]}.items()
    ):
        sheet.text(72, 100 + 90 * n, heading, 12, bold=True)
        sheet.lines(72, 120 + 90 * n, [f"{k}. {answer}" for k, answer in enumerate(answers, 1)])
    found = {(e.scope[-1], e.key.text): e.value.text for e in run(sheet).approved}
    assert (len(found), found["Tides", "2"], found["Lights", "2"]) == (6, "ebb", "two")


def test_key_at_foot_of_column_keeps_its_text():
    sheet = Sheet(612, 260).text(60, 40, "Solutions", 16, bold=True)
    body = [
        "The moon pulls on the water below it, and the",
        "earth turns under the bulge that it raises there.",
    ]
    for n in range(3):
        sheet.text(60, 70 + 50 * n, f"{n + 1}.").lines(76, 70 + 50 * n, ["Answer: A", *body])
    sheet.text(60, 220, "4.").lines(336, 70, ["Answer: D", *body])
    for n in range(2):
        sheet.text(320, 120 + 50 * n, f"{n + 5}.").lines(336, 120 + 50 * n, ["Answer: B", *body])
    fourth = entry(run(sheet), "4")
    assert (fourth.value.text, fourth.explanation.text) == ("D", " ".join(body))


def test_key_centred_beside_its_block_owns_the_lines_above():
    sheet = Sheet().text(72, 60, "Answers", 16, bold=True)
    for n in range(4):
        y = 100 + 44 * n
        sheet.text(72, y + 6, f"{n + 1}.").lines(
            92, y, [f"x + y = {n + 10}", f"x − y = {n + 20}"], pitch=12
        )
    third = entry(run(sheet), "3")
    assert (third.value.text, third.value.lossy) == ("x + y = 12 x − y = 22", True)


def test_a_list_inside_an_explanation_is_no_entry():
    sheet = Sheet().text(72, 70, "Solutions", 16, bold=True)
    for n, (key, answer) in enumerate(ANSWERS.items()):
        sheet.text(72, 110 + 70 * n, f"{key}.", bold=True).lines(
            90, 110 + 70 * n, [f"Answer: {answer}", "1. Add.", "2. Halve."]
        )
    result = run(sheet)
    assert (values(result), entry(result, "1").explanation.text) == (ANSWERS, "1. Add. 2. Halve.")


def test_questions_without_answers_are_not_approved():
    sheet = Sheet()
    for n in range(6):
        sheet.lines(
            72,
            80 + 90 * n,
            [f"{n + 1}. Which light shows to port?", "A. red", "B. green", "C. white", "D. none"],
        )
    result = run(sheet)
    assert not result.approved and "value_conflict" not in codes(result)
