from claudette.learning.families import FAMILIES
from claudette.learning.material import gather
from claudette.learning.models import TrainingRun
from claudette.learning.snapshots import start_run
from claudette.learning.tasks import start_due_runs
from claudette.portfolio.deleting import delete_documents
from claudette.review.answers import Answer, Aside
from claudette.review.judging import judge
from tests.learning.clauses import FAIR, UNFAIR, judge_some
from tests.support.factories import make_document, make_report
from tests.support.judgements import judge_clause


def examples(run):
    material = gather(run)
    return {example.passage.text: example for example in (*material.lessons, *material.held_out)}


def test_too_few_judgements_are_refused_and_a_double_click_starts_one(annotator, expert):
    assert "needs 10 judged clauses in English, not 0" in expert.post("/models/en/retrain/", follow=True).text
    judge_some(annotator.user)
    for _ in range(2):
        page = expert.post("/models/en/retrain/", follow=True)
    assert TrainingRun.objects.count() == 1
    assert "No worker is running" in page.text
    expert.post("/models/en/1/cancel/")
    assert "It was cancelled" in annotator.get("/models/en/1/").text


def test_the_snapshot_is_frozen_but_loses_deleted_documents(workspace, annotator, document):
    judge_some(annotator.user)
    judge_clause(annotator.user, clause := document.clauses.get(position=1))
    run = start_run(workspace, FAMILIES["en"], "somebody")
    judge_some(annotator.user, [FAIR[0], FAIR[20]], **UNFAIR)
    assert set(examples(run)) == {*FAIR[:12], clause.text}
    assert not any(examples(run)[FAIR[0]].labels.values())
    delete_documents(workspace, workspace.documents.all(), "somebody")
    assert set(examples(run)) == set(FAIR[:12])


def test_the_audit_set_and_its_twins_are_never_learnt_from(workspace, annotator):
    judge_some(annotator.user, FAIR[:6], audit=True)
    judge_some(annotator.user, [*FAIR[6:20], *(text.upper() for text in FAIR[:6])])
    make_document(workspace, make_report(FAIR))
    material = gather(start_run(workspace, FAMILIES["en"], "somebody"))
    assert material.lessons and {example.passage.text for example in material.lessons} <= set(FAIR[6:20])
    assert material.anchors and material.witnesses
    assert sorted(each.text for each in (*material.anchors, *material.witnesses)) == sorted(FAIR[20:])


def test_a_term_that_was_set_aside_is_still_of_its_kind_and_other_categories_are_left_open(
    workspace, annotator
):
    for item in judge_some(annotator.user):
        judge(item, annotator.user, Answer.complete({"arbitration": Aside("safeguarded")}, ["jurisdiction"]))
    example = examples(start_run(workspace, FAMILIES["en"], "somebody"))[FAIR[0]]
    assert example.labels == {"arbitration": True, "jurisdiction": False}


def test_the_threshold_counts_new_judgements_for_each_model(annotator, expert):
    assert expert.post("/models/en/automate/", {"threshold": 1}).status_code == 400
    expert.post("/models/en/automate/", {"threshold": 10})
    judge_some(annotator.user, FAIR[:9])
    judge_some(annotator.user, FAIR[10:15], language="de")
    judge_some(annotator.user, FAIR[15:20], language="pl")
    start_due_runs()
    assert [run.family for run in TrainingRun.objects.all()] == ["multi"]

    expert.post("/models/multi/1/cancel/")
    judge_some(annotator.user, FAIR[9:10])
    for _ in range(2):
        start_due_runs()
    assert [run.family for run in TrainingRun.objects.order_by("pk")] == ["multi", "en"]
