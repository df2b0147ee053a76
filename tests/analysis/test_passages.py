from hypothesis import given, settings
from hypothesis import strategies as st

from claudette.analysis.passages import MAX_CONTEXT_CHARACTERS, key_of, keys_of, passage_of, passages_of
from tests.support.factories import make_report


def nested(*lines):
    """Each line is an item of the one before it."""
    report = make_report(["# 4. Ending the contract", *lines])
    for outer, inner in zip(report.clauses[1:], report.clauses[2:], strict=False):
        inner.lead_in = (outer.start, outer.end)
    return report


def test_a_passage_has_every_lead_in_and_its_heading_without_their_numbers():
    report = nested("We may:", "(a) terminate the account:", "(i) at any time;")
    (passage,) = passages_of(report, report.clauses[-1:])

    assert passage.whole == "We may: terminate the account: at any time;"
    assert passage.heading == "Ending the contract"


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.lists(st.integers(1, 400), max_size=8))
def test_who_acts_is_in_the_key_however_deep_or_long_the_list(lengths):
    middle = [f"(a) {'and then ' * length}this:" for length in lengths]
    ours, yours = (nested(f"{who} may:", *middle, "(i) at any time;") for who in ("We", "You"))
    (passage,) = passages_of(ours, ours.clauses[-1:])

    assert keys_of(ours)[-1] != keys_of(yours)[-1]
    assert len(passage.lead_in) <= MAX_CONTEXT_CHARACTERS
    assert key_of(passage_of(passage.text, passage.lead_in)) == keys_of(ours)[-1]


def test_a_lead_in_is_known_by_its_whole_list():
    closing, writing = (nested("We may:", "(a) at any time:", f"(i) {act} you.") for act in ("ban", "mail"))

    assert next(passages_of(closing, closing.clauses[1:])).items == "at any time: ban you."
    assert keys_of(closing)[1] != keys_of(writing)[1]
