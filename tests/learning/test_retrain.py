"""From judgements to better reports, with real training."""

from claudette.documents.reports import load_report
from claudette.knowledge.editing import Amendment, save
from claudette.learning.families import FAMILIES
from claudette.learning.models import TrainingRun
from claudette.learning.versions import live_number
from rationales import Rationale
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
    return {c.text: {finding.category for finding in c.findings} for c in load_report(document).clauses}


def count(found, category):
    return sum(category in found[text] for text in UNSEEN_INDEMNITIES)


def retrain(expert):
    expert.post("/models/en/retrain/")
    run_jobs("training")
    run = TrainingRun.objects.latest("pk")
    assert run.state == "done", run.error
    return run


def test_corrections_carry_to_unseen_clauses_and_wrong_labels_do_not_go_live(workspace, annotator, expert):
    elsewhere = make_workspace()
    before = flags(analyse(elsewhere, TERMS))
    assert count(before, "limitation_of_liability") <= 1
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
    assert count(after, "limitation_of_liability") >= 4
    assert all(category in after[text] for text, category in KNOWN.items())
    assert all(after[text] == before[text] for text in (*KNOWN, *UNSEEN_FAIR))
    assert flags(analyse(elsewhere, TERMS)) == before

    # One label in five is now wrong, held-out ones included.
    judge_some(annotator.user, FAIR[::5], **UNFAIR)
    judge_some(annotator.user, INDEMNITIES[::5])
    run = retrain(expert)
    assert run.compared_with == 1 and run.comparison.verdict.kind != "better"
    assert live_number(workspace, ENGLISH) == 1

    assert "1 stored document was analysed" in expert.post("/models/en/0/promote/", follow=True).text
    expert.post("/rationales/reanalyse/")
    run_jobs("analysis")
    document.refresh_from_db()
    assert flags(document) == before


def test_an_own_category_learns_and_those_never_asked_about_stay_as_they_were(workspace, annotator, expert):
    save(workspace, Amendment([Rationale("bills-1", "bills", 2, "The consumer foots the bill.")]), "somebody")
    before = flags(analyse(workspace, TERMS))
    workspace.documents.all().delete()
    judge_some(annotator.user, FAIR[:20], covered=["bills"])
    judge_some(annotator.user, INDEMNITIES, covered=["bills"], bills=(2, "bills-1"))
    run = retrain(expert)
    assert "Bills" in expert.get(run.get_absolute_url()).text
    expert.post("/models/en/1/promote/")
    after = flags(analyse(workspace, TERMS))
    assert count(before, "bills") <= 1 and count(after, "bills") >= 4
    assert not any("bills" in after[text] for text in (*KNOWN, *UNSEEN_FAIR))
    assert {text: found - {"bills"} for text, found in after.items()} == {
        text: found - {"bills"} for text, found in before.items()
    }
