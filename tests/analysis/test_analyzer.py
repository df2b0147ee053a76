from dataclasses import replace
from importlib.resources import files

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from claudette.analysis import Analyzer, Report, Source
from claudette_lab.evaluation.explanations import behavioural_cases
from memnet.cache import MemoryCache
from rationales import CATEGORIES, PackError, Rationale, builtin_rationales

TERMS = files("claudette.documents").joinpath("sample.md").read_text("utf-8")
TERMINATION = "We may close your account at any time, for any reason."
AGE = Rationale("age-1", "minimum_age", 2, "The user has to be over a certain age to use the service.")


@pytest.fixture(scope="module")
def report():
    return Analyzer().analyze_text(TERMS)


def findings(report):
    return [(clause.text, finding) for clause in report.clauses for finding in clause.findings]


def categories(analyzer, text, language="en"):
    return [finding.category for finding in analyzer.judge([text], language)[0].findings]


def test_a_finding_names_its_level_rationale_and_words():
    (finding,) = Analyzer().judge([TERMINATION])[0].findings
    assert (finding.category, finding.level) == ("unilateral_termination", 3)
    assert "TER-24" in [match.id for match in finding.rationales[:2]]
    assert "close" in " ".join(TERMINATION[start:end] for start, end in finding.rationales[0].evidence)


def test_a_report_keeps_its_promises(report):
    assert report.status == "analyzed"
    assert len({finding.category for _, finding in findings(report)}) >= 7
    assert Report.from_json(report.to_json()) == report
    for clause in report.clauses:
        assert report.text[clause.start : clause.end] == clause.text
        for finding in clause.findings:
            scores = [match.score for match in finding.rationales]
            assert scores == sorted(scores, reverse=True)
            assert finding.score == scores[0]
            assert all(match.evidence for match in finding.rationales)


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.text(max_size=30), st.text(max_size=30))
def test_evidence_lies_inside_its_clause(before, after):
    text = f"{before} {TERMINATION} {after}"
    (clause,) = Analyzer([AGE]).judge([text])
    for finding in clause.findings + clause.near_misses:
        assert all(
            0 <= start < end <= len(text) for match in finding.rationales for start, end in match.evidence
        )


@pytest.mark.parametrize("category", CATEGORIES)
def test_a_category_with_no_rationales_flags_nothing(category, report):
    forgetful = Analyzer(without=[r.id for r in builtin_rationales() if r.category == category])
    assert findings(forgetful.reanalyze(report)) == [
        pair for pair in findings(report) if pair[1].category != category
    ]


def test_findings_do_not_depend_on_what_is_analysed_with_them(report):
    sources = [
        Source("a.txt", TERMS.upper().encode()),
        Source("b.txt", b""),
        Source("text.txt", TERMS.encode()),
    ]
    shouted, empty, again = Analyzer().analyze_many(sources)
    assert (empty.status, again) == ("failed", report)
    assert [(f.category, f.score) for _, f in findings(shouted)] == [
        (f.category, f.score) for _, f in findings(report)
    ]


def test_the_cache_changes_nothing():
    cache = MemoryCache()
    for options in ({}, {"without": ["TER-24"]}, {"rationales": [AGE]}, {"high_recall": True}):
        expected = Analyzer(**options).analyze_text(TERMS[:4000])
        assert [Analyzer(cache=cache, **options).analyze_text(TERMS[:4000]) for _ in range(2)] == [
            expected
        ] * 2
    assert cache


@pytest.mark.parametrize(("before", "after"), [(10, 0), (40, 0), (20, 20)])
@pytest.mark.parametrize(
    ("category", "words"),
    [
        (
            "limitation_of_liability",
            "in no event shall we be liable for any indirect or consequential damages",
        ),
        ("unilateral_termination", "we may terminate your account at any time for any reason"),
    ],
)
def test_unfair_words_are_found_anywhere_in_a_long_clause(category, words, before, after):
    filler = ["the service shows maps, photos and opening hours of shops in many towns"]
    text = ", ".join([*filler * before, f"and {words}", *filler * after]) + "."
    assert categories(Analyzer(), text) == [category]


@pytest.mark.parametrize("joint", ["; ", ", and "])
@pytest.mark.parametrize(
    ("category", "statement"),
    [
        ("arbitration", "all disputes must be resolved by binding arbitration"),
        ("limitation_of_liability", "we are not liable for any damages"),
        ("unilateral_change", "we may change these terms at any time"),
    ],
)
def test_a_short_unfair_statement_is_found_in_a_compound_sentence(category, statement, joint):
    fair = (
        "You can write to our support team by e-mail or through the help centre if you have a question about "
        "an invoice, a delivery, your password or the photos and reviews that you have posted, giving your "
        "order number and the address that you used when you signed up"
    )
    text = f"{fair}{joint}{statement}."
    alone, joined = Analyzer().judge([f"{fair}.", text])

    assert alone.findings == []
    (finding,) = joined.findings
    assert finding.category == category
    assert any(len(fair) < start < end <= len(text) for start, end in finding.rationales[0].evidence)


def test_a_list_is_judged_with_its_lead_in_and_gives_one_finding():
    text = "We are not liable for:\n\n(a) any loss of data;\n\n(b) lost profits."
    lead_in, *items = Analyzer().analyze_text(text).clauses[-3:]
    (finding,) = lead_in.findings
    assert (finding.category, finding.covers) == (
        "limitation_of_liability",
        [(i.start, i.end) for i in items],
    )
    assert [item.findings for item in items] == [[], []]


def test_a_flag_goes_with_the_rationales_that_it_cites_and_with_no_others():
    for case in behavioural_cases():
        for finding in Analyzer().judge([case.text])[0].findings:
            cited = {match.id for match in finding.rationales}
            assert finding.category not in categories(Analyzer(without=cited), case.text)
            if not finding.rationales[0].id.endswith("-0"):
                others = {r.id for r in builtin_rationales()} - cited
                assert categories(Analyzer(without=others), case.text) == [finding.category]


def test_a_category_emptied_before_it_had_a_general_rationale_stays_off():
    report = Analyzer(without=["J-1", "J-2"]).analyze_text(TERMS)
    assert "jurisdiction" not in {*report.checked, *(finding.category for _, finding in findings(report))}
    assert len(report.checked) == len(CATEGORIES) - 1


def test_a_counterexample_spares_its_own_likes_and_no_other_clause():
    idle = "We may close accounts that have not been used for two years."
    (finding,) = Analyzer().judge([idle])[0].findings
    cited = [r for r in builtin_rationales() if r.id in {match.id for match in finding.rationales}]
    analyzer = Analyzer([replace(rationale, counterexamples=(idle,)) for rationale in cited])
    assert categories(analyzer, idle) == categories(analyzer, idle.replace("two", "three")) == []
    assert categories(analyzer, TERMINATION) == ["unilateral_termination"]


def test_the_consumers_own_right_as_a_counterexample_does_not_spare_the_providers():
    twin = "You may close your account at any time, for any reason."
    refuted = [replace(r, counterexamples=(twin,)) for r in builtin_rationales() if r.id.startswith("TER-")]
    assert categories(Analyzer(refuted), TERMINATION) == ["unilateral_termination"]


@pytest.mark.parametrize(
    ("text", "ground"),
    [
        ("We are not liable for personal injury or death.", "LTD-6"),
        ("We accept no liability for gross negligence.", "LTD-11"),
        ("You cannot sue in your home courts.", "J-"),
        ("This agreement is governed by Dutch law, regardless of your country of residence.", "LAW-"),
        ("We will not notify you before we raise prices.", "PRICE-2"),
    ],
)
def test_a_denied_safeguard_is_a_term_and_no_safeguard(text, ground):
    (clause,) = Analyzer().judge([text])
    assert clause.findings[0].rationales[0].id.startswith(ground)
    assert {cue for cue in clause.cues if cue.startswith("+")} <= {"+undercut"}


def test_high_recall_only_adds(report):
    usual, eager = (
        {(t, f.category) for t, f in findings(r)}
        for r in (report, Analyzer(high_recall=True).reanalyze(report))
    )
    assert usual < eager


def test_a_new_rationale_works_from_its_text_alone():
    taught = Analyzer([AGE])
    assert categories(taught, "You must be 18 or older to use the service.") == ["minimum_age"]
    assert categories(taught, "You can reach us by e-mail on weekdays.") == []


def test_a_narrow_rationale_leaves_other_findings_alone(report):
    narrow = Rationale(
        "death-1", "unilateral_termination", 3, "The account of a user who has died is not inherited."
    )
    assert findings(Analyzer([narrow]).reanalyze(report)) == findings(report)


def test_a_narrow_rationale_matches_its_own_ground_and_not_its_whole_category():
    text = "The provider can close the account of a user who has died."
    analyzer = Analyzer([Rationale("death-1", "unilateral_termination", 3, text)])
    clauses = analyzer.judge(
        [
            "Upon the death of the account holder the account is terminated.",
            "We may terminate your account if we believe that you are a risk to other users.",
            "You may close your account at any time.",
        ]
    )
    cited = [any(r.id == "death-1" for f in clause.findings for r in f.rationales) for clause in clauses]
    assert cited == [True, False, False]


def test_rewording_a_rationale_keeps_its_score():
    reworded = Rationale("TER-24", "unilateral_termination", 3, "No reason needed.")
    usual, own = (
        analyzer.judge([TERMINATION])[0].findings[0] for analyzer in (Analyzer(), Analyzer([reworded]))
    )
    assert own.score == usual.score
    assert "No reason needed." in [match.text for match in own.rationales]


def test_an_unknown_rationale_cannot_be_taken_out():
    with pytest.raises(PackError, match="TER-99"):
        Analyzer(without=["TER-99"])


@pytest.mark.parametrize(
    ("language", "texts"),
    [
        ("de", ["Sie können Ihr Konto jederzeit schließen.", "Wir haften für Tod oder Körperverletzung."]),
        (
            "it",
            ["Puoi chiudere il tuo account in qualsiasi momento.", "Siamo responsabili per morte o lesioni."],
        ),
        ("pl", ["Możesz zamknąć swoje konto w dowolnym momencie.", "Ponosimy odpowiedzialność za śmierć."]),
    ],
)
def test_fair_twins_are_not_flagged_in_other_languages(language, texts):
    assert [clause.findings for clause in Analyzer().judge(texts, language)] == [[], []]


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("de", "Wir können Ihr Konto jederzeit ohne Angabe von Gründen kündigen oder sperren."),
        ("it", "Possiamo sospendere o chiudere il tuo account in qualsiasi momento e per qualsiasi motivo."),
        ("pl", "Możemy zawiesić lub zamknąć Twoje konto w dowolnym momencie i z dowolnego powodu."),
    ],
)
def test_other_languages_read_the_same_memory(language, text):
    (finding,) = Analyzer().judge([text], language)[0].findings
    assert (finding.category, finding.level) == ("unilateral_termination", 3)


@pytest.mark.parametrize(
    "text",
    [
        "If you paid for a period that has not ended, write to us about a refund.",
        "Except for residents of Quebec, we may amend this agreement at any time without notice.",
        "Wherever you live, you may bring claims only on an individual basis.",
    ],
)
def test_what_only_sounds_like_a_safeguard_or_a_limit_of_scope_is_none(text):
    (clause,) = Analyzer().judge([text])
    assert not clause.cues.keys() & {"+refund", "!own", "!section"}
    assert clause.set_aside == []


def test_arbitration_abroad_is_clearly_unfair():
    (clause,) = Analyzer().judge(["Any dispute shall be settled by binding arbitration in Hong Kong."])
    assert [(finding.category, finding.level) for finding in clause.findings] == [("arbitration", 3)]
