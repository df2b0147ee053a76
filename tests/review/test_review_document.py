import pytest

from claudette.documents.deleting import delete_documents
from claudette.documents.reports import load_report
from claudette.documents.submitting import reanalyse
from claudette.review.models import Item, Judgement, SignOff
from claudette.review.signing import review_status
from tests.support.factories import make_document, make_report, run_jobs
from tests.support.judgements import judge_clause

TERMINATION = "unilateral_termination"
CLOSE = "We may close your account at any time, for any reason."


def verdicts(document):
    return [
        (clause.text[:14], finding.category, finding.verdict and finding.verdict.decision)
        for clause in load_report(document).clauses
        for finding in clause.findings
    ]


@pytest.fixture
def path(document):
    return f"/review/documents/{document.pk}/"


def test_working_through_marking_a_missed_clause_and_signing_off(console, annotator, viewer, document, path):
    desk = console(annotator, path)
    assert desk.clause == CLOSE
    desk.press("accept", **{f"level-{TERMINATION}": "2"})
    annotator.post(f"{path}sign-off/")
    assert "not liable" in desk.clause and review_status(document) is None

    desk.press("reject")
    missed = {"category": "unilateral_change", "rationale-unilateral_change": "CH-2"}
    console(annotator, f"{path}?clause=5").press("accept", **missed)
    page = annotator.post(f"{path}sign-off/", follow=True).text

    assert f"Signed off by {annotator.user}" in page
    confirmed, rejected, added = (clause.findings[0] for clause in load_report(document).flagged)
    assert (confirmed.level, confirmed.final_level, confirmed.verdict.reviewer) == (3, 2, str(annotator.user))
    assert [each[:7] for each in confirmed.verdict.rationales] == ["TER-24:"]
    assert not rejected.stands
    assert (added.verdict.decision, added.rationales[0].id) == ("added", "CH-2")
    assert all(
        not each.verdict for clause in document.current.stored.report().clauses for each in clause.findings
    )
    exported = viewer.get(f"/documents/{document.pk}/report/csv/").text
    assert all(f"{word} by {annotator.user}" in exported for word in ("Confirmed", "Rejected", "Added"))


def test_a_sign_off_lapses_when_a_verdict_changes(console, annotator, document, path):
    for position in (2, 4):
        judge_clause(annotator.user, document.clauses.get(position=position))
    annotator.post(f"{path}sign-off/")
    annotator.post(f"{path}sign-off/")
    assert review_status(document) and SignOff.objects.count() == 1

    desk = console(annotator, f"{path}?clause=1")
    desk.press("accept", category="arbitration", **{"level-arbitration": "2"})
    assert review_status(document) is None
    desk.press("undo")
    assert review_status(document) and "password" in desk.clause


def test_changing_a_colleagues_verdict_is_a_dispute_unless_an_expert_does_it(
    console, annotator, colleague, expert, document, path
):
    console(annotator, path).press("accept")
    console(colleague, f"{path}?clause=2").press("reject")
    assert verdicts(document)[0][2] is None

    console(expert, f"{path}?clause=2").press("reject")
    assert verdicts(document)[0][2] == "rejected"
    assert list(Judgement.objects.order_by("pk").values_list("kind", flat=True)) == [
        "opinion",
        "revision",
        "ruling",
    ]


def test_verdicts_survive_a_new_model(annotator, workspace, document):
    judge_clause(annotator.user, document.clauses.get(position=2))
    judge_clause(annotator.user, document.clauses.get(position=1), arbitration=(2,))
    reanalyse(workspace, workspace.documents.all())
    run_jobs("analysis")
    document.refresh_from_db()

    assert document.current.model != "en-test"
    assert {(CLOSE[:14], TERMINATION, "rejected"), ("You must keep ", "arbitration", "added")} <= {
        *verdicts(document)
    }


@pytest.mark.parametrize(
    ("judged", "later", "carried"),
    [
        (f"4.1 {CLOSE}", f"(c) {CLOSE}", True),
        (CLOSE, CLOSE.replace(" at ", "\nat "), True),
        ("Wir dürfen „jederzeit“ kündigen.", '§ 3 Wir dürfen "jederzeit" kündigen.', True),
        ("Możemy zamknąć konto.", "• Możemy zamknąć konto.", True),
        ("Possiamo chiudere l’account.", "Non possiamo chiudere l’account.", False),
        ("We give 30 days' notice.", "We give 3 days' notice.", False),
    ],
)
def test_verdicts_carry_over_to_unchanged_words_only(annotator, stranger, workspace, judged, later, carried):
    judge_clause(annotator.user, make_document(workspace, make_report([judged])).clauses.get())
    foreign = stranger.user.memberships.get().workspace
    new, other = (make_document(each, make_report([(later, "TER-24", 3)])) for each in (workspace, foreign))

    assert (verdicts(new)[0][2], verdicts(other)[0][2]) == ("rejected" if carried else None, None)


def test_the_same_words_under_another_lead_in_are_another_clause(annotator, workspace):
    def listing(lead_in):
        report = make_report([lead_in, ("(a) personal injury", "LTD-1", 3)])
        report.clauses[1].lead_in = (0, len(lead_in))
        return make_document(workspace, report)

    liable, exempt = listing("We are liable for:"), listing("We are not liable for:")
    judge_clause(annotator.user, liable.clauses.get(position=1))

    assert (verdicts(liable)[0][2], verdicts(exempt)[0][2]) == ("rejected", None)


def test_verdicts_survive_another_splitter(annotator, workspace):
    first, second = "We may close your account whenever we like;", "we are not liable for what follows."
    split = make_document(workspace, make_report([(first, "TER-24", 3), (second, "LTD-1", 2)]))
    judge_clause(annotator.user, f"{first} {second}", unilateral_termination=(3,))
    Item.objects.update(document=split)
    assert [each[2] for each in verdicts(split)] == ["confirmed", "rejected"]

    Item.objects.all().delete()
    joined = make_document(workspace, make_report([(f"{first} {second}", "LTD-1", 2)]))
    judge_clause(annotator.user, first, unilateral_termination=(3,))
    Item.objects.update(document=joined)
    assert [each[2] for each in verdicts(joined)] == [None, "added"]  # nobody judged the second half


def test_deleting_counts_the_judgements_offers_them_and_takes_them_along(
    console, expert, workspace, document, path
):
    desk = console(expert, path)
    desk.press("accept")
    desk.press("reject")
    console(expert)
    judge_clause(expert.user, "Something else.")

    page = console(expert, f"/documents/{document.pk}/delete/")
    assert "2 judgements go with it" in page.text(".notice")
    assert expert.get(page.html.css_first(".notice a").attributes["href"]).getvalue().count(b"\n") == 2
    delete_documents(workspace, workspace.documents.all(), None)
    assert (Item.objects.get().text, Judgement.objects.count()) == ("Something else.", 1)
