from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memnet.memory import Memory
from rationales import (
    CATEGORIES,
    PackError,
    Rationale,
    builtin_rationales,
    dump_pack,
    expert_wording,
    parse_pack,
)

PACK = '[[rationale]]\nid = "renewal-1"\ncategory = "auto_renewal"\nlevel = 2\ntext = "It renews itself."\n'


def test_the_experts_78_grounds_keep_their_ids():
    restated = [r for r in builtin_rationales() if "model-worded" in r.author]
    sizes = Counter(CATEGORIES[r.category].code for r in restated)
    assert sizes == {"A": 8, "CH": 7, "CR": 17, "LTD": 18, "TER": 28}
    assert [r.id for r in restated] == [
        f"{code}-{n + 1}" for code, size in sizes.items() for n in range(size)
    ]


def test_every_other_ground_is_marked_model_written():
    assert sum(not r.author.startswith("Model-written") for r in builtin_rationales()) == 78


def test_a_pack_takes_out_what_it_retires():
    pack = parse_pack(f'{PACK}[[rationale]]\nid = "A-1"\nretired = true'.encode())
    assert parse_pack(dump_pack(pack).encode()) == pack
    assert {"renewal-1", "A-1", "A-2"} & Memory(pack).rationales.keys() == {"renewal-1", "A-2"}


def test_every_rationale_has_a_level_that_its_category_defines():
    assert all(r.level in CATEGORIES[r.category].levels for r in builtin_rationales())


def test_the_experts_wording_is_found_by_line(tmp_path):
    assert expert_wording(tmp_path) == {}
    (tmp_path / "tos100/KB").mkdir(parents=True)
    (tmp_path / "tos100/KB/CH_KB.txt").write_text("first  ground\nsecond ground")
    assert expert_wording(tmp_path) == {"CH-1": "first ground", "CH-2": "second ground"}


def test_a_pack_saved_on_windows_reads_the_same():
    assert parse_pack(PACK.replace("\n", "\r\n").encode("utf-8-sig")) == parse_pack(PACK.encode())


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "one or more"),
        (PACK.encode("utf-16"), "not UTF-8"),
        (b"[[rationale]\n", "line 1"),
        (b"a = " + b"[" * 100_000, "not valid TOML"),
        (PACK.replace("level = 2", "level = 1").encode(), "Rationale 1: the level"),
        (PACK.replace("auto_renewal", "Auto renewal").encode(), "lower-case"),
        (PACK.replace('text = "It renews itself."', "").encode(), "`text`"),
        (f'{PACK}example = ["x"]'.encode(), "unknown key 'example'"),
        ((PACK + PACK).encode(), "renewal-1 is used 2 times"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_pack_names_its_fault(data, cause):
    with pytest.raises(PackError, match=cause):
        parse_pack(data)


words = st.text(min_size=1, max_size=40).filter(lambda text: text.strip() and "\r" not in text)


@settings(derandomize=True, max_examples=50)
@given(words, st.lists(words, max_size=3))
def test_a_pack_survives_a_round_trip(text, examples):
    rationale = Rationale("own-1", "own", 3, text, tuple(examples), "Zoë")
    assert parse_pack(dump_pack([rationale]).encode()) == [rationale]
