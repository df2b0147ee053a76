"""The examples that training makes for itself: twins, rewordings, and links for translations."""

from memnet.corpora import Example
from memnet.encoders import MULTILINGUAL
from memnet.slots import Slots
from memnet.training.parallel import carry_links
from memnet.training.twins import twins_of
from rationales import builtin_rationales

TERMINATION = {"unilateral_termination": 1}


def twins(text, labels):
    clause = Example(text, labels=labels)
    unfair, fair = ([clause], []) if labels else ([], [clause])
    return {twin.text: twin.unfair for seed in range(40) for twin in twins_of(unfair, fair, seed)}


def test_a_right_given_to_the_user_is_fair():
    made = twins("we may end the plan at our discretion if you cheat.", TERMINATION)
    assert made["you may end the plan at your discretion."] is False
    assert made["we can end the plan at our discretion if you cheat."] is True
    assert all(unfair == text.startswith("we ") for text, unfair in made.items())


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
