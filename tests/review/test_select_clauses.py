import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from claudette.review.likeness import cosine, features, similarities, sketch, stack
from claudette.review.selection import NEAR_DUPLICATE, select

CLOSE = "We may suspend or close your account at any time, for any reason, and without telling you first."
OTHERS = ["Prices include value added tax.", "Irish law governs this contract.", "Keep your password secret."]


def choose(scores, texts, seen=(), confirmed=(0, 0), count=9):
    sketches = (stack([sketch(text) for text in each]) for each in (texts, seen))
    return select(np.array(scores, float), *sketches, np.array(confirmed), count)


def test_doubt_orders_the_picks():
    picks = choose([[0.99, 0], [0, 0], [0.4, 0]], OTHERS).picks

    assert [(pick.row, pick.category) for pick in picks] == [(2, 0), (0, 0), (1, None)]


def test_a_rare_category_goes_before_a_more_doubtful_common_one():
    first, second = choose([[0.35, 0], [0, 0.6]], OTHERS[:2], confirmed=(50, 1)).picks

    assert (first.row, first.rare, second.rare) == (1, True, False)


def test_near_misses_of_many_categories_do_not_crowd_out_the_flags():
    scores = np.vstack([np.eye(26) * 0.34, np.eye(26)[[0] * 30] * 0.95])
    texts = [" ".join(f"{n * 7 + k:x}word" for k in range(7)) for n in range(len(scores))]
    picks = choose(scores, texts, confirmed=[50] + [0] * 25, count=30).picks

    assert sum(pick.row < 26 for pick in picks) == 10


def test_a_new_kind_of_wording_goes_before_a_familiar_one():
    familiar = "We may suspend or close your account at any time, for any reason, if the law allows."
    first, second = choose([[0.35, 0], [0.45, 0]], [familiar, OTHERS[0]], seen=[CLOSE]).picks

    assert (first.row, first.novel, second.novel) == (1, True, False)


def test_near_duplicates_name_their_originals():
    texts = [CLOSE.replace("We", "Acme"), OTHERS[0], OTHERS[0].upper()]
    chosen = choose([[0.35, 0], [0.4, 0], [0.5, 0]], texts, seen=[OTHERS[1], CLOSE])

    assert ([pick.row for pick in chosen.picks], chosen.twins) == ([1], {0: 1, 2: 2})


def test_inflected_forms_are_alike():
    polish = features("Możemy zamknąć konto użytkownika bez powiadomienia")

    assert cosine(polish, features("Możemy zamknąć konto użytkownikowi bez powiadamiania")) > 0.99
    assert cosine(polish, features("Wir dürfen das Konto jederzeit schließen")) < 0.2


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.floats(0, 1), st.text("ab ż.", max_size=9)), min_size=1, max_size=9))
def test_every_clause_is_picked_or_is_the_twin_of_a_pick(clauses):
    texts = [text for _, text in clauses]
    chosen = choose([[score, 0] for score, _ in clauses], texts)
    rows, sketches = [pick.row for pick in chosen.picks], stack([sketch(text) for text in texts])

    assert sorted([*rows, *chosen.twins]) == list(range(len(texts)))
    for twin, original in chosen.twins.items():
        assert similarities(sketches[twin], sketches)[rows[original]] >= NEAR_DUPLICATE
