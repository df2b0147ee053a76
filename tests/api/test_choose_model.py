from claudette.documents.configuration import current_draft, shipped_id
from claudette.documents.models import StoredModel
from claudette.learning.models import TrainingRun
from tests.api.clients import problem, texts
from tests.support.factories import run_jobs


def test_the_live_model_is_the_one_that_reports_name(api):
    batch = api.start(*texts(1))
    run_jobs()
    live = [each for each in api.get("/models").json()["items"] if each["live"] and "en" in each["languages"]]
    assert [each["model"] for each in live] == [api.results(batch)[0]["model"]]


def test_a_version_is_promoted_and_rolled_back(api, other_api, workspace):
    assert problem(api.post("/models/en/train")) == (409, "refused")  # nothing has been judged
    file = StoredModel.objects.create(workspace=workspace, data=b"")
    TrainingRun.objects.create(
        workspace=workspace,
        family="en",
        number=1,
        base=shipped_id("en"),
        state="done",
        model_file=file,
        snapshot=[],
        last_judgement=0,
    )
    assert problem(other_api.post("/models/en/versions/1/promote")) == (404, "not_found")
    for number, in_use in ((1, [file.pk]), (0, [])):
        assert api.post(f"/models/en/versions/{number}/promote").json()["live"]
        assert current_draft(workspace).model_files == in_use
