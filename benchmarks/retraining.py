"""Retraining from 300 judgements through the site's own job, after `claudette data fetch`.

The house departs from ToS-100's experts on three kinds of clause, picked out by pattern, and has judged 15 of
each. Scores are on other companies. --full goes on to make a fifth of the labels wrong.
"""

import random
import re
import sys
import time
from itertools import zip_longest

from harness import header, row
from house import TOS100, House

from claudette.review.models import Item
from claudette_lab.corpora import Example, in_split
from rationales import FIRST_RELEASE_CATEGORIES

JUDGEMENTS, PER_KIND, UNSEEN_PER_KIND = 300, 15, 50
KINDS = {  # name: pattern, category, and whether the house finds it unfair
    "indemnities limit liability": (r"indemnif", "limitation_of_liability", True),
    "so do warranty disclaimers": (r"\bas[ -]is\b|merchantab", "limitation_of_liability", True),
    "acceptance by continued use is fair": (
        r"continu\w+ (to )?(use|access|using)",
        "contract_by_using",
        False,
    ),
}


def halves(examples: list[Example]) -> tuple[list[Example], list[Example]]:
    first = sorted({example.document for example in examples})[::2]
    return [e for e in examples if e.document in first], [e for e in examples if e.document not in first]


def of_kind(examples: list[Example], kind: str) -> list[Example]:
    """Those that the house and the experts see differently."""
    pattern, category, unfair = KINDS[kind]
    return [e for e in examples if re.search(pattern, e.text) and (category in e.labels) != unfair]


def house_view(example: Example) -> set[str]:
    said = {
        category: unfair for pattern, category, unfair in KINDS.values() if re.search(pattern, example.text)
    }
    return {category for category, unfair in ({**example.labels} | said).items() if unfair}


def main() -> None:
    (own, other), (seen, unseen) = (halves(in_split(TOS100, split)) for split in ("dev", "train"))
    rest = [e for e in other if not any(re.search(pattern, e.text) for pattern, *_ in KINDS.values())]
    house, chance = House(house_view, FIRST_RELEASE_CATEGORIES), random.Random(0)
    drawn = [example for kind in KINDS for example in chance.sample(of_kind(seen, kind), PER_KIND)]
    house.store(own)
    # As in the review queue, the clauses on which the model saw something come first.
    suspects = house.workspace.indexedclause_set.order_by("-level", "-near_miss_score")[
        : JUDGEMENTS - len(drawn)
    ]
    items = [Item.new(e.text, workspace=house.workspace, language="en") for e in drawn]
    items += map(Item.of, suspects)
    for item, example in zip_longest(items, drawn):
        house.judge(item, example and house_view(example))

    def report(name: str) -> None:
        cells = []
        for kind, (_, category, unfair) in KINDS.items():
            flags = house.flags(of_kind(other + unseen, kind)[:UNSEEN_PER_KIND])
            cells.append(f"{sum((category in found) == unfair for found in flags)} of {len(flags)}")
        row(name, *cells, f"{house.micro_f1(rest):.3f}")

    if full := "--full" in sys.argv:
        header("model", *KINDS, "micro-F1 on the rest")
        report("shipped")
    started = time.process_time()
    run = house.retrain()
    report(f"retrained in {time.process_time() - started:.0f} s of CPU: {run.comparison.verdict.kind}")
    if full:
        for item in chance.sample(items, len(items) // 5):
            was_unfair = item.stored().verdict["unfair"]
            house.judge(item, [] if was_unfair else [chance.choice(FIRST_RELEASE_CATEGORIES)])
        report(f"with 20% wrong labels: {house.retrain().comparison.verdict.kind}")


if __name__ == "__main__":
    main()
