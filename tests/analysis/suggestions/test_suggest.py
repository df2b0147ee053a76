import re
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from claudette.analysis.report import Verdict
from claudette.analysis.suggestions import Caution, suggest
from claudette.analysis.suggestions.changes import marked
from rationales import Rationale
from tests.analysis.suggestions.flagging import applied, flagged

OPENING = "These are the terms on which you can use the service that we offer.\n\n"


def one(sentence, findings, opening=OPENING, house=None):
    [suggestion] = suggest(flagged(opening + sentence, {sentence[:25]: findings}), house)
    return suggestion


def fixed(contract, flags):
    report = flagged(contract, flags)
    return applied(report.text, [each.edit for each in suggest(report)])


@pytest.mark.parametrize(
    ("sentence", "kept"),
    [
        ("We may, in our sole discretion, change the menu at any time.", "We may change the menu, but only"),
        ("At any time and without notice, we may change the menu.", "We may change the menu, but only"),
        (
            "We may change the menu, for any reason or no reason, with or without notice.",
            "We may change the menu, but",
        ),
        ("WE MAY CHANGE THE MENU AT ANY TIME.", "WE MAY CHANGE THE MENU, BUT ONLY"),
    ],
)
def test_a_term_that_lacks_safeguards_keeps_its_words(sentence, kept):
    text = one(sentence, "CH-1,CH-2").text
    assert text.startswith(kept) and "[30] days" in text and "free of charge" in text


def test_a_denial_that_would_contradict_the_added_safeguards_goes():
    text = one("We may remove any post, at our sole discretion and without telling you.", "CR-1,CR-3").text
    assert text.startswith("We may remove any post, but only where")


def test_two_terms_with_one_cure_get_it_once():
    assert (
        one("Disputes go to an arbitrator or a court in Texas.", "A-2 J-1").text.count("courts of the") == 1
    )


def test_a_wrong_flag_does_not_cut_down_the_customers_own_right():
    suggestion = one("You may close your account at any time.", "TER-24")
    assert suggestion.text == "You may close your account at any time."
    assert suggestion.cautions == [Caution.DOUBTFUL]


def test_the_customers_half_of_a_sentence_keeps_its_freedom():
    text = one("You may cancel at any time, and we may terminate at any time.", "TER-24").text
    assert text.startswith("You may cancel at any time. We may terminate")
    assert "terminate at any time" not in text


def test_an_interjection_is_no_statement_of_its_own():
    suggestion = one("We will recover from you, and you agree to pay, all legal fees.", "IND-3")
    assert "recover" not in suggestion.text and Caution.SAYS_MORE in suggestion.cautions


def test_a_harmless_half_is_kept():
    suggestion = one("You must lock your bicycle; we are not liable for anything.", "LTD-10")
    assert suggestion.text.startswith("You must lock your bicycle. We are liable for")
    assert Caution.SPLIT in suggestion.cautions


@pytest.mark.parametrize(
    ("sentence", "caution"),
    [
        ("You must wear a helmet as we shall not be liable for injury.", Caution.SAYS_MORE),
        ('Acme Ltd (the "Club") is not liable for injury.', Caution.DEFINES),
        ("The sauna opens at nine.", Caution.DOUBTFUL),
    ],
)
def test_nothing_harmless_goes_silently(sentence, caution):
    assert caution in one(sentence, "LTD-6").cautions


def test_the_contracts_own_names_are_used():
    opening = "Acme may offer classes, which the Member pays for. Acme may ask the Member for a card.\n\n"
    text = one("Acme is not liable for injury.", "LTD-6", opening).text
    assert text.startswith("Acme is liable for loss that the Member suffers")


def test_wording_is_given_once_and_numbers_do_not_move():
    contract = (
        "# Liability\n\n4.1 We are not liable for theft.\n\n4.2 We are not liable for fire.\n\n"
        "4.3 You must bring a towel. We are not liable for damp."
    )
    text = fixed(contract, {"not liable for": "LTD-10"})
    assert text.count("We are liable for") == 1
    assert text.endswith("4.2 (Deleted.)\n\n4.3 You must bring a towel.")


def test_many_terms_of_a_kind_repeat_no_sentence():
    things = ["menu", "timetable", "rules", "app", "address"]
    contract = "".join(f"# The {it}\n\nWe may change the {it} at any time.\n\n" for it in things)
    text = fixed(contract, {"We may change": "CH-1"})
    assert max(Counter(re.split(r"\.\s+", text)).values()) == 1
    assert all(f"We may change the {it}, but only" in text for it in things)


def test_a_list_gets_one_suggestion_and_loses_only_its_flagged_items():
    contract = "You agree that:\n\n(a) you will pay on time;\n\n"
    contract += "(b) we are not liable for theft; and\n\n(c) fees are never refunded."
    flags = {"not liable": "LTD-10", "never refunded": "FOR-1"}
    assert len(suggest(flagged(contract, flags))) == 1
    assert fixed(contract, flags).startswith("You agree that:\n\n(a) you will pay on time.\n\nWe are liable")


def test_the_houses_wording_comes_first():
    house = {
        "CH-1": Rationale("CH-1", "unilateral_change", 2, "Any.", wording="{We} never {we:vary|varies} {it}.")
    }
    suggestion = one("We may change the menu at any time.", "CH-1", house=house)
    assert suggestion.text == "We never vary {it}." and suggestion.by_house


def test_a_rejected_finding_gets_no_suggestion():
    report = flagged(OPENING + "We are not liable.", {"not liable": "LTD-10"})
    report.flagged[0].findings[0].verdict = Verdict("rejected", "Ada", "2025-01-01")
    assert suggest(report) == []


def test_a_category_without_wording_is_left_to_the_user():
    report = flagged(OPENING + "Dogs are banned.", {"Dogs": "LTD-10"})
    finding = report.flagged[0].findings[0]
    finding.category, finding.rationales[0].id = "pets", "PET-1"
    [suggestion] = suggest(report)
    assert (suggestion.text, suggestion.cautions) == ("Dogs are banned.", [Caution.NO_WORDING])


WORDS = st.lists(st.sampled_from(["we", "may", "end", "it.", "it,", "\n\n", "é", "[30]"]), max_size=25).map(
    " ".join
)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(WORDS, WORDS)
def test_a_difference_holds_both_wordings(old, new):
    pieces = list(marked(old, new))
    assert "".join(text for kind, text in pieces if kind != "ins") == old
    assert "".join(text for kind, text in pieces if kind != "del") == new
