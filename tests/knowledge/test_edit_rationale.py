from claudette.documents.configuration import current_draft
from claudette.knowledge.catalogue import entries, history
from rationales import CATEGORIES, builtin_rationales

SHIPPED = next(rationale for rationale in builtin_rationales() if rationale.id == "CH-1")
EDIT = "/rationales/id/CH-1/edit/"


def test_new_wording_does_not_keep_the_experts_credit(workspace, expert):
    expert.post(EDIT, {"text": SHIPPED.text, "level": 3})
    assert entries(workspace)["CH-1"].rationale.author == SHIPPED.author
    expert.post(EDIT, {"text": "<b>They</b> change it at will.", "level": 3, "based_on": 1})
    assert entries(workspace)["CH-1"].rationale.author == str(expert.user)
    assert "&lt;b&gt;They" in expert.get("/rationales/?show=own").text


def test_history_tells_each_step_and_leads_back_to_the_shipped_state(workspace, expert, viewer):
    expert.post(EDIT, {"text": "They change it at will.", "level": 2, "note": "Shorter"})
    expert.post("/rationales/id/CH-1/retire/")
    assert current_draft(workspace).without == ["CH-1"]
    assert SHIPPED.text in expert.get(f"{EDIT}?revision=0").text
    expert.post(EDIT, {"text": SHIPPED.text, "level": 2, "based_on": 2})

    deeds = [deed for _, deed in history(workspace, entries(workspace)["CH-1"])]
    assert deeds == ["Brought back", "Retired", "Changed: Text, Credit", "As shipped"]
    assert "Shorter" in viewer.get("/rationales/id/CH-1/").text
    draft = current_draft(workspace)
    assert (draft.rationales, draft.without) == ([], [])


def test_the_later_of_two_editors_is_told_and_keeps_what_the_other_added(workspace, expert, owner):
    owner.post(EDIT, {"text": "First.", "level": 3, "examples": "Theirs.", "based_on": 0})
    page = expert.post(EDIT, {"text": "Second.", "level": 2, "examples": "Mine.", "based_on": 0})
    assert page.status_code == 409
    assert "<del>First.</del>" in page.text and "<ins>Second.</ins>" in page.text
    assert entries(workspace)["CH-1"].rationale.text == "First."
    expert.post(EDIT, page.context["form"].data)
    saved = entries(workspace)["CH-1"].rationale
    assert (saved.text, saved.level, saved.examples) == ("Second.", 3, ("Theirs.", "Mine."))


def test_a_safeguard_is_edited_and_retired_without_becoming_a_category(workspace, expert):
    expert.post("/rationales/id/notice/edit/", {"text": "A month’s notice.", "examples": "We write first."})
    draft = current_draft(workspace)
    assert [(each.id, each.examples) for each in draft.rationales] == [("notice", ("We write first.",))]
    assert (
        draft.categories() == CATEGORIES and "A month’s notice." in expert.get("/rationales/safeguards/").text
    )
    expert.post("/rationales/id/notice/retire/")
    assert current_draft(workspace).without == ["notice"]


def test_a_category_with_nothing_left_is_pointed_out(expert):
    for rationale in builtin_rationales():
        if rationale.category == "jurisdiction":
            expert.post(f"/rationales/id/{rationale.id}/retire/")
    assert "Not checked: all retired" in expert.get("/rationales/").text


def test_high_recall_is_a_switch_for_the_workspace(workspace, expert):
    for wanted in (True, False):
        expert.post("/rationales/sensitivity/", {"high_recall": wanted})
        assert current_draft(workspace).high_recall is wanted
