import pytest
from selectolax.lexbor import LexborHTMLParser

from claudette.documents.models import Feedback

TERMINATION = "unilateral_termination"


def say(client, document, position=2, category=TERMINATION, **data):
    address = f"{document.get_absolute_url()}clauses/{position}/feedback/"
    return client.post(address, {"category": category, **data}, headers={"HX-Request": "true"})


@pytest.mark.parametrize(
    "data",
    [
        {"kind": "right"},
        {"kind": "wrong"},
        {"kind": "other_rationale", "rationale": "TER-3"},
        {"kind": "missed", "position": 1},
    ],
)
def test_feedback_is_stored_with_who_and_which_model(annotator, document, data):
    assert "Saved" in say(annotator, document, **data).text
    feedback = Feedback.objects.get()
    assert (feedback.kind, feedback.rationale_id) == (data["kind"], data.get("rationale", ""))
    assert (feedback.user, feedback.model) == (annotator.user, "en-test")
    assert feedback.text == document.clauses.get(position=feedback.position).text


def test_a_double_click_counts_once_and_a_change_of_mind_is_added(annotator, document):
    for kind in ("right", "right", "wrong"):
        say(annotator, document, kind=kind)
    assert list(Feedback.objects.order_by("pk").values_list("kind", flat=True)) == ["right", "wrong"]


@pytest.mark.parametrize(
    "data",
    [
        {"kind": "maybe"},
        {"kind": "right", "position": 1},
        {"kind": "missed", "position": 10**20},
        {"kind": "missed", "category": "no\0such"},
        {"kind": "other_rationale"},
        {"kind": "other_rationale", "rationale": "LTD-1"},
    ],
)
def test_senseless_feedback_is_refused(annotator, document, data):
    assert say(annotator, document, **data).status_code == 400
    assert not Feedback.objects.exists()


def test_feedback_shows_after_a_reload_until_it_is_withdrawn(annotator, expert, document):
    def noted():
        page = LexborHTMLParser(annotator.get(document.get_absolute_url()).text)
        return [clause.id for clause in page.css(".clause:has(.noted)")]

    say(annotator, document, kind="wrong")
    say(annotator, document, position=1, kind="missed")
    assert noted() == ["c1", "c2"]
    assert say(expert, document, kind="withdrawn").status_code == 400
    assert ">Withdraw<" not in say(annotator, document, kind="withdrawn").text
    assert noted() == ["c1"]
