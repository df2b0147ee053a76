from html import escape

from rationales import CATEGORIES, GROUNDS, GROUPS, SAFEGUARDS


def test_the_list_gives_credit_and_can_be_searched(viewer, document):
    page = viewer.get("/rationales/").text
    assert all(escape(each.name) in page and GROUPS[each.group] in page for each in CATEGORIES.values())
    page = viewer.get("/rationales/?category=unilateral_termination").text
    assert "Legal experts’ ground" in page and "Model-written" in page and "leads 1 finding" in page
    assert GROUNDS["TER-24"].legal_basis[0].label in page and SAFEGUARDS["notice"].text in page
    found = viewer.get("/rationales/?q=ARBITRATION+outside").context["page"]
    assert "A-4" in [entry.rationale.id for entry, _ in found] and len(found) < 4
    assert "We may close your account" in viewer.get("/rationales/id/TER-24/").text


def test_the_experts_wording_shows_once_it_is_fetched(viewer, tmp_path, monkeypatch):
    assert "claudette data fetch" in viewer.get("/rationales/id/A-2/").text
    monkeypatch.setenv("CLAUDETTE_HOME", str(tmp_path))
    (folder := tmp_path / "corpora/tos100/KB").mkdir(parents=True)
    (folder / "A_KB.txt").write_text("first line\nsecond line\n")
    assert "second line" in viewer.get("/rationales/id/A-2/").text
