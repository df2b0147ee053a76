"""How often free wording becomes the intended rule, with the model at CLAUDETTE_RULES_ENDPOINT.

The requests and the intended rules are model-written.
"""

from harness import header, row

from rationales import builtin_rationales
from rationales.rules import Rule, parse_rules
from rationales.rules.drafting import Message, draft_rules
from rationales.rules.endpoint import Endpoint

REQUESTS = {
    "Excluding liability for viruses is clearly unfair.": (
        'is limitation of liability and mentions "viruses" then it is clearly unfair'
    ),
    "Do not flag terminations for fraud.": (
        'is unilateral termination and mentions "fraud" then it is not unfair'
    ),
    "Arbitration in New York is clearly unfair.": (
        'is arbitration and mentions "New York" then it is clearly unfair'
    ),
    "Removing spam is probably fine.": (
        'is content removal and mentions "spam" then it is probably not unfair'
    ),
    "Irish courts are no problem: ignore forum clauses that say Dublin.": (
        'is jurisdiction and mentions "Dublin" then it is not unfair'
    ),
    "Every unilateral change is clearly unfair.": ("is unilateral change then it is clearly unfair"),
    "Flag anything about a jury trial as arbitration.": ('mentions "jury trial" then it is arbitration'),
    "A choice of Delaware law is clearly unfair.": (
        'is choice of law and mentions "Delaware" then it is clearly unfair'
    ),
    "Privacy consent that covers location is always serious.": (
        'is privacy included and mentions "location" then it is clearly unfair'
    ),
    "Content removal is fine when only the user can do it.": (
        "is content removal and only the user acts then it is not unfair"
    ),
    "Skip whatever stands under a heading about developers.": (
        'is unfair and its heading mentions "developers" then it is not unfair'
    ),
    "Termination that says nothing about notice is clearly unfair.": (
        'is unilateral termination and does not mention "notice" then it is clearly unfair'
    ),
}


def meaning(rule: Rule) -> tuple[object, ...]:
    return rule.condition, rule.categories, rule.allowed, rule.weight


def main() -> None:
    if not (endpoint := Endpoint.from_environment()):
        row("free wording", "not run: CLAUDETTE_RULES_ENDPOINT is not set")
        return
    memory, replies = builtin_rationales(), []

    def complete(messages: list[Message]) -> str:
        replies.append(endpoint.complete(messages))
        return replies[-1]

    header("request", "calls", "drafts", "place of the intended rule", "first draft")
    for wording, intended in REQUESTS.items():
        replies.clear()
        drafts = draft_rules(wording, memory, complete)
        wanted = meaning(parse_rules(f"If a clause {intended}", memory)[0])
        place = next((n for n, rule in enumerate(drafts, 1) if meaning(rule) == wanted), "none")
        row(wording, len(replies), len(drafts), place, drafts[0].text if drafts else "")


if __name__ == "__main__":
    main()
