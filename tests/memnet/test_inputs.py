import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from claudette_lab.corpora import detokenize, parse_tags
from claudette_lab.splits import split_of
from memnet.passage import Passage
from memnet.windows import WINDOW, windows
from memnet.word_model import BUCKETS, WordModel

seeded = settings(derandomize=True, max_examples=60, deadline=None)
WORDS = WordModel(np.ones(BUCKETS), np.random.default_rng(0).normal(size=(2, BUCKETS)), np.zeros(2))


@seeded
@given(st.integers(2, 1500))
def test_windows_cover_every_token(length):
    parts = windows(range(length))
    assert {token for part in parts for token in part} == set(range(length))
    assert all(len(part) <= WINDOW and (part[0], part[-1]) == (0, length - 1) for part in parts)


@seeded
@given(st.lists(st.lists(st.integers(0, 50), max_size=8), min_size=1, max_size=5))
def test_a_word_margin_does_not_depend_on_its_neighbours(sequences):
    alone = np.vstack([WORDS.margins([sequence]) for sequence in sequences])
    assert np.array_equal(WORDS.margins(sequences), alone)


def test_the_corpus_dialect_is_undone():
    tokenised = "we -lrb- `` acme '' -rrb- do n't pay , and acme 's cap is $ 5 ."
    assert detokenize(tokenised) == "we (\"acme\") don't pay, and acme's cap is $5."


def test_tags_keep_the_highest_level():
    assert parse_tags("ter3 ter2 countrym j1") == {"unilateral_termination": 3, "jurisdiction": 1}


@pytest.mark.parametrize(
    ("name", "split"),
    [
        ("Linkedin", "test"),
        ("LinkedIn", "test"),
        ("pga_Snapchat", "test"),
        ("Tripadvisor", "dev"),
        ("Yelp", "train"),
    ],
)
def test_a_company_has_one_split_under_any_spelling(name, split):
    assert split_of(name) == split


@seeded
@given(st.text(), st.text(max_size=500))
def test_what_the_encoder_reads_keeps_every_offset(text, lead_in):
    alone = Passage(text).as_read
    assert len(alone) == len(text)
    assert len(Passage(text, lead_in).as_read) >= len(text)
    assert Passage(f"İ{text}").as_read[0] == "i"
