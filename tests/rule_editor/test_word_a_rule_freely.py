import pytest

from claudette.rule_editor.models import Drafting, RulesVersion
from tests.support.factories import run_jobs

WORDING = "Exclusions that talk about viruses are serious"
GOOD = 'If a clause is limitation of liability and mentions "viruses" then it is clearly unfair.'


def suggest(expert, wording=WORDING):
    page = expert.post("/rules/draft/", {"wording": wording}, headers={"HX-Request": "true"})
    if job := Drafting.objects.last():
        run_jobs("background")
        page = expert.get(f"/rules/drafts/{job.pk}/")
    return page


def offered(page):
    return [candidate["rule"] for candidate in page.context["drafting"].candidates]


def test_without_an_endpoint_the_closest_examples_are_offered(expert):
    page = suggest(expert, "price rises are bad")
    assert '"price*"' in page.context["closest"][0].rule
    assert not Drafting.objects.exists()


def test_the_checkers_errors_go_back_to_the_model(expert, language_model, document):
    language_model.replies = [
        "Sure! Viruses are bad.",
        GOOD.replace("viruses", "gross negligence"),
        f"Here:\n```\n{GOOD}\n```",
    ]
    assert offered(suggest(expert)) == [GOOD]
    first, second, third, *_ = language_model.asked
    assert (first["path"], first["key"]) == ("/v1/chat/completions", "Bearer secret-key")
    assert 'Expected "if"' in second["messages"][-1]["content"]
    assert "comes from an example" in third["messages"][-1]["content"]
    assert not any(clause.text in str(language_model.asked) for clause in document.clauses.all())
    assert not RulesVersion.objects.exists()


def test_the_commonest_draft_comes_first_and_slips_are_mended(expert, language_model):
    other = GOOD.replace("clearly", "not")
    language_model.replies = [other, GOOD.replace("liability", "liabilty"), GOOD]
    assert offered(suggest(expert)) == [GOOD, other]


def test_a_rule_that_already_parses_is_not_sent(expert, language_model):
    assert offered(suggest(expert, GOOD)) == [GOOD]
    assert language_model.asked == []


@pytest.mark.parametrize(
    ("reply", "said"),
    [("No.", "drafts passed the checker"), (401, "status 401"), (b"<html>", "did not answer as")],
)
def test_a_failure_is_named_and_examples_are_still_offered(expert, language_model, reply, said):
    language_model.replies = [reply]
    page = suggest(expert)
    assert said in page.text
    assert page.context["closest"]
    assert "secret-key" not in page.text


def test_drafts_are_for_the_workspaces_experts(expert, annotator, stranger, language_model):
    language_model.replies = [GOOD]
    suggest(expert)
    assert annotator.post("/rules/draft/", {"wording": WORDING}).status_code == 403
    assert stranger.get(f"/rules/drafts/{Drafting.objects.get().pk}/").status_code == 404
