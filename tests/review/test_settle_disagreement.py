import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from claudette.documents.feedback import give_feedback
from claudette.review.agreement import krippendorff_alpha
from claudette.review.models import Item, Plan
from claudette.review.settled import settled_judgements
from tests.support.factories import make_document, make_report
from tests.support.judgements import judge_clause

TERMINATION = "unilateral_termination"
DISPUTES = "/review/disagreements/"


@pytest.fixture
def clause(workspace, plan, annotator, colleague):
    plan(double=100)
    return make_document(workspace, make_report([("We may close it.", "TER-24", 3)])).clauses.get()


def test_the_second_annotator_is_blind_and_agreement_joins_their_reasons(
    console, annotator, colleague, workspace, clause
):
    first = console(annotator)
    first.press("accept", **{f"rationale-{TERMINATION}": "TER-2"})
    second = console(colleague)

    assert not first.clause and second.form[f"rationale-{TERMINATION}"] == ["TER-24"]
    assert str(annotator.user) not in second.html.html
    second.press("accept")
    assert [each.rationale_ids for each in settled_judgements(workspace)] == [("TER-2", "TER-24")]
    assert not Item.objects.get().waiting


@pytest.mark.parametrize("other", [{"category": []}, {f"level-{TERMINATION}": "2"}])
def test_a_disagreement_has_no_verdict_until_an_expert_rules(
    console, annotator, colleague, expert, workspace, clause, other
):
    console(annotator).press("accept")
    console(colleague).press("accept", **other)
    assert settled_judgements(workspace) == []

    desk = console(expert, DISPUTES)
    assert str(annotator.user) in desk.text(".voices") and str(colleague.user) in desk.text(".voices")
    desk.press(desk.html.css_first(".voices button").attributes["value"])
    assert [each.levels for each in settled_judgements(workspace)] == [{TERMINATION: 3}]
    assert (Item.objects.get().decided_by, desk.clause) == (str(expert.user), "")

    desk.press("undo")
    assert desk.clause and settled_judgements(workspace) == []


def test_a_ruling_stands_while_it_is_questioned(annotator, expert, clause):
    judge_clause(expert.user, clause, kind="ruling", arbitration=(2,))
    item = judge_clause(annotator.user, clause, kind="revision")

    assert item.disputed and list(item.verdict["unfair"]) == ["arbitration"]


def test_feedback_that_contradicts_a_verdict_goes_to_an_expert(console, annotator, expert, clause):
    judge_clause(annotator.user, clause, unilateral_termination=(3, "TER-24"))
    give_feedback(clause.document, 0, "right", TERMINATION, by="ada")
    assert not console(expert, DISPUTES).clause

    give_feedback(clause.document, 0, "wrong", TERMINATION, by="ben")
    desk = console(expert, DISPUTES)
    assert "ben said" in desk.text(".why")
    desk.press("skip")
    assert Item.objects.get().disputed
    desk.press("unskip")
    desk.press("reject")
    assert not Item.objects.get().disputed


def test_somebody_working_alone_is_not_made_to_wait(console, owner, workspace, document, plan):
    plan(double=100)
    console(owner).work_off()

    assert not Item.objects.filter(waiting=True).exists()


def test_the_progress_page_measures_independent_opinions_and_the_audit_set(
    console, annotator, colleague, expert, document
):
    close, liable, password, write = (document.clauses.get(position=n) for n in (2, 4, 1, 6))
    for person in (annotator, colleague):
        judge_clause(person.user, close, audit=True, unilateral_termination=(3,))
        judge_clause(person.user, password)
        judge_clause(person.user, liable, audit=True)
    judge_clause(annotator.user, write, unilateral_termination=(3,))
    judge_clause(colleague.user, write)
    judge_clause(expert.user, write, kind="ruling")
    page = console(annotator, "/review/progress/")

    assert page.text("#alpha") == "0.53"  # 1 - (2 * 7) / (2 * 3 * 5)
    assert "1 of the model’s 2 flags, and the model had 1 of their 1 finding" in page.text("#audit")


def test_only_experts_set_the_shares(annotator, expert, workspace):
    def post(client, audit):
        return client.post("/review/progress/", {"double_percent": 30, "audit_percent": audit}).status_code

    assert [post(annotator, 5), post(expert, 100), post(expert, 5)] == [403, 200, 302]
    assert (Plan.of(workspace).double_percent, Plan.of(workspace).audit_percent) == (30, 5)


def test_alpha_of_krippendorffs_example_with_missing_values():
    units = ["111", "2232", "3333", "3333", "2222", "1234", "4444", "1121", "2222", "555", "11", "3"]

    assert krippendorff_alpha(units) == pytest.approx(0.743, abs=5e-4)
    assert krippendorff_alpha(["11", "11"]) is None


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.text("abc", max_size=4), max_size=12))
def test_alpha_is_one_exactly_when_everybody_agrees(units):
    alpha = krippendorff_alpha(units)

    assert alpha is None or (alpha == 1) == all(len(set(unit)) < 2 for unit in units)
