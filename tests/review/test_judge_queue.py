from datetime import timedelta

import pytest
from django.utils import timezone

from claudette.portfolio.deleting import delete_documents
from claudette.review.feedback import give_feedback
from claudette.review.models import Item, Judgement, Refill, Twin
from claudette.review.settled import settled_judgements
from tests.support.factories import make_document, make_report, run_jobs
from tests.support.judgements import judge_clause, levels_of

pytestmark = pytest.mark.usefixtures("plan")
TERMINATION = "unilateral_termination"


def distinct_clauses(count):
    return [" ".join(f"{n * 7 + k:x}word" for k in range(7)) + "." for n in range(count)]


def test_the_most_doubtful_clause_comes_first_with_its_context_and_reason(console, annotator, document):
    desk = console(annotator)

    assert desk.clause == "We may add new features to the service."
    assert "indirect or consequential damages" in desk.text(".context")
    assert "nearly flagged this as “Unilateral change” (40%)" in desk.text(".why")
    assert "whenever it likes" in desk.text(".option")
    assert console(annotator).clause == desk.clause


def test_accepting_stores_the_proposal_and_every_clause_is_asked_once(
    console, annotator, workspace, document
):
    met = console(annotator).work_off()

    assert sorted(met) == sorted(document.clauses.filter(heading=False).values_list("text", flat=True))
    unfair = {
        each.rationale_ids: levels_of(each) for each in settled_judgements(workspace) if levels_of(each)
    }
    assert unfair == {("TER-24",): {TERMINATION: 3}, ("LTD-1",): {"limitation_of_liability": 2}}
    document.refresh_from_db()
    assert document.reviewed


def test_category_level_and_rationales_can_be_changed(console, annotator, workspace, document):
    changes = {f"level-{TERMINATION}": "2", f"rationale-{TERMINATION}": ["TER-2"], "level-arbitration": "3"}
    console(annotator).skip_to("close").press("accept", category=[TERMINATION, "arbitration"], **changes)

    (settled,) = settled_judgements(workspace)
    assert levels_of(settled) == {TERMINATION: 2, "arbitration": 3}
    assert (settled.rationale_ids, settled.unexplained) == (("TER-2",), ("arbitration",))
    assert settled.labels["jurisdiction"] is False


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"category": "nonsense", "level-nonsense": "2"}, "no category"),
        ({f"level-{TERMINATION}": "7"}, "level"),
        ({f"rationale-{TERMINATION}": "LTD-1"}, "no rationale"),
        ({"token": "x"}, "Reload"),
    ],
)
def test_a_malformed_answer_is_refused(console, annotator, document, changes, cause):
    response = console(annotator).skip_to("close").press("accept", **changes)

    assert response.status_code == 400 and cause in response.text
    assert not Judgement.objects.answered().exists()


def test_sending_twice_counts_once(console, annotator, document):
    desk = console(annotator)
    form = desk.form | {"action": "reject"}
    desk.send(form)
    following = desk.clause
    desk.send(form)

    assert (Judgement.objects.count(), desk.clause) == (1, following)


def test_an_answer_corrected_after_a_lost_reply_counts(console, annotator, workspace, document):
    desk = console(annotator).skip_to("close")
    form = desk.form
    for action, levels in (("accept", {TERMINATION: 3}), ("reject", {}), ("accept", {TERMINATION: 3})):
        desk.send(form | {"action": action})
        assert [levels_of(each) for each in settled_judgements(workspace)] == [levels]


def test_undo_goes_back_step_by_step_and_only_adds_rows(console, annotator, workspace, document):
    desk = console(annotator)
    first = desk.clause
    desk.press("accept", category="arbitration", **{"level-arbitration": "3"})
    second = desk.clause
    desk.press("skip")

    undo = desk.form | {"action": "undo"}
    desk.send(undo)
    desk.send(undo)
    assert desk.clause == second and len(settled_judgements(workspace)) == 1
    desk.press("undo")
    assert (desk.clause, desk.form["category"]) == (first, ["arbitration"])
    assert (settled_judgements(workspace), Judgement.objects.count()) == ([], 4)
    with pytest.raises(TypeError):
        Judgement.objects.first().save()


def test_nobody_can_undo_a_colleagues_step(console, annotator, colleague, workspace, document):
    console(annotator).press("reject")
    console(colleague).press("undo", step=Judgement.objects.get().pk)

    assert len(settled_judgements(workspace)) == 1


def test_skipped_clauses_go_to_others_and_can_be_brought_back(console, annotator, colleague, document):
    desk = console(annotator)
    skipped = desk.work_off("skip")
    assert console(colleague).clause == skipped[0]

    desk.press("unskip")
    assert desk.work_off() == skipped[1:]


def test_a_lease_keeps_colleagues_apart_until_it_expires(console, annotator, colleague, expert, document):
    slow = console(annotator)
    assert console(colleague).clause != slow.clause

    Item.objects.filter(leased_to=annotator.user).update(leased_until=timezone.now() - timedelta(seconds=1))
    quick = console(expert)
    assert quick.clause == slow.clause
    quick.press("reject")
    slow.press("reject")
    assert Item.objects.get(verdict__isnull=False).decided_by == f"{expert.user} and {annotator.user}"


def test_an_answer_for_another_workspaces_clause_is_not_stored(console, annotator, stranger, document):
    form = console(annotator).form | {"action": "reject"}
    response = console(stranger).send(form)

    assert "not saved" in response.text and not Judgement.objects.exists()


def test_feedback_from_a_result_page_jumps_the_queue(console, annotator, colleague, document):
    give_feedback(document, 2, "right", TERMINATION, by="ada")
    give_feedback(document, 6, "missed", "arbitration", by="ada")
    desk = console(colleague)

    assert "write to us" in desk.clause and "ada said" in desk.text(".why")
    desk.press("reject")
    assert "close your account" in desk.clause


def test_near_duplicates_are_passed_over_until_their_original_goes(console, annotator, workspace):
    words = (
        "{} may suspend or close your account at any time and for any reason, with or without giving notice."
    )
    documents = {
        name: make_document(workspace, make_report([(words.format(name), "TER-24", 3)]))
        for name in ("Acme", "Bolt")
    }
    (met,) = console(annotator).work_off()
    assert Twin.objects.count() == 1

    delete_documents(workspace, workspace.documents.filter(pk=documents.pop(met[:4]).pk), None)
    assert console(annotator).clause.startswith(*documents)


def test_a_new_document_is_weighed_against_what_was_queued(console, annotator, workspace):
    make_document(workspace, make_report(distinct_clauses(30)))
    console(annotator).press("accept")
    make_document(workspace)
    desk = console(annotator)
    desk.press("accept")

    assert "new features" in desk.clause


def test_the_audit_set_is_its_share_of_the_queue_whatever_the_model_says(console, annotator, workspace, plan):
    plan(audit=10)
    clauses = distinct_clauses(200)
    other = make_document(
        workspace, make_report([(text, "TER-24", 3) for text in clauses[:100]] + clauses[100:])
    )
    console(annotator)

    audited = Item.objects.filter(audit=True)
    assert (audited.count(), Item.objects.count()) == (4, 44)
    lowest = other.clauses.order_by("text_hash").values_list("text", flat=True)[:4]
    assert {item.text for item in audited} == set(lowest)
    judge_clause(annotator.user, lowest[0])
    assert [each.audit for each in settled_judgements(workspace)] == [True]


def test_a_worker_refills_the_queue_before_it_runs_dry(console, annotator, workspace):
    make_document(workspace, make_report(distinct_clauses(100)))
    desk = console(annotator)
    while not Refill.objects.exists():
        desk.press("accept")
    assert Item.objects.filter(waiting=True).count() > 10

    run_jobs("background")
    assert Item.objects.filter(waiting=True).count() == 41


def test_similar_judged_clauses_are_shown_but_not_from_other_workspaces(annotator, stranger, document):
    judge_clause(annotator.user, "We may close your account for any reason.", unilateral_termination=(3,))
    judge_clause(annotator.user, "Prices include tax.")
    judge_clause(annotator.user, document.clauses.get(position=2))
    judge_clause(stranger.user, "We may close your account at any time, secretly.")
    page = annotator.get(f"/review/documents/{document.pk}/2/similar/").text

    assert page.count('class="precedent"') == 1
    assert "account for any reason" in page and "Unilateral termination" in page


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("de", "Wir dürfen Ihr Konto jederzeit schließen."),
        ("it", "La società può chiudere l’account."),
        ("pl", "Możemy zamknąć konto użytkownika."),
    ],
)
def test_clauses_in_other_languages_are_judged_alike(console, annotator, workspace, language, text):
    report = make_report([(text, "TER-24", 3)], language=language)
    report.clauses[0].language = language
    make_document(workspace, report)
    desk = console(annotator)
    assert desk.text(f"[lang={language}] #clause") == text
    desk.press("accept")

    assert [(each.item.language, each.item.text) for each in settled_judgements(workspace)] == [
        (language, text)
    ]
