import pytest

from claudette.analysis.report import Report
from claudette.analysis.rules import RuleSet, undo_rules
from rationales import Rationale

INDIRECT = 'If a clause is limitation of liability and mentions "indirect" then it is clearly unfair.'
LTD, TER = ("LTD", 2, 0.7), ("TER", 2, 0.7)


def apply(report, *rules, rationales=()):
    RuleSet.parse("\n".join(rules), rationales).apply(report, embed=None)
    return [[finding.level for finding in clause.findings] for clause in report.clauses]


def test_a_rule_raises_only_the_findings_it_describes(report_of):
    report = report_of(
        ("No INDIRECT loss.", LTD, TER), ("Directly or indirectly.", LTD), "An indirect route."
    )
    assert apply(report, INDIRECT) == [[3, 2], [2], []]
    raised, other = report.clauses[0].findings
    assert (raised.rules, raised.level_before_rules, other.rules) == ([INDIRECT], 2, [])


def test_a_rule_is_named_even_where_it_changes_nothing(report_of):
    report = report_of(("No indirect loss.", ("LTD", 3, 0.9)))
    apply(report, f"{INDIRECT}  # ours")
    finding = report.clauses[0].findings[0]
    assert (finding.rules, finding.level_before_rules) == ([INDIRECT], None)


def test_a_barely_flagged_finding_is_raised_and_not_dropped(report_of):
    assert apply(report_of(("No indirect loss.", ("LTD", 2, 0.4))), INDIRECT) == [[3]]


def test_a_removed_finding_stays_visible(report_of):
    rule = "If a clause is unilateral termination and only the user acts then it is not unfair."
    report = report_of(
        ("You may terminate at any time.", ("TER", 3, 0.99)), ("You or we may terminate.", TER)
    )
    assert apply(report, rule) == [[], [2]]
    assert [(finding.level, finding.rules) for finding in report.clauses[0].removed] == [(3, [rule])]


@pytest.mark.parametrize(
    ("because", "level", "text"),
    [
        (' because "No collective redress."', 2, "No collective redress."),
        (" because A-4", 3, "The arbitration is held outside"),
        ("", 2, "If a clause mentions"),
    ],
)
def test_a_rule_that_adds_a_finding_supplies_its_rationale(report_of, because, level, text):
    report = report_of("Hello.", "You waive any class-action.")
    assert apply(report, f'If a clause mentions "class action" then it is arbitration{because}') == [
        [],
        [level],
    ]
    (match,) = report.clauses[1].findings[0].rationales
    assert match.text.startswith(text)
    assert [report.text[slice(*span)] for span in match.evidence] == ["class-action"]


def test_rules_act_on_each_others_findings_in_any_order(report_of):
    adding = 'If a clause mentions "loss" then it is limitation of liability.'
    assert apply(report_of("No indirect loss."), INDIRECT, adding) == [[3]]


@pytest.mark.parametrize(
    ("strength", "left"), [("possibly", 3), ("probably", 2), ("very probably", 1), ("", 0)]
)
def test_a_weighted_rule_yields_to_a_confident_network(report_of, strength, left):
    report = report_of(*(("Any loss.", ("LTD", 2, score)) for score in (0.5, 0.7, 0.9, 0.99)))
    apply(report, f'If a clause mentions "loss" then it is {strength} not unfair.')
    assert len(report.flagged) == left


def test_probably_promotes_a_near_miss_but_not_a_plainly_fair_clause(report_of):
    report = report_of(("Any loss.", ("LTD", 2, 0.2)), "Any loss.", ("Other.", ("LTD", 2, 0.39)))
    rule = 'If a clause mentions "loss" then it is probably limitation of liability.'
    assert apply(report, rule) == [[2], [], []]
    assert report.clauses[0].findings[0].score == pytest.approx(0.649, abs=0.001)


def test_a_hard_rule_beats_a_weighted_one(report_of):
    lowering = "If a clause is unfair then it is very probably potentially unfair."
    assert apply(
        report_of(("No indirect loss.", LTD), ("No loss.", ("LTD", 3, 0.9))), INDIRECT, lowering
    ) == [[3], [2]]


@pytest.mark.parametrize(
    ("condition", "raised"),
    [
        ('the next clause mentions "beta"', "a"),
        ('the previous clause mentions "beta"', "c"),
        ('the next clause does not mention "beta"', "bc"),
        ('a neighbouring clause mentions "alpha" and is unilateral termination', ""),
        ('a neighbouring clause mentions "beta" and is unilateral termination', "ac"),
        ('its heading mentions "fees"', "c"),
        ('the section mentions "alpha" and "beta"', "ab"),
        ('the section mentions "alpha" and mentions "beta"', "ab"),
        ('the document mentions "gamma"', "abc"),
        ('the document does not mention "gamma"', ""),
        ("no clause in the section is unilateral termination", "c"),
        ("some clause in the document is arbitration", ""),
        ("it is limited by the next sentence", "c"),
        ('a linked clause mentions "consumer*"', "c"),
        ("it matches LTD-1", "abc"),
        ("it matches LTD-2", ""),
    ],
)
def test_conditions_on_the_surroundings(report_of, condition, raised):
    report = report_of(
        "# Risks",
        ("alpha", LTD),
        ("beta", LTD, TER),
        "# Fees",
        ("gamma", LTD),
        "This does not apply to consumers.",
    )
    apply(report, f"If a clause is limitation of liability and {condition} then it is clearly unfair.")
    assert (
        "".join(name for name, c in zip("abc", report.flagged, strict=True) if c.findings[0].level == 3)
        == raised
    )


def test_a_finding_can_spread_through_a_whole_list(report_of):
    report = report_of(("First.", ("A", 2, 0.7)), *["or this;"] * 30, "The end.", "or this;")
    rule = 'If the previous clause is arbitration and it mentions "or" then it is arbitration.'
    assert apply(report, rule) == [[2]] * 31 + [[], []]


def test_rules_can_name_a_new_category(report_of):
    renewal = Rationale("renew-1", "auto_renewal", 2, "It renews by itself.")
    report = report_of("Your plan renews.")
    apply(
        report, 'If a clause mentions "renew*" then it is auto-renewal because renew-1.', rationales=[renewal]
    )
    assert report.clauses[0].findings[0].category == "auto_renewal"


def test_rules_can_be_undone_on_a_stored_report(report_of):
    lines = ("No indirect loss.", LTD), ("You may leave.", TER), ("No class action.", ("A", 2, 0.2))
    report = report_of(*lines)
    rules = (
        "If only the user acts then it is not unilateral termination.",
        'If a clause mentions "class" then it is arbitration.',
    )
    assert apply(report, INDIRECT, *rules) == [[3], [], [2]]
    stored = Report.from_json(report.to_json())
    undo_rules(stored)
    assert stored == report_of(*lines)


def test_the_fingerprint_ignores_comments_and_spacing():
    fingerprint = RuleSet.parse(INDIRECT).fingerprint
    assert RuleSet.parse(f"# Ours\r\n\r\n  {INDIRECT} # why\r\n").fingerprint == fingerprint
    assert RuleSet.parse(INDIRECT.replace("indirect", "direct")).fingerprint != fingerprint
