import pytest
from django.contrib.auth.models import User
from django.core.management import call_command
from django.utils import timezone
from hypothesis import given, settings
from hypothesis import strategies as st

from claudette.documents.models import Document
from claudette.documents.reports import load_report
from claudette.drafting.editing import start
from claudette.review.answers import Answer
from claudette.review.feedback import give_feedback
from claudette.review.judging import judge
from claudette.review.models import Item, Judgement, Plan
from claudette.review.progress import ReviewProgress, krippendorff_alpha
from claudette.review.settled import settled_judgements
from rationales import CATEGORIES, FIRST_RELEASE_CATEGORIES
from tests.support.factories import make_document, make_report
from tests.support.judgements import judge_clause, levels_of

TERMINATION = "unilateral_termination"
NEWER = min(CATEGORIES.keys() - FIRST_RELEASE_CATEGORIES)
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
    assert [levels_of(each) for each in settled_judgements(workspace)] == [{TERMINATION: 3}]
    assert (Item.objects.get().decided_by, desk.clause) == (str(expert.user), "")

    desk.press("undo")
    assert desk.clause and settled_judgements(workspace) == []


def test_a_ruling_stands_while_it_is_questioned(annotator, expert, clause):
    judge_clause(expert.user, clause, kind="ruling", arbitration=(2,))
    item = judge_clause(annotator.user, clause, kind="revision")

    assert item.disputed and list(item.verdict["unfair"]) == ["arbitration"]


@pytest.mark.parametrize(("kind", "standing"), [("ruling", "confirmed"), ("opinion", None)])
def test_an_annotator_cannot_overturn_a_verdict_from_another_version(
    console, annotator, expert, workspace, clause, kind, standing
):
    judge_clause(expert.user, clause, kind=kind, unilateral_termination=(3, "TER-24"))
    later = make_document(workspace, make_report([("We may close it.", "TER-24", 3)]))
    console(annotator, f"/review/documents/{later.pk}/").press("reject")

    (finding,) = load_report(later).clauses[0].findings
    assert (finding.verdict and finding.verdict.decision, finding.disputed) == (standing, True)
    assert settled_judgements(workspace) == []
    desk = console(expert, DISPUTES)
    assert str(annotator.user) in desk.text(".voices") and str(expert.user) in desk.text(".voices")
    desk.press("accept")
    assert [levels_of(each) for each in settled_judgements(workspace)] == [{TERMINATION: 3}]


def test_an_upgrade_restores_a_ruling_that_the_first_release_let_an_annotator_pass_over(
    annotator, expert, workspace, clause
):
    ruled = judge_clause(expert.user, clause, kind="ruling", unilateral_termination=(3, "TER-24"))
    later = make_document(workspace, make_report([("We may close it.", "TER-24", 3)]))
    item = judge_clause(annotator.user, later.clauses.get())
    as_released = {"verdict": item.judgements.get().answer, "decided_at": timezone.now()}
    Item.objects.filter(pk=item.pk).update(ruled=False, disputed=False, **as_released)
    Document.objects.update(restated_at=None)
    call_command("migrate", verbosity=0)

    item.refresh_from_db()
    assert (item.disputed, item.verdict) == (True, ruled.verdict)
    assert [each.clearly_count for each in Document.objects.all()] == [1, 1]
    assert settled_judgements(workspace) == []


def test_a_ruling_outranks_a_later_opinion_for_other_documents(annotator, expert, workspace, clause):
    judge_clause(annotator.user, clause)
    judge_clause(expert.user, "We may close it.", kind="ruling", unilateral_termination=(3,))
    Item.objects.filter(ruled=False).update(decided_at=timezone.now())
    third = make_document(workspace, make_report([("We may close it.", "TER-24", 3)]))

    assert third.clearly_count == 1
    assert [levels_of(each) for each in settled_judgements(workspace)] == [{TERMINATION: 3}]


@pytest.mark.parametrize(
    "page",
    [
        "/review/documents/{}/",
        "/review/data/judgements.csv",
        "/review/documents/{}/judgements.csv",
        "/documents/{}/",
        "/documents/{}/clauses/0/",
        "/documents/{}/report/csv/",
        "/documents/{}/draft/",
        "/documents/{}/draft/redline/",
        "/portfolio/?download=csv",
        "/portfolio/search/?q=close",
        "/portfolio/compare/{0}/{0}/",
        "/portfolio/compare/{0}/{0}/?download",
    ],
)
def test_whoever_saw_the_first_verdict_gives_no_independent_opinion(
    console, annotator, colleague, clause, page
):
    console(annotator).press("accept")
    start(clause.document, annotator.user)
    second = console(colleague)
    assert not second.html.css(".place a")
    as_fragment = {"HX-Request": "true"} if "clauses" in page else {}
    assert colleague.get(page.format(clause.document_id), headers=as_fragment).status_code == 200
    second.press("accept")

    assert Judgement.objects.get(user=colleague.user).kind == "revision"
    assert ReviewProgress(clause.workspace).units == []


def test_a_search_that_shows_other_clauses_leaves_the_second_reviewer_blind(
    console, annotator, colleague, workspace, clause
):
    console(annotator).press("accept")
    second = console(colleague)
    make_document(workspace, make_report([("We are not liable.", "LTD-1", 2)]))
    assert b"are not" in colleague.get("/portfolio/search/?q=liable").content
    second.press("accept")

    assert Judgement.objects.get(user=colleague.user).kind == "opinion"


def test_a_new_address_does_not_make_a_second_reviewer(owner, workspace, clause):
    judge_clause(owner.user, clause, unilateral_termination=(3,))
    User.objects.filter(pk=owner.user.pk).update(email="")
    password = dict.fromkeys(["new_password1", "new_password2"], "a long and odd phrase")
    owner.post("/account/", {"email": "new@example.org", **password})
    owner.user.refresh_from_db()
    item = judge_clause(owner.user, clause)

    assert (item.disputed, item.decided_by, item.verdict["unfair"]) == (False, "new@example.org", {})
    assert [(each["author"], each["total"]) for each in ReviewProgress(workspace).people()] == [
        ("new@example.org", 1)
    ]


def test_an_answer_that_knew_fewer_categories_neither_agrees_nor_disagrees_on_the_rest(
    annotator, colleague, workspace, clause
):
    judge(Item.of(clause).stored(), annotator.user, Answer.complete({}, FIRST_RELEASE_CATEGORIES))
    assert NEWER not in settled_judgements(workspace)[0].labels
    item = judge_clause(colleague.user, clause, **{NEWER: (2,)})
    judge_clause(annotator.user, "Another.", arbitration=(2,))
    judge_clause(colleague.user, "Another.", arbitration=(2,))

    progress = ReviewProgress(workspace)
    assert not item.disputed and list(item.verdict["unfair"]) == [NEWER]
    assert progress.alpha == 1
    assert [row.contested for row in progress.categories() if row.category.id == NEWER] == [0]


def test_withdrawn_feedback_leaves_the_queue_and_ends_its_dispute(annotator, clause):
    for kind in ("wrong", "withdrawn"):
        give_feedback(clause.document, 0, kind, TERMINATION, by="ben")
    assert not Item.objects.exists()

    judge_clause(annotator.user, clause, unilateral_termination=(3,))
    for kind, disputed in (("wrong", True), ("withdrawn", False)):
        give_feedback(clause.document, 0, kind, TERMINATION, by="ben")
        assert load_report(clause.document).clauses[0].findings[0].disputed == disputed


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
    assert "1 of the model’s 2 flags, and the model had 1 of their 1 findings" in page.text("#audit")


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
