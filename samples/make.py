"""Write the sample documents: python samples/make.py"""

import sys
from pathlib import Path

HERE = Path(__file__).parent
sys.path.insert(0, str(HERE.parent))

from tests.pages import Sheet  # noqa: E402

SOLUTIONS = [
    ("B", "A tide is highest when the Sun and the Moon pull along one line."),
    ("D", "One knot is one nautical mile an hour, so 12 knots covers 36 miles in 3 hours."),
    ("A", "A red light alone shows the port side of a vessel under way."),
    ("C", "The depth on the chart plus the height of the tide gives 6.4 metres."),
    ("B", "A minute of latitude is a nautical mile; a minute of longitude is not."),
    ("A", "Fog forms when warm, damp air moves over colder water."),
    ("D", "The overtaking vessel keeps clear, whether under sail or power."),
    ("C", "Variation of 4° west is added to a true course of 120°."),
]
GRID = "BDACBABC"  # it contradicts the solution of question 7
KOREAN = [
    ("②", "물의 상태 변화", "물이 얼면 부피가 늘어나므로 얼음은 물에 뜬다."),
    ("④", "빛의 굴절", "빛은 공기에서 물로 들어갈 때 속력이 느려져 꺾인다."),
    ("①", "식물의 광합성", "잎은 빛을 받아 이산화 탄소와 물로 양분을 만든다."),
    ("⑤", "달의 위상", "보름달은 태양의 반대편에 있을 때 보인다."),
    ("③", "전기 회로", "전구를 병렬로 연결하면 하나가 꺼져도 나머지는 켜진다."),
    ("②", "소리의 높낮이", "진동수가 클수록 높은 소리가 난다."),
]
RULES = {
    "Chapter 1 Berths": [
        ("Allocation", ["The harbour office shall allocate each berth for one season."]),
        (
            "Care of a berth",
            [
                "A holder shall:",
                "(a) keep the mooring lines sound; and",
                "(b) leave the pontoon clear.",
            ],
        ),
        ("Absence", ["A holder must report an absence of more than 14 days."]),
    ],
    "Chapter 2 Conduct": [
        ("Speed", ["No vessel shall exceed 4 knots inside the breakwater."]),
        ("Fuel", ["Fuel must be taken on at the fuel berth only."]),
        ("Waste", ["Oil and batteries shall be left at the marked station."]),
    ],
}
FEES = [
    ["Code", "Description", "Fee"],
    ["B-101", "Berth up to 8 m, one night", "$24.00"],
    ["B-102", "Berth over 8 m, one night", "$38.50"],
    ["B-103", "Berth for a season", "$1,450.00"],
    ["B-104", "Shore power, one night", "$6.00"],
    ["B-105", "Lift out and wash", "$210.00"],
    ["B-106", "Storage ashore, one month", "$95.00"],
]


def answer_key():
    sheet = Sheet(480, 560).text(50, 56, "Coastal Navigation Quiz: Answer Key", 15, bold=True)
    sheet.table(50, 76, [64] + [38] * 8, [["Question", *range(1, 9)], ["Answer", *GRID]])
    for n, (answer, why) in enumerate(SOLUTIONS):
        y = 150 + 46 * n
        sheet.text(50, y, f"{n + 1}.", bold=True).text(68, y, f"Answer: {answer}").text(
            68, y + 14, why
        )
    return sheet


def korean_key():
    sheet = Sheet(480, 480).text(50, 56, "과학 단원 평가 정답 및 해설", 15, bold=True)
    rows = [[cell for n in row for cell in (n + 1, KOREAN[n][0])] for row in ((0, 1, 2), (3, 4, 5))]
    sheet.table(50, 76, [40] * 6, [["번호", "정답"] * 3, *rows])
    for n, (answer, title, why) in enumerate(KOREAN):
        y = 170 + 48 * n
        sheet.text(50, y, f"{n + 1}. {title}", bold=True).text(64, y + 14, f"정답: {answer}")
        sheet.text(64, y + 28, f"해설: {why}")
    return sheet


def rulebook():
    sheet, y, number = Sheet(480, 520).text(50, 56, "Harbour Rules", 15, bold=True), 66, 0
    for chapter, rules in RULES.items():
        y += 28
        sheet.text(50, y, chapter, 12, bold=True)
        for title, lines in rules:
            number, y = number + 1, y + 24
            sheet.text(50, y, f"Rule {number} {title}", bold=True).lines(66, y + 14, lines)
            y += 13 * len(lines) + 1
    return sheet


def fee_table():
    return (
        Sheet(480, 280)
        .text(50, 56, "Harbour Fees", 15, bold=True)
        .table(50, 76, [70, 220, 80], FEES)
    )


def scanned(sheet):
    """The page as a slightly crooked picture, with no text layer."""
    from io import BytesIO  # noqa: PLC0415

    from PIL import Image  # noqa: PLC0415

    image = Image.open(BytesIO(sheet.page.get_pixmap(dpi=200).tobytes())).convert("L")
    png = BytesIO()
    image.rotate(1.2, Image.Resampling.BICUBIC, fillcolor=255).quantize(8).save(png, "PNG")
    scan = Sheet(*sheet.page.rect[2:])
    scan.page.insert_image(scan.page.rect, stream=png.getvalue())
    return scan


def scanned_key():
    rows = [[n, "CABDABDCBA"[n - 1], n + 5, "CABDABDCBA"[n + 4]] for n in range(1, 6)]
    sheet = Sheet(400, 260).text(50, 56, "Knots Quiz: Answer Key", 15, bold=True)
    return scanned(sheet.table(50, 76, [70] * 4, [["Question", "Answer"] * 2, *rows], 11))


def answer_sheet():
    rows = [["Question", "Answer"], *enumerate("BDABBADC", 1)]
    sheet = Sheet(400, 320).text(50, 56, "Coastal Navigation Quiz: Answer Sheet", 14, bold=True)
    return sheet.table(50, 76, [80, 80], rows, 11)


SAMPLES = {
    "answer-key": answer_key,
    "korean-key": korean_key,
    "rulebook": rulebook,
    "fee-table": fee_table,
    "scanned-key": scanned_key,
}

if __name__ == "__main__":
    scanned(answer_sheet()).page.get_pixmap(dpi=150, colorspace="gray").save(
        HERE / "answer-sheet.png"
    )
    for name, make in SAMPLES.items():
        document = make()
        document.document.subset_fonts()
        (HERE / f"{name}.pdf").write_bytes(document.data(garbage=4, deflate=True))
