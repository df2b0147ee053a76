import io

import docx
import pytest

from claudette.documents.submitting import reanalyse
from claudette.drafting import editing, views
from claudette.drafting.checking import Checker
from claudette.drafting.models import ContractDraft, DraftPassage
from claudette.portfolio.deleting import delete_documents
from tests.support.factories import run_jobs

JSON = {"Accept": "application/json"}


@pytest.fixture
def draft(annotator, document, monkeypatch):
    monkeypatch.setattr(views, "PATIENCE_SECONDS", 0)  # no worker runs here
    assert annotator.post(f"/documents/{document.pk}/draft/start/").status_code == 302
    return ContractDraft.objects.get()


def change(client, draft, do="save", number=0, **fields):
    address = f"{draft.get_absolute_url()}passages/{number}/"
    return client.post(address, {"do": do, "seen": 0, **fields}, headers=JSON)


def states(client, draft):
    answer = client.get(f"{draft.get_absolute_url()}state/", headers=JSON).json()
    return [passage["state"] for passage in answer["passages"]], answer["counter"]


def test_the_result_shows_the_remedy_and_the_suggestion(viewer, document):
    page = viewer.get(document.get_absolute_url()).text
    assert "refund what was prepaid" in page and "<ins>" in page and "Model-written, not legal advice" in page


def test_nothing_counts_as_fixed_until_it_is_checked(annotator, draft):
    assert "No worker is running" in change(annotator, draft, text="").json()["problem"]
    assert states(annotator, draft) == (["checking", "open"], "2 left")
    Checker().check_due()
    assert states(annotator, draft) == (["fixed", "open"], "1 left · 1 fixed")


def test_a_flag_that_merely_vanishes_is_not_fixed(annotator, draft):
    change(annotator, draft, text="Our office is in Lisbon.")
    Checker().check_due()
    assert states(annotator, draft) == (["unrecognised", "open"], "1 left · 1 to check")


def test_a_check_that_fails_does_not_look_fair(annotator, draft, monkeypatch):
    monkeypatch.setattr("claudette.drafting.checking.Recheck.outcomes", lambda *_: 1 / 0)
    change(annotator, draft, text="")
    Checker().check_due()
    assert states(annotator, draft)[0] == ["unchecked", "open"]


def test_a_stale_edit_is_refused_but_a_repeated_one_is_not(annotator, expert, draft):
    assert [change(annotator, draft, text="Mine.").status_code for _ in range(2)] == [200, 200]
    answer = change(expert, draft, text="Theirs.")
    assert answer.status_code == 409 and answer.json()["passages"][0]["words"]["text"] == "Mine."


@pytest.mark.parametrize("fields", [{"text": "x" * 20_000}, {"note": "x" * 3000}, {"do": "burn"}])
def test_bad_input_changes_nothing(annotator, draft, fields):
    assert change(annotator, draft, **fields).status_code == 400
    assert draft.edits() == []


def test_typed_text_stays_text(annotator, draft):
    change(annotator, draft, text="</script><img src=x>\0 fine", note="<b>\0")
    assert "<img src=x>" not in annotator.get(draft.get_absolute_url()).text
    assert annotator.get(f"{draft.get_absolute_url()}redline/").status_code == 200


def test_a_viewer_may_only_read_and_a_stranger_not_even_that(viewer, stranger, draft):
    assert viewer.get(draft.get_absolute_url()).status_code == 200
    assert change(viewer, draft, "accept").status_code == 403
    assert stranger.get(f"/documents/{draft.pk}/draft/").status_code == 404


def test_accepting_the_rest_spares_what_was_decided(annotator, draft):
    change(annotator, draft, "keep", text=draft.passages.first().original)
    annotator.post(f"{draft.get_absolute_url()}accept/")
    assert [passage.is_edited for passage in draft.passages.all()] == [False, True]


def test_the_redline_is_of_the_text_that_was_edited(annotator, workspace, draft):
    change(annotator, draft, text="We may close your account for fraud.")
    reanalyse(workspace, workspace.documents.all())
    run_jobs()
    assert "analysed again" in annotator.get(draft.get_absolute_url()).text
    redline = docx.Document(io.BytesIO(annotator.get(f"{draft.get_absolute_url()}redline/").content))
    assert "fraud" in "".join(redline.element.xpath("//w:ins//w:t/text()"))


def test_finishing_files_one_new_version(annotator, workspace, draft):
    address = f"{draft.get_absolute_url()}finish/"
    assert "Nothing has been changed" in annotator.post(address, follow=True).text
    change(annotator, draft, text="")
    for _ in range(2):
        annotator.post(address)
    run_jobs()
    old, new = workspace.services.get().versions.all()
    assert old.document == draft.document and not new.document.clauses.filter(text__contains="close your")
    assert "/compare/" in annotator.get(f"{draft.get_absolute_url()}filed/").url


def test_a_draft_goes_with_its_document(workspace, document, annotator):
    editing.start(document, annotator.user)
    delete_documents(workspace, workspace.documents.all(), None)
    assert not ContractDraft.objects.exists() and not DraftPassage.objects.exists()
