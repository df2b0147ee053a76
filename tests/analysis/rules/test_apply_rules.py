import pytest

from claudette.analysis.report import SetAside
from claudette.analysis.rules import RuleSet
from rationales import Rationale
from rationales.rules.notation import formula_of

INDIRECT = 'If a clause is limitation of liability and mentions "indirect" then it is clearly unfair.'
LTD, TER = ("LTD", 2, 0.7), ("TER", 2, 0.7)


def apply(report, *rules, rationales=(), retired=()):
    RuleSet.parse("\n".join(rules), rationales).apply(report, None, retired)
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
    report.clauses[-1].cues = dict.fromkeys(["!above", "@limitation_of_liability"], (0, 0))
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
    renewal = Rationale("renew-1", "pet_fees", 2, "It renews by itself.")
    report = report_of("Your plan renews.")
    apply(report, 'If a clause mentions "renew*" then it is pet-fees because renew-1.', rationales=[renewal])
    assert report.clauses[0].findings[0].category == "pet_fees"


def test_a_retired_rationale_is_not_cited_and_its_rule_still_holds(report_of):
    report, rule = (
        report_of("No class action."),
        'If a clause mentions "class" then it is arbitration because A-4',
    )
    assert apply(report, rule, retired={"A-4"}) == [[3]]
    assert [match.text for match in report.clauses[0].findings[0].rationales] == [rule]


@pytest.mark.parametrize(
    ("rule", "standing", "aside"),
    [
        ('mentions "loss" then it is limitation of liability', [2], 0),
        ("is limitation of liability then it is clearly unfair", [3], 0),
        ("matches LTD-1 then it is potentially unfair", [2], 0),
        ('mentions "loss" then it is very probably limitation of liability', [], 1),
        ("is limitation of liability then it is not clearly unfair", [], 1),
        ('mentions "loss" then it is not unfair', [], 0),
    ],
)
def test_only_a_hard_rule_that_says_unfair_wins_over_setting_aside(report_of, rule, standing, aside):
    report = report_of(("No loss.", LTD))
    (clause,) = report.clauses
    clause.findings, clause.set_aside = [], clause.findings
    clause.set_aside[0].set_aside_because = SetAside("safeguarded", [(0, 2)])
    assert apply(report, f"If a clause {rule}.") == [standing]
    assert len(clause.set_aside) == aside and all(finding.stands for finding in clause.findings)
    assert len([each for each in (*clause.findings, *clause.set_aside, *clause.removed) if each.rules]) == 1


@pytest.mark.parametrize(
    ("rule", "level", "covered"),
    [
        ('is limitation of liability and mentions "death" then it is clearly unfair', [3], 2),
        ('mentions "death" then it is limitation of liability', [2], 2),
        ('mentions "storms" then it is limitation of liability', [2], 2),
        ('mentions "delay" then it is not unfair', [2], 1),
        ('is unfair and does not mention "death" then it is not unfair', [2], 1),
        ('mentions "storms" then it is not unfair', [], 0),
    ],
)
def test_a_list_keeps_one_finding_at_the_level_of_its_worst_item(report_of, rule, level, covered):
    report = report_of(("In storms we are not liable for:", LTD), "delay;", "death.")
    lead_in, *items = report.clauses
    lead_in.findings[0].covers = [(item.start, item.end) for item in items]
    assert apply(report, f"If a clause {rule}.") == [level, [], []]
    assert sum(len(finding.covers) for finding in lead_in.findings) == covered


@pytest.mark.parametrize("name", ["unfair", "clearly", "not", "unfair_arbitration", "it", "not_unfair", "a"])
def test_a_new_category_does_not_change_what_a_rule_means(name):
    text = """If a clause is unfair and mentions "x" then it is clearly unfair.
    If a clause is unfair arbitration or it mentions "y" then it is probably not unfair."""
    before, after = (
        [(formula_of(rule), rule.allowed) for rule in RuleSet.parse(text, own).rules]
        for own in ([], [Rationale("own-1", name, 2, "Ours.")])
    )
    assert after == before


@pytest.mark.parametrize(
    ("said", "key", "category"),
    [
        ("is penalty clause", "own-1", "penalty_clause"),
        ("is time-bar", "time_bar-1", "time_bar"),
        ("matches penalty", "penalty", "fees"),
        ("matches PEN-1", "PEN-1", "pensions"),
        ("is fees and charges", "own-1", "fees_and_charges"),
        ("is Łatwe Opłaty", "own-1", "łatwe_opłaty"),
    ],
)
def test_a_rule_means_ones_own_category_whatever_has_been_built_in_since(said, key, category):
    rules = RuleSet.parse(
        f"If a clause {said} then it is clearly unfair.", [Rationale(key, category, 2, "Ours.")]
    )
    assert rules.rules[0].categories == (category,)
