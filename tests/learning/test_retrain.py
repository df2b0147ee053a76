"""From judgements to better reports, with real training."""

from claudette.documents.reports import load_report
from claudette.learning.families import FAMILIES
from claudette.learning.models import TrainingRun
from claudette.learning.versions import live_number
from tests.learning.clauses import (
    FAIR,
    INDEMNITIES,
    KNOWN,
    UNFAIR,
    UNSEEN_FAIR,
    UNSEEN_INDEMNITIES,
    judge_some,
)
from tests.support.factories import analyse, make_workspace, run_jobs

ENGLISH = FAMILIES["en"]
TERMS = "\n\n".join([*UNSEEN_INDEMNITIES, *KNOWN, *UNSEEN_FAIR])


def flags(document):
    return {
        clause.text: {finding.category for finding in clause.findings}
        for clause in load_report(document).clauses
    }


def retrain(expert):
    expert.post("/models/en/retrain/")
    run_jobs("training")
    run = TrainingRun.objects.latest("pk")
    assert run.state == "done", run.error
    return run


def test_corrections_carry_to_unseen_clauses_and_wrong_labels_do_not_go_live(
    workspace, annotator, expert, monkeypatch, settings
):
    settings.LEASE_SECONDS = 3600  # the thread that renews leases cannot see into a test's transaction
    elsewhere = make_workspace()
    before = flags(analyse(elsewhere, TERMS))
    assert not any(before[text] for text in (*UNSEEN_INDEMNITIES, *UNSEEN_FAIR))
    judge_some(annotator.user, FAIR)
    judge_some(annotator.user, INDEMNITIES, **UNFAIR)
    judge_some(annotator.user, INDEMNITIES[::4], audit=True, **UNFAIR)
    expert.post("/models/en/automate/", {"promote": "on"})

    run = retrain(expert)
    assert run.comparison.verdict.kind == "better"
    assert live_number(workspace, ENGLISH) == 1
    assert "Limitation of liability" in annotator.get(run.get_absolute_url()).text
    assert b"front desk" not in bytes(run.model_file.data)
    document = analyse(workspace, TERMS)
    after = flags(document)
    assert document.current.model == run.model_id
    assert sum("limitation_of_liability" in after[text] for text in UNSEEN_INDEMNITIES) >= 3
    assert all(category in after[text] for text, category in KNOWN.items())
    assert not any(after[text] for text in UNSEEN_FAIR)
    assert flags(analyse(elsewhere, TERMS)) == before

    # One label in five is now wrong, held-out ones included. This candidate runs uncompiled, to save time.
    judge_some(annotator.user, FAIR[::5], **UNFAIR)
    judge_some(annotator.user, INDEMNITIES[::5])
    with monkeypatch.context() as patch:
        patch.setenv("CLAUDETTE_ENGINE", "torch")
        run = retrain(expert)
    assert run.compared_with == 1 and run.comparison.verdict.kind != "better"
    assert live_number(workspace, ENGLISH) == 1

    assert "1 stored document was analysed" in expert.post("/models/en/0/promote/", follow=True).text
    expert.post("/rationales/reanalyse/")
    run_jobs("analysis")
    document.refresh_from_db()
    assert flags(document) == before
