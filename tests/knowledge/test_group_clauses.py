import html
import re

from tests.support.factories import run_jobs
from tests.support.judgements import judge_clause

PRICES = [
    "We may raise the price of your subscription at any time.",
    "The subscription price can be increased by us whenever we choose.",
    "We are free to put up subscription fees and prices at any moment.",
]
PLAYERS = [
    "We can rebalance, weaken or alter your virtual items and characters in the game.",
    "Virtual items and game characters may be altered or rebalanced by us.",
]


def groups(expert):
    expert.get("/rationales/unexplained/")
    run_jobs("analysis")
    page = expert.get("/rationales/unexplained/")
    return page, [{item.text for item in clauses} for _, clauses in page.context["groups"]]


def test_clauses_that_fit_no_rationale_are_grouped_until_one_is_written(annotator, expert, stranger):
    for text in (*PRICES, *PLAYERS):
        judge_clause(annotator.user, text, unilateral_change=(2,))
    judge_clause(annotator.user, "We may change these terms.", unilateral_change=(2, "CH-1"))
    page, found = groups(expert)
    assert found == [set(PRICES), set(PLAYERS)]
    assert groups(stranger)[1] == []

    address = html.unescape(re.search(r'href="([^"]*item=[^"]*)"', page.text)[1])
    start = expert.get(address).context["form"].initial
    assert (start["category"], set(start["examples"])) == ("unilateral_change", set(PRICES))
    form = {"text": "The provider can raise the price.", "level": 2, "examples": "\n".join(PRICES)}
    expert.post(address, form | {"category": "unilateral_change"})
    assert groups(expert)[1] == [set(PLAYERS)]
