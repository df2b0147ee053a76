"""What the review queue saves over judging at random, after `claudette data fetch`. --plot FILE.svg draws it.

A workspace adds three categories of its own, each as one rationale with two examples. They are three of
ToS-100's, whose built-in rationales it retires, so that the experts' labels can answer. After each batch it
retrains and analyses again. Scores are on the dev companies.
"""

import argparse
import random
from collections.abc import Callable
from pathlib import Path

import numpy as np
from harness import header, row
from house import TOS100, House

from claudette.knowledge.editing import Amendment, save
from claudette.review.models import Item
from claudette.review.refilling import refill
from claudette.review.selection import BATCH
from claudette_lab.corpora import in_split
from memnet import runtime
from memnet.engines import open_engine
from rationales import CATEGORIES, Rationale

OWN = {f"own_{key}": CATEGORIES[key] for key in ("content_removal", "contract_by_using", "unilateral_change")}
POOL, SEEDS, ROUNDS = 2_500, (0, 1), 5
COLOURS = {"review queue": "#2a4aa5", "at random": "#596173"}


class RememberingEngine:
    """Every version shares one encoder, so the simulation encodes each sentence once."""

    def __init__(self, engine) -> None:
        self._engine, self.name, self._known = engine, engine.name, {}

    def map(self, read: Callable, windows: list[list[int]]) -> list:
        new = [*{*map(tuple, windows)} - self._known.keys()]
        self._known.update(zip(new, self._engine.map(np.float16, [*map(list, new)]), strict=True))
        return [read(self._known[tuple(window)].astype(np.float32)) for window in windows]


def curve(order: str, seed: int) -> list[float]:
    chance, train = random.Random(seed), in_split(TOS100, "train")
    house = House(lambda example: {key for key in OWN if OWN[key].id in example.labels}, OWN)
    own = [
        Rationale(key, key, 2, kind.description, tuple(e.text for e in chance.sample(examples, 2)))
        for key, kind in OWN.items()
        if (examples := [example for example in train[POOL:] if kind.id in example.labels])
    ]
    retired = [ground.id for kind in OWN.values() for ground in kind.grounds]
    save(house.workspace, Amendment(own, retired), "benchmark")
    house.store(train[:POOL])
    shuffled = chance.sample(
        clauses := [*house.workspace.indexedclause_set.filter(heading=False)], len(clauses)
    )
    scores = [house.micro_f1(dev := in_split(TOS100, "dev"))]
    for start in range(0, ROUNDS * BATCH, BATCH):
        batch = map(Item.of, shuffled[start : start + BATCH])
        if order == "review queue":
            if start:
                house.reanalyse()
            refill(house.workspace)
            batch = Item.objects.filter(workspace=house.workspace, waiting=True).order_by("pk")[:BATCH]
        for item in batch:
            house.judge(item)
        house.retrain()
        scores.append(house.micro_f1(dev))
    row(f"{order}, seed {seed}", *(f"{score:.2f}" for score in scores))
    return scores


def plot(means: dict[str, np.ndarray]) -> str:
    def x(rounds: float) -> float:
        return 55 + 620 * rounds / ROUNDS

    def y(f1: float) -> float:
        return round(340 - 400 * f1, 1)

    parts = ['<rect width="720" height="390" fill="#fff"/>']
    for f1 in np.arange(9) / 10:
        parts.append(f'<path d="M55 {y(f1)}H675" stroke="#e2dfd7"/><text x="28" y="{y(f1) + 4}">{f1}</text>')
    parts += [f'<text x="{x(n)}" y="358" text-anchor="middle">{n * BATCH}</text>' for n in range(ROUNDS + 1)]
    parts.append('<text x="365" y="380" text-anchor="middle">judged clauses</text>')
    parts.append('<text transform="translate(16 210) rotate(-90)">micro-F1</text>')
    for number, (order, scores) in enumerate(means.items()):
        pen = f'fill="none" stroke="{COLOURS[order]}" stroke-width="{3 - 1.5 * number}"'
        line = " ".join(f"{x(rounds)},{y(f1)}" for rounds, f1 in enumerate(scores))
        parts.append(f'<polyline points="{line}" {pen}/><path d="M545 {312 + 16 * number}h20" {pen}/>')
        parts.append(f'<text x="572" y="{316 + 16 * number}">{order}</text>')
    head = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 720 390" style="font: 12px sans-serif">'
    return "\n".join([head, *parts, "</svg>\n"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--plot", type=Path)
    target, engines = parser.parse_args().plot, {}
    runtime.open_engine = lambda model, adapted: (
        engines.get(adapted) or engines.setdefault(adapted, RememberingEngine(open_engine(model, adapted)))
    )
    header("judged clauses", *(n * BATCH for n in range(ROUNDS + 1)))
    curves = [[curve(order, seed) for order in COLOURS] for seed in SEEDS]
    if target:
        target.write_text(plot(dict(zip(COLOURS, np.mean(curves, axis=0), strict=True))), encoding="utf-8")


if __name__ == "__main__":
    main()
