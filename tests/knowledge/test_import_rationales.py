import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from claudette.documents.configuration import current_configuration, current_draft, draft_of
from claudette.knowledge.changes import Change
from claudette.knowledge.editing import save
from claudette.knowledge.models import Revision
from rationales import PackError, Rationale, dump_pack
from tests.knowledge.renewals import FORM
from tests.support.factories import make_workspace

GOOD = dump_pack([Rationale("fees-1", "fees", 2, "Fees are never refunded – at all.")])


def send(client, data):
    return client.post("/rationales/import/", {"pack": SimpleUploadedFile("pack.toml", data)}, follow=True)


@pytest.mark.parametrize("query", ["", "?own"])
def test_an_export_carries_a_workspaces_rationales_to_another(workspace, expert, stranger, query):
    expert.post("/rationales/new/", FORM | {"legal_basis": "Annex, point 1(h)"})
    expert.post("/rationales/id/CH-1/edit/", {"text": "They change it at will.", "level": 3})
    expert.post("/rationales/id/A-1/retire/")
    pack = expert.get(f"/rationales/export/{query}").content
    assert b"--without A-1" in pack
    assert "Saved 2 rationales" in send(stranger, pack).text
    other = stranger.user.memberships.get().workspace
    assert current_draft(other).rationales == current_draft(workspace).rationales
    assert "Nothing differs" in send(stranger, pack).text


def test_a_pack_as_windows_saves_it_gives_the_same(workspace, expert):
    send(expert, GOOD.replace("\n", "\r\n").encode("utf-8-sig"))
    assert dump_pack(current_draft(workspace).rationales) == GOOD


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (GOOD.encode("utf-16"), "not UTF-8"),
        (b"[[rationale]\n", "not valid TOML"),
        (f"{GOOD}\n{GOOD.replace('fees-1', 'A-1')}".encode(), "A-1 is a rationale of arbitration"),
    ],
)
def test_a_faulty_pack_imports_nothing(expert, data, cause):
    assert cause in send(expert, data).text
    assert not Revision.objects.exists()


def test_packs_cannot_add_up_to_more_than_a_worker_reads(workspace):
    def large(prefix):
        examples = tuple(f"{number} {'x' * 4900}" for number in range(200))
        return Change([Rationale(f"{prefix}-{n}", "fees", 2, "Text.", examples) for n in range(3)])

    save(workspace, large("a"), "somebody")
    with pytest.raises(PackError, match="at most"):
        save(workspace, large("b"), "somebody")
    assert Revision.objects.count() == 3


@settings(max_examples=20, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(st.text(min_size=1).filter(str.strip), min_size=3, max_size=5))
def test_whatever_is_saved_reaches_the_workers_unchanged(db, texts):
    workspace, (text, author, *examples) = make_workspace(), texts
    change = Change([Rationale("x-1", "x", 2, text, tuple(examples), author, (author,))])
    assert [save(workspace, change, "somebody") for _ in range(2)] == [1, 0]
    assert draft_of(current_configuration(workspace)).rationales == current_draft(workspace).rationales
