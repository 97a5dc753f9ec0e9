from hypothesis import example, given, settings
from hypothesis import strategies as st

from benchmarks.generated import CHANGES, judged, read, said
from tests.generator import generate

fixed = settings(max_examples=25, derandomize=True, deadline=None, database=None)


@fixed
@given(st.integers(0, 150))
@example(1391)  # narrow columns of solutions
@example(1437)  # a digit as the answer, at the end of a full line
@example(1488)  # a gap in the right column beside a bold key
@example(1723)  # a hanging line that happens to be centred
def test_nothing_is_wrongly_approved_and_nothing_is_lost(seed):
    book = generate(seed)
    _, wrong, lost = judged(book, read(book))
    assert (wrong, lost) == ([], [])


@fixed
@given(st.integers(0, 150), st.sampled_from(CHANGES))
def test_a_change_that_leaves_the_words_alone_leaves_the_entries_alone(seed, change):
    book = generate(seed)
    assert said(read(book, **change)) == said(read(book))
