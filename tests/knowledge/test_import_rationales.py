import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from claudette.documents.configuration import current_configuration, current_draft, draft_of
from claudette.knowledge.editing import Amendment, save
from claudette.knowledge.models import Revision
from rationales import PackError, Rationale, dump_pack
from tests.knowledge.pets import FORM
from tests.support.factories import make_workspace

GOOD = dump_pack([Rationale("fees-1", "fees", 2, "Fees are never refunded – at all.")])


def send(client, data, **answers):
    return client.post(
        "/rationales/import/", {"pack": SimpleUploadedFile("p.toml", data), **answers}, follow=True
    )


def answer(client, page, **answers):
    form = page.context["form"]
    chosen = {clash.field: answers.get(clash.given.id, clash.answer) for clash in form.clashes}
    return client.post("/rationales/import/", {"read": form["read"].value(), **chosen}, follow=True)


@pytest.mark.parametrize("query", ["", "?own"])
def test_an_export_carries_all_of_a_workspaces_work_to_another(workspace, expert, stranger, query):
    expert.post(
        "/rationales/new/", FORM | {"legal_basis": "Point 1(h)", "counterexamples": "Bring your dog."}
    )
    house = {"remedy": "Ask for reasons.", "wording": "{We} give reasons."}
    expert.post("/rationales/id/CH-1/edit/", {"text": "They change it at will.", "level": 3} | house)
    expert.post("/rationales/id/notice/edit/", {"text": "A month’s notice."})
    expert.post("/rationales/id/A-1/retire/")
    pack = expert.get(f"/rationales/export/{query}").content
    assert "Saved 4 changes" in send(stranger, pack).text
    draft = current_draft(stranger.user.memberships.get().workspace)
    assert draft == current_draft(workspace) and draft.without == ["A-1"]
    assert draft.memory()["CH-1"].wording == house["wording"]
    assert "Nothing differs" in send(stranger, pack).text


def test_the_receivers_work_is_shown_beside_the_packs_and_kept_unless_given_up(workspace, expert, stranger):
    stranger.post("/rationales/new/", FORM | {"text": "Theirs."})
    pack = stranger.get("/rationales/export/").content
    expert.post("/rationales/new/", FORM | {"text": "Ours."})
    expert.post("/rationales/id/CH-1/edit/", {"text": "They change it at will.", "level": 3})
    expert.post("/rationales/id/A-1/retire/")
    before, page = current_draft(workspace), send(expert, pack)
    assert "<del>Ours.</del>" in page.text and "<ins>Theirs.</ins>" in page.text
    assert current_draft(workspace) == before

    answer(expert, page)
    draft = current_draft(workspace)
    assert [each.text for each in draft.rationales] == ["Ours.", "Theirs.", "They change it at will."]
    assert draft.without == ["A-1"]

    # An answer holds only for what its giver saw.
    page = send(expert, pack)
    expert.post("/rationales/id/CH-1/edit/", {"text": "Newer.", "level": 3, "based_on": 1})
    page = answer(expert, page, **{"CH-1": "theirs", "A-1": "theirs"})
    assert "<del>Newer.</del>" in page.text
    answer(expert, page, **{"CH-1": "theirs"})
    draft = current_draft(workspace)
    assert ([each.text for each in draft.rationales], draft.without) == (["Ours.", "Theirs."], [])


def test_a_pack_as_windows_saves_it_gives_the_same(workspace, expert):
    send(expert, GOOD.replace("\n", "\r\n").encode("utf-8-sig"))
    assert dump_pack(current_draft(workspace).rationales) == GOOD


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (GOOD.encode("utf-16"), "not UTF-8"),
        (b"[[rationale]\n", "not valid TOML"),
    ],
)
def test_a_faulty_pack_imports_nothing(expert, data, cause):
    assert cause in send(expert, data).text
    assert not Revision.objects.exists()


def test_packs_cannot_add_up_to_more_than_a_worker_reads(workspace):
    def large(prefix):
        examples = tuple(f"{number} {'x' * 4900}" for number in range(200))
        return Amendment([Rationale(f"{prefix}-{n}", "fees", 2, "Text.", examples) for n in range(3)])

    save(workspace, large("a"), "somebody")
    with pytest.raises(PackError, match="at most"):
        save(workspace, large("b"), "somebody")
    assert Revision.objects.count() == 3


@settings(max_examples=20, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(st.text(min_size=1).filter(str.strip), min_size=3, max_size=5))
def test_whatever_is_saved_reaches_the_workers_unchanged(db, texts):
    workspace, (text, author, *examples) = make_workspace(), texts
    change = Amendment([Rationale("x-1", "x", 2, text, tuple(examples), author, (author,))])
    assert [len(save(workspace, change, "somebody")) for _ in range(2)] == [1, 0]
    assert draft_of(current_configuration(workspace)).rationales == current_draft(workspace).rationales
