import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rationales import Rationale, builtin_rationales
from rationales.rules import check, parse_rules, shipped_rules
from rationales.rules.actors import actors
from rationales.rules.notation import formula_of
from rationales.rules.phrases import phrase_for

MEMORY = builtin_rationales()
INDIRECT = 'If a clause is limitation of liability and mentions "indirect" then it is clearly unfair.'


def formula(text, memory=MEMORY):
    (rule,) = parse_rules(text, memory)
    return formula_of(rule)


@pytest.mark.parametrize(
    "text",
    [
        INDIRECT,
        "if a clause is a Limitation_of_Liability clause, and mentions “Indirect”, "
        "then it is always clearly unfair",
        "\ufeffWhen a sentence is limitation\xa0of liability and it contains „indirect“ "
        "then the clause is clearly unfair.\r\n",
        "If a clause is limitation of liability and mentions 'indirect' "
        'then it is clearly unfair. # it\'s "ours"',
        INDIRECT.replace("unfair.", "unfair limitation of liability."),
    ],
)
def test_ways_to_type_one_rule(text):
    assert formula(text) == (
        '∀c: Unfair(c, limitation_of_liability) ∧ Mentions(c, "indirect")'
        " → Clearly(c, limitation_of_liability)"
    )


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        (
            'If a clause does not mention "a", "b#" or "c" then it is probably not arbitration.',
            '∀c: ¬(Mentions(c, "a") ∨ Mentions(c, "b#") ∨ Mentions(c, "c"))'
            " → ¬Unfair(c, arbitration)  [weight 2]",
        ),
        (
            "If a clause is arbitration or jurisdiction then it is never clearly unfair "
            "unless the user acts.",
            "∀c ∀k∈{arbitration, jurisdiction}: Unfair(c, k) ∧ ∃j∈{arbitration, jurisdiction} Unfair(c, j)"
            " ∧ ¬Acts(user, c) → Potentially(c, k)",
        ),
        (
            'If no linked clause is unfair and mentions "a" and it is jurisdiction then it is fair.',
            '∀c: ¬∃d (Qualifies(d, c) ∧ (∃j Unfair(d, j) ∧ Mentions(d, "a"))) ∧ Unfair(c, jurisdiction)'
            " → ¬Unfair(c, jurisdiction)",
        ),
        (
            'If (its heading is like "Fees" or it mentions "a") and the provider acts '
            "then it is unilateral change.",
            '∀c: (Like(heading(c), "Fees", 0.45) ∨ Mentions(c, "a")) ∧ Acts(provider, c)'
            " → Unfair(c, unilateral_change)",
        ),
    ],
)
def test_what_a_rule_means(text, meaning):
    assert formula(text) == meaning


@pytest.mark.parametrize(
    "category", ["terms_and_conditions", "long_term", "unfair_pricing", "penalty_clause", "a_or_b", "fee_"]
)
def test_a_new_category_may_be_spelt_with_the_languages_own_words(category):
    text = f"If a clause is {category.replace('_', ' ')} and the user acts then it is fair."
    assert formula(text, [Rationale("new-1", category, 2, "New.")]).endswith(f"¬Unfair(c, {category})")


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("limitation of liability", "limitation of liabilty"),
        ("limitation of liability", "liability"),
        ("limitation of liability", "exclusion"),
        ("mentions", "mentons"),
        ('"indirect"', "indirect"),
        ("clearly unfair", "clerly unfair"),
        ("then it is", "then"),
    ],
)
def test_a_slip_gets_its_line_and_the_corrected_rule(right, wrong):
    (error,) = check(f"# Ours\n\n{INDIRECT.replace(right, wrong)}", MEMORY).errors
    assert (error.line, error.suggestion) == (3, INDIRECT)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("If a clause is bananas then it is fair.", 'no category or level "bananas"'),
        ("If a clause matches TER-99 then it is fair.", "no rationale TER-99. Did you mean TER-9"),
        ('If a clause mentions "x then it is fair.', "never closed"),
        ('If a clause mentions "!" then it is fair.', "has no words"),
        ("If a clause is arbitration", "ends too soon"),
        ('If a clause mentions "x" then it is clearly unfair.', "which category"),
        ('If a clause is arbitration or mentions "x" then it is clearly unfair.', "which category"),
        ('If it is arbitration and mentions "a" or is jurisdiction then it is fair.', "Add brackets"),
        ('If it mentions "a" then it is arbitration because TER-1.', "another category"),
        ('If its heading mentions "a" and is arbitration then it is fair.', "can only mention"),
        ('If it mentions "a b" and does not mention "b" then it is fair.', "never apply"),
        (f"{INDIRECT} {INDIRECT}", "two rules"),
        pytest.param(f'If {"(" * 900}it mentions "a"{")" * 900} then it is fair.', "brackets", id="deep"),
        pytest.param(f"{INDIRECT}\n" * 501, "more than 500", id="many"),
        pytest.param("x" * 2001, "longer than 2,000", id="long"),
    ],
)
def test_a_fault_is_explained(text, said):
    (error,) = check(text, MEMORY).errors
    assert said in str(error)


@pytest.mark.parametrize(
    ("second", "outcome"),
    [
        ('is limitation of liability and mentions "indirect" then it is not unfair', "error"),
        ('is limitation of liability and mentions "indirect loss" then it is not unfair', "error"),
        ('mentions "indirect" then it is fair', "error"),
        ('is limitation of liability and mentions "fraud" then it is potentially unfair', "error"),
        ('is limitation of liability and mentions "fraud" then it is not unfair', "warning"),
        ('is unfair and mentions "fraud" then it is potentially unfair unless it mentions "indirect"', None),
        ('is arbitration and mentions "indirect" then it is not unfair', None),
        ('is limitation of liability and mentions "indirect" then it is probably not unfair', None),
    ],
)
def test_hard_rules_that_contradict_each_other_are_found(second, outcome):
    checked = check(f"{INDIRECT}\nIf a clause {second}.", MEMORY)
    assert (bool(checked.errors), bool(checked.warnings)) == (outcome == "error", outcome == "warning")
    assert all(fault.line == 2 and "line 1" in fault.cause for fault in checked.errors + checked.warnings)
    for error in checked.errors:
        assert not check(f"{INDIRECT}\n{error.suggestion}", MEMORY).errors


def test_a_contradiction_through_another_category_is_found():
    text = 'If it mentions "a" then it is arbitration.\nIf it is arbitration then it is jurisdiction.\n'
    assert [
        error.line for error in check(f'{text}If it mentions "a" then it is not jurisdiction.', MEMORY).errors
    ] == [3]


@pytest.mark.parametrize("name", ["default", "examples", "training"])
def test_the_shipped_rules_are_clean_and_marked(name):
    checked = check(shipped_rules(name), MEMORY)
    assert checked.errors == checked.warnings == []
    assert shipped_rules(name).startswith("# Model-written")


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(st.sampled_from(shipped_rules("examples").splitlines()[2:]), st.data())
def test_any_damaged_rule_gives_a_rule_or_an_explanation(line, data):
    words = line.partition("  #")[0].split()
    scraps = st.sampled_from([*shipped_rules("examples").split(), "(", ")", "İt", "unleſſ"]) | st.text(
        max_size=3
    )
    at = data.draw(st.integers(0, len(words) - 1))
    words[at : at + data.draw(st.integers(0, 2))] = data.draw(st.lists(scraps, max_size=2))
    checked = check(" ".join(words), MEMORY)
    assert all(error.cause and error.fix for error in checked.errors)
    assert all("→" in formula_of(rule) for rule in checked.rules)


@pytest.mark.parametrize(
    ("phrase", "text", "found"),
    [
        ("indirect", "INDIRECT, or", ["INDIRECT"]),
        ("indirect", "indirectly", []),
        ("opt out", "an opt-out", ["opt-out"]),
        ("opt out", "optout", []),
        ("days' notice", "30 days’ notice", ["days’ notice"]),
        ("terminat* your", "terminating your", ["terminating your"]),
        ("we ... close", "We may close", ["We", "close"]),
        ("we ... close", "close, we say", []),
        ("$100", "US$ 100.", ["$ 100"]),
        ("$100", "100 days", []),
        ("odpowiedzialność", "ODPOWIEDZIALNOŚĆ", ["ODPOWIEDZIALNOŚĆ"]),
    ],
)
def test_what_mentions_means(phrase, text, found):
    assert [text[start:end] for start, end in phrase_for(phrase).find(text)] == found


@pytest.mark.parametrize(
    ("text", "who"),
    [
        ("You may close your account at any time.", "user"),
        ("Customers also have the right to cancel.", "user"),
        ("This agreement may be terminated by you.", "user"),
        ("You can cancel, and we will refund you.", "user"),
        ("Acme reserves the right to suspend you.", "provider"),
        ("You may be banned without notice.", "provider"),
        ("If you can't pay, we will close your account.", "provider"),
        ("Either party may terminate.", "provider user"),
        ("You or Acme may terminate.", "provider user"),
        ("We or you may terminate.", "provider user"),
        ("You may leave, and so may we.", "provider user"),
        ("You may object, but a breach will result in termination.", "provider user"),
        ("You may not resell the service.", ""),
    ],
)
def test_who_acts(text, who):
    assert actors(text) == set(who.split())
