"""The OpenAI-compatible client against a real model that takes pictures.

    transformers serve HuggingFaceTB/SmolVLM-256M-Instruct --dtype float32 --host 127.0.0.1 --port 8000
    python -m benchmarks.real_model http://127.0.0.1:8000/v1 HuggingFaceTB/SmolVLM-256M-Instruct

In each case one answer is in doubt: between two readings, one of them right, or in its grouping.
"""

import random
import sys
from collections import Counter
from dataclasses import replace

from refgate.ir.page import Doubt
from refgate.ir.part import Origin
from refgate.loop.options import Options
from refgate.loop.run import publish, settle
from refgate.loop.steps import Steps
from refgate.repair.settings import Settings
from tests.pages import Sheet


def case(seed, settings):
    chance, regroup = random.Random(seed), seed % 4 == 3
    answers = [
        chance.choice("ABCD") if regroup else str(chance.randrange(100, 999)) for _ in range(10)
    ]
    sheet = Sheet().text(72, 60, "Solutions", 16, bold=True)
    for n, answer in enumerate(answers):
        sheet.text(72, 100 + 40 * n, f"{n + 1}.").lines(
            92,
            100 + 40 * n,
            [f"{'Answer: ' * (n != 3 or not regroup)}{answer}", "The chart shows it."],
        )
    with sheet.open() as pdf:
        page, steps = pdf.read(1), Steps("case")
        if not regroup:
            text, other = chance.sample([answers[3], str(int(answers[3]) + 3)], 2)
            doubt = {
                "text": text,
                "readings": (other,),
                "doubt": Doubt.UNSUPPORTED,
                "origin": Origin.OCR,
            }
            page.words = [
                replace(w, **doubt) if w.text == answers[3] and w.baseline == 220 else w
                for w in page.words
            ]
        result = publish(
            pdf, settle(pdf, [page], Options(settings=settings), steps), "case.pdf", "0" * 64, steps
        )
    value = next((entry.value.text for entry in result.approved if entry.key.text == "4"), None)
    print(
        seed,
        answers[3],
        value,
        [line for item in result.review for line in item.tried],
        list(result.replies.values()),
        flush=True,
    )
    return (
        "regroup" if regroup else "read",
        "rejected" if value is None else "accepted" if value == answers[3] else "WRONG",
    )


if __name__ == "__main__":
    chosen = Settings(model_url=sys.argv[1], model_name=sys.argv[2], call_seconds=240)
    print(dict(Counter(case(seed, chosen) for seed in range(12))))
