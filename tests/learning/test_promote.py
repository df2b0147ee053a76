from claudette.documents.configuration import current_draft
from claudette.documents.models import StoredModel
from claudette.learning.families import FAMILIES
from claudette.learning.tasks import carry_live_models_forward
from claudette.learning.training import KEPT_CANDIDATES, discard_old_candidates
from claudette.learning.versions import live_number, promote, rollback_number, runs, versions
from tests.learning.clauses import make_version
from tests.support.factories import run_jobs

ENGLISH = FAMILIES["en"]


def test_rolling_back_retraces_the_promotions(workspace, expert):
    first, _, third = (make_version(workspace, number) for number in (1, 2, 3))
    for number in (1, 3, 3):
        expert.post(f"/models/en/{number}/promote/")
    assert current_draft(workspace).model_files == [third.model_file_id]
    assert "Roll back to version 1" in expert.get("/models/").text
    expert.post("/models/en/1/promote/")
    assert current_draft(workspace).model_files == [first.model_file_id]
    assert rollback_number(workspace, ENGLISH) == 0
    expert.post("/models/en/0/promote/")
    assert current_draft(workspace).model_files == []
    assert rollback_number(workspace, ENGLISH) is None


def test_each_language_has_its_own_live_model(workspace):
    make_version(workspace, 1)
    multi = make_version(workspace, 1, "multi")
    promote(workspace, FAMILIES["multi"], 1, "somebody")
    assert current_draft(workspace).model_files == [multi.model_file_id]
    assert [(each.family, each.number) for each in versions(workspace) if each.live] == [
        ("en", 0),
        ("multi", 1),
    ]


def test_another_workspaces_version_can_be_neither_seen_nor_used(workspace, stranger):
    make_version(workspace, 1)
    assert stranger.get("/models/en/1/").status_code == 404
    assert "cannot go live" in stranger.post("/models/en/1/promote/", follow=True).text
    assert live_number(workspace, ENGLISH) == 0


def test_automation_gives_way_to_a_person_who_changed_the_live_model_meanwhile(workspace):
    for number in (1, 2):
        make_version(workspace, number)
    promote(workspace, ENGLISH, 1, "somebody")
    promote(workspace, ENGLISH, 2, "automation", replacing=0)
    assert live_number(workspace, ENGLISH) == 1


def test_only_old_versions_that_were_never_live_are_discarded(workspace, expert):
    for number in range(1, KEPT_CANDIDATES + 3):
        make_version(workspace, number)
    for number in (1, 0):
        promote(workspace, ENGLISH, number, "somebody")
    discard_old_candidates(workspace, ENGLISH)
    assert StoredModel.objects.count() == KEPT_CANDIDATES + 1
    assert "cannot go live" in expert.post("/models/en/2/promote/", follow=True).text


def test_a_version_of_another_shipped_model_never_serves_and_is_tried_again_only_once(workspace, expert):
    make_version(workspace, 1, base="en-earlier")
    expert.post("/models/en/1/promote/")
    assert current_draft(workspace).model_files == [] and live_number(workspace, ENGLISH) == 0
    for _ in range(2):
        run_jobs("training")
        carry_live_models_forward()
    assert [(run.carries, run.state) for run in runs(workspace, ENGLISH)] == [(1, "failed"), (0, "done")]
    assert "The shipped model serves until" in expert.get("/models/").text


def test_rolling_back_to_an_outdated_version_gives_its_successor(workspace):
    make_version(workspace, 1, base="en-earlier")
    make_version(workspace, 2, carries=1)
    promote(workspace, ENGLISH, 1, "somebody")
    assert (live_number(workspace, ENGLISH), rollback_number(workspace, ENGLISH)) == (2, 0)
