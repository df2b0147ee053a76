import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from claudette.analysis.comparison import compare
from claudette.analysis.comparison.writing import write
from claudette.analysis.report import Report, Verdict
from rationales import CATEGORIES, FIRST_RELEASE_CATEGORIES
from rationales.translations import translated_category
from tests.analysis.exports.reports import (
    NOTICE,
    RAISE,
    checked_report,
    safeguard_in,
    set_aside,
    span_of,
)
from tests.support.factories import TERMS, make_report

CLOSE = "We may close your account if you break these terms."
CLOSE_FREELY = "We may close your account for any reason."
NOT_LIABLE = "We are not liable for any loss of data."


def changes(old, new, **fields):
    return compare(make_report(old), make_report(new, **fields)).changes


def edited_words(old, new):
    comparison = compare(make_report(old), make_report(new))
    assert {change.kind for change in comparison.changes} == {"changed"}
    return [
        (comparison.old.text[slice(*edit.old)], comparison.new.text[slice(*edit.new)])
        for change in comparison.changes
        for edit in change.edits
    ]


def effects(found):
    return [(effect.kind, effect.category) for change in found for effect in change.effects]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (["# 1. Fees", "1.1 You pay.", "1.2 We bill."], ["# 4. Fees", "4.1 You pay.", "4.2 We bill."]),
        (["# 1 Fees", "# 2 Law"], ["# 1 Law", "# 2 Fees"]),
        (["# Section 3. Fees", "(a) you pay;"], ["# § 7 Fees", "• you pay"]),
        (["You must (a) pay and (b) behave."], ["You must (i) pay and (ii) behave."]),
        (['We don\'t sell "data" - ever.'], ["WE DON’T SELL “DATA” — EVER."]),
        (["Third-party ﬁles are yours."], ["Thirdparty  files\nare yours."]),
        (["Możemy zamknąć konto."], ["Moz\u0307emy zamkna\u0328c\u0301 konto."]),
        (["You pay monthly; we bill you.", "No refunds."], ["You pay monthly.", "We bill you. No refunds."]),
        (["Ask Acme Inc.", "Europe for help.", "Pay."], ["Pay.", "Ask Acme Inc. Europe for help."]),
        (
            ["# 1. Fees", "See Sections 1 and 2.3.", "# 2. Law"],
            ["# 1. Law", "# 2. Fees", "See Sections 2 and 1.3."],
        ),
    ],
)
def test_layout_is_no_change(old, new):
    assert changes(old, new) == changes(new, old) == []


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("We give 30 days' notice.", "We give 3 days' notice.", ("30", "3")),
        ("We will not sell your data.", "We will sell your data.", ("not", "")),
        ("30 days of notice apply.", "3 days of notice apply.", ("30", "3")),
        ("# 14 Tage Widerrufsrecht", "# 7 Tage Widerrufsrecht", ("14", "7")),
        ("9.99 EUR is due monthly.", "19.99 EUR is due monthly.", ("9.99", "19.99")),
        ("1. Januar 2024", "15. Januar 2024", ("1", "15")),
        ("The fee is $1.00 a day.", "The fee is $100 a day.", ("1.00", "100")),
        ("The fee is $5 a day.", "The fee is €5 a day.", ("$", "€")),
        ("Delivery takes 1-3 days.", "Delivery takes 13 days.", ("1-3", "13")),
        ("You have thirty (30) days.", "You have thirty (3) days.", ("30", "3")),
        ("Section 4 survives.", "Section 5 survives.", ("4", "5")),
        ("Sąd jest właściwy.", "Sad jest właściwy.", ("Sąd", "Sad")),
    ],
)
def test_a_small_edit_is_a_change_of_just_those_words(old, new, words):
    assert edited_words([old], [new]) == [words]


@pytest.mark.parametrize(
    ("language", "reference"),
    [
        ("de", "Siehe Ziffern {} und {}."),
        ("es", "Véanse las cláusulas {} y {}."),
        ("fr", "Voir les articles {} et {}."),
        ("it", "Si vedano gli artt. {} e {}."),
        ("nl", "Zie de artikelen {} en {}."),
        ("pl", "Zobacz pkt {} oraz {}."),
        ("pt", "Ver os artigos {} e {}."),
    ],
)
def test_a_reference_that_follows_a_renumbering_is_no_change_in_any_language(language, reference):
    old = make_report(["# 11. Alpha", "# 12. Beta", reference.format(11, 12)])
    new = make_report(["# 13. Alpha", "# 14. Beta", reference.format(13, 14)])
    for clause in (*old.clauses, *new.clauses):
        clause.language = language
    assert compare(old, new).changes == []


def test_a_number_that_only_looks_like_a_renumbered_section_is_a_change():
    old, new = ["# 3. Notice", "You get 3 days."], ["# 4. Notice", "You get 4 days."]
    assert edited_words(old, new) == [("3", "4")]


def test_a_clause_that_moved_and_was_edited_is_one_change():
    assert edited_words([CLOSE, *TERMS], [*TERMS, CLOSE.replace("close", "suspend")]) == [
        ("close", "suspend")
    ]


def test_a_sentence_that_was_split_and_edited_is_one_change():
    old = ["You can cancel at any time, and we refund you within 30 days."]
    new = ["You can cancel at any time.", "And we refund you within 90 days."]
    assert edited_words(old, new) == [("30", "90")]


def test_of_two_copies_the_one_that_went_is_reported():
    [change] = changes(["# Web", CLOSE, "# App", CLOSE], ["# Web", "# App", CLOSE])
    assert (change.kind, change.old.section) == ("removed", "Web")


def lists(*clauses):
    report = make_report(clauses)
    for clause in report.clauses:
        if clause.text.endswith(":"):
            lead_in = (clause.start, clause.end)
        else:
            clause.lead_in = lead_in
    return report


def test_an_item_that_moves_to_another_list_is_a_change():
    old = lists("You may:", "print it", "copy it", "You may not:", "sell it")
    comparison = compare(old, lists("You may:", "print it", "You may not:", "sell it", "copy it"))
    assert [(change.kind, change.new.text) for change in comparison.changes] == [("changed", "copy it")]
    assert b"{+You may not:+}" in write("text", comparison)
    new_list = lists("You may:", "print it", "Never:", "copy it", "You may not:", "sell it")
    assert [change.new.text for change in compare(old, new_list).changes] == ["Never:", "copy it"]


def test_an_edited_lead_in_answers_for_its_items_findings():
    old = lists("We will not:", "close your account", "end the service")
    new = lists("We will:", ("close your account", "TER-24", 3), ("end the service", "TER-24", 3))
    [change] = compare(old, new).changes
    assert (change.new.text, effects([change])) == ("We will:", [("new", "unilateral_termination")])


@pytest.mark.parametrize(("score", "expected"), [(0.52, b"Borderline in both"), (0.9, b"New: ")])
def test_a_score_that_barely_crosses_the_threshold_is_no_new_finding(score, expected):
    old, new = make_report([(CLOSE, "TER-2", 2, 0.48)]), make_report([(CLOSE_FREELY, "TER-2", 2, score)])
    assert expected in write("text", compare(old, new))


def test_findings_that_are_new_worse_or_gone_come_first_in_that_order():
    arbitration = "Disputes go to binding arbitration abroad."
    found = changes(
        ["Updated in May 2020.", (NOT_LIABLE, "LTD-1", 2), "Be kind.", (CLOSE, "TER-2", 2)],
        ["Updated in June 2020.", "Be kind.", (CLOSE_FREELY, "TER-24", 3), (arbitration, "A-1", 3)],
    )
    assert [change.kind for change in found] == ["added", "changed", "removed", "changed"]
    assert effects(found) == [
        ("new", "arbitration"),
        ("worse", "unilateral_termination"),
        ("gone", "limitation_of_liability"),
    ]


def test_another_models_opinion_is_no_change():
    assert changes([CLOSE], [(CLOSE, "TER-2", 2)], model="en-other") == []
    reworded = compare(make_report([CLOSE]), make_report([(CLOSE_FREELY, "TER-24", 3)], model="en-other"))
    assert (len(reworded.changes), effects(reworded.changes)) == (1, [])
    assert b"Different models" in write("text", reworded)
    assert b"No finding is new" not in write("text", reworded)


@pytest.mark.parametrize(
    ("decision", "reworded"), [("rejected", (CLOSE_FREELY, "TER-2", 2)), ("added", CLOSE_FREELY)]
)
def test_a_verdict_on_only_the_old_wording_makes_nothing_new_or_gone(decision, reworded):
    old = make_report([(CLOSE, "TER-2", 2)])
    old.clauses[0].findings[0].verdict = Verdict(decision, "Ola", "2030-01-01")
    [change] = compare(old, make_report([reworded])).changes
    assert change.effects == []


def test_a_rejected_finding_is_not_new():
    new = make_report([(CLOSE, "TER-2", 2)])
    new.clauses[0].findings[0].verdict = Verdict("rejected", "Ola", "2030-01-01")
    assert effects(compare(make_report(["Hello."]), new).changes) == []


@pytest.mark.parametrize("format", ["text", "json", "html"])
def test_an_unread_version_is_neither_the_same_nor_all_removed(format):
    comparison = compare(make_report(), Report.failed("new.pdf", "locked", "It needs a password."))
    assert (comparison.status, comparison.changes) == ("failed", [])
    assert b"It needs a password." in write(format, comparison)
    assert b"is the same" not in write(format, comparison)


def test_each_format_shows_the_words():
    comparison = compare(make_report(["Give <b> 30 days."]), make_report(["Give <b> 3 days."]))
    assert b"- Give <b> [-30-] days.\n  + Give <b> {+3+} days." in write("text", comparison)
    assert b"Give &lt;b&gt; <ins>3</ins> days." in write("html", comparison)
    [change] = json.loads(write("json", comparison))["changes"]
    assert (change["kind"], change["old"]["text"], change["new"]["start"]) == (
        "changed",
        "Give <b> 30 days.",
        0,
    )


sentences = st.lists(
    st.sampled_from(["we", "may", "not", "pay", "you", "close", "data"]), min_size=1, max_size=7
)
contracts = st.lists(sentences.map(lambda words: " ".join(words).capitalize() + "."), max_size=12)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(contracts, st.randoms(use_true_random=False))
def test_reordering_is_never_a_change(clauses, random):
    assert changes(clauses, random.sample(clauses, len(clauses))) == []


@settings(derandomize=True, max_examples=100, deadline=None)
@given(contracts, contracts)
def test_whatever_is_not_reported_is_in_both_versions(old, new):
    comparison = compare(make_report(old), make_report(new))

    def unreported(report, side):
        told = [getattr(change, side) for change in comparison.changes if getattr(change, side)]
        kept = [c.text for c in report.clauses if not any(t.start <= c.start < t.end for t in told)]
        return sorted(" ".join(kept).lower().replace(".", "").split())

    assert unreported(comparison.old, "old") == unreported(comparison.new, "new")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("The laws of England govern this contract.", ["The laws of Delaware govern this contract."]),
        ("The laws of England govern this contract.", ["Delaware's statutes control."]),
        ("The laws of England govern this contract.", ["Delaware's statutes control.", "Always have."]),
        ("Be kind.", []),
    ],
)
def test_a_term_that_is_only_no_longer_flagged_is_not_gone(old, new):
    before = make_report(["Be kind.", "Pay on time.", (old, "LAW-0", 2), "Write to us."])
    comparison = compare(before, make_report(["Be kind.", "Pay on time.", *new, "Write to us."]))
    assert (effects(comparison.changes), comparison.to_check_count) == ([], 1)
    assert b"Reworded, check it: Choice of law" in write("text", comparison)


def test_a_clause_missing_from_a_partly_read_version_is_not_gone():
    found = changes(["Be kind.", (CLOSE, "TER-2", 2)], ["Be kind."], status="partial", notices=["Cut."])
    assert (effects(found), found[0].to_check) == ([], ["unilateral_termination"])


def test_a_flagged_clause_rewritten_in_place_is_one_change():
    rewritten = ("Access can be withdrawn whenever Acme pleases.", "TER-2", 2)
    found = changes(["Hello.", (CLOSE, "TER-2", 2), "Bye."], ["Good day to all.", rewritten, "So long."])
    assert effects(found) == []
    assert [(c.old.text, c.new.text) for c in found if c.old and c.new and c.new.findings] == [
        (CLOSE, rewritten[0])
    ]


def test_a_safeguard_that_came_or_went_is_told_though_the_term_is_unchanged():
    bare, guarded = (checked_report([(RAISE, "PRICE-0", 2), *more]) for more in ([], [NOTICE]))
    guarded.clauses[0].findings[0].safeguards = [safeguard_in("notice", guarded.clauses[1])]
    for old, new, kind, told in ((bare, guarded, "added", "added"), (guarded, bare, "removed", "taken away")):
        comparison = compare(old, new)
        assert [(each.kind, each.id) for c in comparison.changes for each in c.safeguards] == [
            (kind, "notice")
        ]
        assert effects(comparison.changes) == []
        for format in ("text", "html"):
            assert f"Safeguard {told}: Price change" in write(format, comparison).decode()

    set_aside(guarded.clauses[0], "safeguarded", guarded.clauses[1])
    assert effects(compare(bare, guarded).changes) == [("gone", "price_change")]
    assert effects(compare(guarded, bare).changes) == [("new", "price_change")]


def test_a_safeguard_found_in_unchanged_words_is_no_change():
    old, new = (checked_report([(RAISE, "PRICE-0", 2), NOTICE]) for _ in range(2))
    new.clauses[0].findings[0].safeguards = [safeguard_in("notice", new.clauses[1])]
    assert compare(old, new).changes == []


def test_a_category_that_one_version_was_not_checked_for_is_neither_new_nor_gone():
    old = checked_report(["Be kind."], checked=sorted(FIRST_RELEASE_CATEGORIES))
    new = checked_report(["Be kind.", (RAISE, "PRICE-0", 2), (CLOSE, "TER-2", 2)])
    assert effects(compare(old, new).changes) == [("new", "unilateral_termination")]
    assert effects(compare(new, old).changes) == [("gone", "unilateral_termination")]
    assert "Price change" in compare(old, new).notices[0]


def test_a_finding_that_covers_a_list_comes_and_goes_once():
    def listed(*items):
        report = lists("We are not liable for:", (items[0], "LTD-0", 2), *items[1:])
        report.clauses[1].findings[0].covers = [span_of(item) for item in report.clauses[2:]]
        return report

    whole = listed("lost data", "any delay", "stolen goods")
    assert effects(compare(make_report([]), whole).changes) == [("new", "limitation_of_liability")]
    [change] = compare(whole, listed("any delay", "stolen goods")).changes
    assert (change.kind, change.effects) == ("removed", [])


def test_a_comparison_is_worded_in_the_reader_s_language():
    comparison = compare(make_report([]), make_report([(CLOSE, "TER-2", 2)]))
    name = translated_category(CATEGORIES["unilateral_termination"], "pl").name
    assert all(name in write(format, comparison, language="pl").decode() for format in ("text", "html"))
