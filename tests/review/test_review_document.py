from functools import partial

import pytest

from claudette.analysis.report import Finding, GivenSafeguard, MissingSafeguard, RationaleMatch, SetAside
from claudette.documents.models import Analysis
from claudette.documents.reports import judge_whole, load_report, restate, store_report
from claudette.documents.submitting import reanalyse
from claudette.portfolio.deleting import delete_documents
from claudette.review.models import Item, Judgement, SignOff
from claudette.review.settled import settled_judgements
from claudette.review.signing import review_status
from claudette.review.verdicts import add_verdicts
from rationales import CATEGORIES, FIRST_RELEASE_CATEGORIES
from tests.review.conftest import twin_lists
from tests.support.factories import make_document, make_report, run_jobs
from tests.support.judgements import judge_clause, levels_of

TERMINATION = "unilateral_termination"
NEWER = min(CATEGORIES.keys() - FIRST_RELEASE_CATEGORIES)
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
    desk.sign()
    assert "not liable" in desk.clause and review_status(document) is None

    desk.press("reject")
    missed = {"category": "unilateral_change", "rationale-unilateral_change": "CH-2"}
    desk = console(annotator, f"{path}?clause=5")
    desk.press("accept", **missed)
    page = desk.sign()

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
    console(annotator, path).sign()
    console(annotator, path).sign()
    assert review_status(document) and SignOff.objects.count() == 1

    desk = console(annotator, f"{path}?clause=1")
    desk.press("accept", category="arbitration", **{"level-arbitration": "2"})
    assert review_status(document) is None
    assert "The findings have changed since" in annotator.get(f"/documents/{document.pk}/").text
    desk.press("undo")
    assert review_status(document) and "password" in desk.clause


@pytest.fixture
def judged(annotator, document):
    for position in (2, 4):
        judge_clause(annotator.user, document.clauses.get(position=position))


def test_a_signature_covers_only_what_its_signer_saw(console, annotator, colleague, document, path, judged):
    desk = console(annotator, f"{path}?clause=6")
    judge_clause(colleague.user, document.clauses.get(position=1), arbitration=(2,))
    desk.press("reject")

    assert "changed after your page loaded" in desk.sign() and review_status(document) is None
    assert "is signed off" in console(annotator, path).sign()


def test_an_expert_signs_after_an_annotator(console, annotator, expert, document, path, judged):
    console(annotator, path).sign()
    desk = console(expert, path)
    assert not desk.html.css("#standing form[hidden]")
    desk.sign()

    assert all(f"Signed off by {each.user}" in review_status(document) for each in (annotator, expert))


def test_what_was_judged_and_signed_on_an_older_report_says_nothing_of_newer_categories(
    console, annotator, workspace
):
    def analysed_again(*findings):
        report = make_report([(CLOSE, "TER-24", 3)], checked=list(CATEGORIES))
        report.clauses[0].findings += findings
        analysis = Analysis.objects.create(
            workspace=workspace, document=document, configuration=document.current.configuration
        )
        store_report(analysis, report, add_verdicts)
        document.refresh_from_db()

    document = make_document(
        workspace, make_report([(CLOSE, "TER-24", 3)], checked=[*FIRST_RELEASE_CATEGORIES])
    )
    desk = console(annotator, path := f"/review/documents/{document.pk}/")
    assert "was not checked for" in desk.text(".answer")
    desk.press("reject")
    desk.sign()
    analysed_again()
    assert "checked for more kinds" in console(annotator, path).text("#standing")

    ground = CATEGORIES[NEWER].grounds[0]
    analysed_again(Finding(NEWER, 2, 0.9, [RationaleMatch(ground.id, ground.text, 0.9, [])]))
    assert [each[2] for each in verdicts(document)] == ["rejected", None]
    assert console(annotator, path).form["category"] == [NEWER]


def test_a_reviewer_sees_safeguards_and_overrules_a_finding_that_was_set_aside(console, annotator, workspace):
    report = make_report([(CLOSE, "TER-24", 3), "We will warn you first."])
    close, warn = report.clauses
    close.set_aside, close.findings = close.findings, []
    close.set_aside[0].set_aside_because = SetAside("safeguarded", [(warn.start, warn.end)])
    close.set_aside[0].safeguards = [GivenSafeguard("notice", "You are told.", (warn.start, warn.end))]
    close.set_aside[0].missing = [MissingSafeguard("free_exit", "No way out.")]
    document = make_document(workspace, report)
    desk = console(annotator, f"/review/documents/{document.pk}/")
    assert desk.text(".safeguards") == "✓ You are told. We will warn you first. Missing: No way out."
    assert desk.form[f"level-{TERMINATION}"] == ["safeguarded"]

    desk.press("accept", **{f"level-{TERMINATION}": "3"})
    document.refresh_from_db()
    assert (document.clearly_count, verdicts(document)[0][2]) == (1, "confirmed")


@pytest.mark.parametrize("reason", ["safeguarded", "out_of_scope"])
def test_a_finding_that_a_reviewer_sets_aside_is_still_a_term_of_its_kind(
    console, annotator, workspace, document, path, reason
):
    console(annotator, path).press("accept", **{f"level-{TERMINATION}": reason})
    document.refresh_from_db()

    (finding,), (settled,) = load_report(document).clauses[2].set_aside, settled_judgements(workspace)
    assert (finding.set_aside_because.reason, finding.verdict.decision) == (reason, "set_aside")
    assert (document.clearly_count, settled.labels[TERMINATION], levels_of(settled)) == (0, True, {})


def test_a_finding_that_covers_a_list_is_judged_once(console, annotator, workspace):
    report = make_report([("We may close your account:", "TER-24", 3), "(a) at will;", "(b) unannounced."])
    lead_in, *items = report.clauses
    for item in items:
        item.lead_in = (lead_in.start, lead_in.end)
    lead_in.findings[0].covers = [(item.start, item.end) for item in items]
    path = f"/review/documents/{make_document(workspace, report).pk}/"
    desk = console(annotator, path)
    assert desk.text(".listed") == "(a) at will; (b) unannounced."
    desk.press("accept")
    assert "1 of 1 flagged" in desk.text("#standing")

    console(annotator, f"{path}?clause=1").press("reject")
    assert [each.labels.get(TERMINATION) for each in settled_judgements(workspace)] == [True, None]


def test_headings_are_not_offered(console, annotator, document, path):
    desk = console(annotator, f"{path}?clause=3")
    assert "not liable" in desk.clause and not desk.html.css("a.heading")

    assert desk.press("reject", clause=3, key=document.clauses.get(position=3).key).status_code == 400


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


def test_the_same_words_under_another_outer_lead_in_are_another_clause(console, annotator, workspace):
    document = make_document(workspace, twin_lists())
    console(annotator, f"/review/documents/{document.pk}/?clause=5").press("reject")

    assert [each[2] for each in verdicts(document)] == [None, "rejected"]
    assert settled_judgements(workspace)[0].item.passage().whole.startswith("You may: terminate the account:")


def test_verdicts_survive_another_splitter(annotator, workspace):
    first, second = "We may close your account whenever we like;", "we are not liable for what follows."
    split = make_document(workspace, make_report([(first, "TER-24", 3), (second, "LTD-1", 2)]))
    judge_clause(annotator.user, f"{first} {second}", unilateral_termination=(3,))
    Item.objects.update(document=split)
    restate([split.pk], partial(judge_whole, add_verdicts))
    assert [each[2] for each in verdicts(split)] == ["confirmed", "rejected"]

    Item.objects.all().delete()
    joined = make_document(workspace, make_report([(f"{first} {second}", "LTD-1", 2)]))
    judge_clause(annotator.user, first, unilateral_termination=(3,))
    Item.objects.update(document=joined)
    restate([joined.pk], partial(judge_whole, add_verdicts))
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
