"""Run a typeset sheet, and look at what came of it."""

from refgate.ir.profile import Profile
from refgate.loop.options import Options
from refgate.loop.run import run_document


def run(sheet, repair=False, profile=None, **options):
    return run_document(
        sheet.data(), "test.pdf", Options(Profile(**(profile or {})), repair=repair, **options)
    )


def values(result):
    """The approved values by key. A sheet stands for its result."""
    result = result if hasattr(result, "approved") else run(result)
    return {entry.key.text: entry.value and entry.value.text for entry in result.approved}


def entry(result, key):
    return next(each for each in result.approved if each.key.text == key)


def codes(result):
    return {reason.code for item in result.review for reason in item.reasons}
