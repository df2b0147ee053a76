"""Each sentence here comes with its meaning in plain Python, which shares nothing with the compiler."""

from hypothesis import given, settings
from hypothesis import strategies as st

from claudette.analysis.rules import RuleError, RuleSet

NAMES = {"A": "arbitration", "J": "jurisdiction"}
WORDS = ("red", "green", "blue")


def level(clause, category):
    return next((finding.level for finding in clause.findings if finding.category == category), 1)


TESTS = [(f'mentions "{word}"', lambda c, word=word: word in c.text.split()) for word in WORDS] + [
    test
    for name in NAMES.values()
    for test in (
        (f"is {name}", lambda c, name=name: level(c, name) > 1),
        (f"is clearly unfair {name}", lambda c, name=name: level(c, name) == 3),
        (f"is potentially unfair {name}", lambda c, name=name: level(c, name) == 2),
    )
]
SUBJECTS = [
    *[("it", lambda clauses, i: [clauses[i]])] * 4,
    ("the next clause", lambda clauses, i: clauses[i + 1 : i + 2]),
    ("the previous clause", lambda clauses, i: clauses[max(0, i - 1) : i]),
    ("the document", lambda clauses, i: clauses),
]
VERDICTS = [
    ("", {2, 3}),
    ("clearly unfair", {3}),
    ("potentially unfair", {2}),
    ("not", {1}),
    ("not clearly unfair", {1, 2}),
]

statements = st.tuples(st.sampled_from(SUBJECTS), st.sampled_from(TESTS), st.booleans())
rules = st.tuples(
    st.lists(statements, min_size=1, max_size=3),
    st.sampled_from([("and", all), ("or", any)]),
    st.sampled_from(["", "", "", "probably", "very probably"]),
    st.sampled_from(VERDICTS),
    st.sampled_from(list(NAMES.values())),
)
findings = st.tuples(st.sampled_from(list(NAMES)), st.sampled_from([2, 3]), st.floats(0.1, 1))
lines = st.tuples(st.lists(st.sampled_from(WORDS), min_size=1), st.lists(findings, unique_by=lambda f: f[0]))


def deny(words):
    return words.replace("is ", "is not ", 1).replace("mentions", "does not mention")


def sentence(rule):
    parts, (connective, _), strength, (verdict, _), category = rule
    said = [f"{subject} {deny(words) if negated else words}" for (subject, _), (words, _), negated in parts]
    return f"If {f' {connective} '.join(said)} then it is {strength} {verdict} {category}."


def holds(rule, clauses, i):
    parts, (_, combine), _, (_, allowed), category = rule
    applies = combine(
        any(map(test, among(clauses, i))) != negated for (_, among), (_, test), negated in parts
    )
    return not applies or level(clauses[i], category) in allowed


@settings(max_examples=250, derandomize=True, deadline=None, database=None)
@given(st.lists(rules, min_size=2, max_size=6), st.lists(lines, min_size=1, max_size=6))
def test_hard_rules_hold_and_every_change_names_a_rule(report_of, offered, document):
    accepted, ruleset = [], RuleSet([])
    for rule in offered:
        try:
            ruleset = RuleSet.parse("\n".join(map(sentence, [*accepted, rule])))
            accepted.append(rule)
        except RuleError as error:
            assert "contradicts" in error.cause or "never apply" in error.cause
    before, report = (report_of(*((" ".join(words), *found) for words, found in document)) for _ in range(2))

    ruleset.apply(report, embed=None)

    for i, (old, new) in enumerate(zip(before.clauses, report.clauses, strict=True)):
        assert all(holds(rule, report.clauses, i) for rule in accepted if not rule[2])
        assert all(finding.rationales for finding in new.findings)
        named = {finding.category for finding in new.findings + new.removed if finding.rules}
        assert {name for name in NAMES.values() if level(old, name) != level(new, name)} <= named
