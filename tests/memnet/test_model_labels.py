"""The examples that training makes for itself: twins, rewordings, and links for translations."""

from random import Random

import pytest

from memnet.corpora import Example
from memnet.encoders import MULTILINGUAL
from memnet.slots import Slots
from memnet.training.abridging import gist
from memnet.training.parallel import carry_links
from memnet.training.twins import doubt_unmarked_arbitration, twins_of
from rationales import builtin_rationales

TERMINATION = {"unilateral_termination": 1}


def twins(text, labels, language="en"):
    clause = Example(text, labels=labels, language=language)
    unfair, fair = ([clause], []) if labels else ([], [clause])
    return {twin.text: twin.unfair for seed in range(200) for twin in twins_of(unfair, fair, seed)}


def test_a_right_given_to_the_user_is_fair():
    made = twins("we may end the plan at our discretion if you cheat.", TERMINATION)
    assert made["you may end the plan at your discretion."] is False
    assert made["we can end the plan at our discretion if you cheat."] is True
    assert any(text.startswith("the insurer ") for text in made)
    assert all(unfair == ("our discretion if" in text) for text, unfair in made.items())


def test_a_gist_keeps_the_labels_that_it_still_bears_out():
    clause = Example(
        "to the extent allowed, we may close or terminate your plan (and any add-on) if you lie, "
        "and we are not liable for lost profits.",
        labels=TERMINATION | {"limitation_of_liability": 1},
        links={"TER-2": 1},
    )
    short = gist(clause, Random(0))
    assert short.text == "we may close or terminate your plan."
    assert (short.labels, short.links, short.unknown) == (TERMINATION, {}, {"limitation_of_liability"})


def test_an_unmarked_duty_to_arbitrate_is_not_taught_as_fair():
    duty = Example("instead, each claim will be decided by an arbitrator.")
    assert doubt_unmarked_arbitration(duty).unknown == {"arbitration"}
    assert not doubt_unmarked_arbitration(Example("we pay the arbitrator's fees.")).unknown


def test_a_fair_clause_has_no_gist_that_drops_what_made_it_fair():
    assert gist(Example("we may terminate your plan if you ask us to do so in writing."), Random(0)) is None


@pytest.mark.parametrize(
    ("language", "claim", "right", "ground", "grant"),
    [
        ("de", "Wir können", " den Vertrag jederzeit kündigen", ", wenn es nötig ist", "Sie können"),
        ("it", "Possiamo", " chiudere il conto subito", " se necessario", "Puoi"),
        ("pl", "Możemy", " od razu zamknąć konto", ", jeśli to konieczne", "Możesz"),
    ],
)
def test_a_right_given_to_the_user_is_fair_in_each_language(language, claim, right, ground, grant):
    made = twins(f"{claim}{right}{ground}.", TERMINATION, language)
    assert made[f"{grant}{right}."] is False
    assert made[f"{claim}{right}."] is True


def test_accepting_liability_is_fair_unless_it_is_capped():
    made = twins("in no event will x be liable to you for lost profits.", {"limitation_of_liability": 1})
    assert made["we are liable for lost profits."] is False
    assert made["we are not liable for lost profits."] is True
    assert {unfair for text, unfair in made.items() if "only" in text or "maximum" in text} == {True}


def test_a_reworded_fair_clause_stays_fair():
    made = twins("you may remove your photos.", {})
    assert "you may erase your photos." in made
    assert not any(made.values())


def test_a_translation_takes_its_own_originals_links_whatever_the_order():
    english = [
        Example("We may close accounts that are inactive for a year.", "A", TERMINATION, {"TER-8": 1.0}),
        Example("We may end the contract if you break the law.", "A", TERMINATION, {"TER-2": 1.0}),
    ]
    german = [
        Example("Wir können den Vertrag beenden, wenn Sie gegen das Gesetz verstoßen.", "A", TERMINATION),
        Example("Willkommen!", "A"),
        Example("Wir können Konten schließen, die ein Jahr lang inaktiv sind.", "A", TERMINATION),
        Example("Wir können Konten schließen.", "Another contract", TERMINATION),
    ]
    carried = carry_links(german, english, MULTILINGUAL, Slots(builtin_rationales()))
    assert [example.links for example in carried] == [{"TER-2": 1.0}, {}, {"TER-8": 1.0}, {}]
