"""Comparing two analysed contracts of 20,000 words, and of ten times that."""

import random
import time

from harness import row, seconds
from synthetic import WORDS_A_CLAUSE, report_of, sentences

from claudette.analysis.comparison import compare


def edited(texts: list[str], share: float) -> list[str]:
    chance = random.Random(1)
    return [text.replace(" ", " not ", 1) if chance.random() < share else text for text in texts]


def cases(count: int) -> dict[str, tuple[list[str], list[str]]]:
    old = sentences(count)
    return {
        "a tenth of the clauses edited": (old, edited(old, 0.1)),
        "every clause edited and moved": (old, random.Random(2).sample(edited(old, 1), count)),
        "nothing in common": (old, sentences(count, seed=3)),
        "one clause repeated throughout, then edited": (old[:1] * count, edited(old[:1] * count, 1)),
    }


def comparing(old: list[str], new: list[str]) -> float:
    return seconds(compare, report_of(old), report_of(new), clock=time.process_time)


if __name__ == "__main__":
    usual, large = (cases(words // WORDS_A_CLAUSE) for words in (20_000, 200_000))
    for name, pair in usual.items():
        small, big = comparing(*pair), comparing(*large[name])
        row(f"compare, {name}", f"20,000 words: {small:.2f} s", f"200,000: {big:.2f} s")
