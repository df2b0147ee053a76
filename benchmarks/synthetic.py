"""Made-up contracts whose word frequencies, lengths and share of findings resemble real ones."""

import random
from itertools import accumulate, product

from claudette.analysis.report import Clause, Finding, RationaleMatch, Report
from claudette.reading.document import Block
from rationales import CATEGORIES, builtin_rationales

COMMONEST = ["the", "you", "or", "and", "your", "any", "services", "terms", "content", "account"]
_SYLLABLES = ["".join(pair) for pair in product("bdfklmnprstż", "aeiou")]
VOCABULARY = COMMONEST + random.Random(0).sample(["".join(p) for p in product(_SYLLABLES, repeat=3)], 20_000)
_ZIPF = list(accumulate(1 / rank for rank in range(1, len(VOCABULARY) + 1)))
WORDS_A_CLAUSE = 25
FLAGGED = 0.1


def sentences(count: int, seed: int = 0) -> list[str]:
    chance = random.Random(seed)
    lengths = (chance.randint(5, 2 * WORDS_A_CLAUSE - 5) for _ in range(count))
    return [" ".join(chance.choices(VOCABULARY, cum_weights=_ZIPF, k=k)).capitalize() + "." for k in lengths]


def report_of(texts: list[str]) -> Report:
    report = Report("terms.txt", "analyzed", language="en", model="en-synthetic", text="\n\n".join(texts))
    report.checked, report.engine = sorted(CATEGORIES), "synthetic"
    start, memory = 0, builtin_rationales()
    for number, text in enumerate(texts):
        chance = random.Random(text)
        clause = Clause(start, start + len(text), text, f"Section {number // 20 + 1}", number // 40 + 1)
        if chance.random() < FLAGGED:
            reasons = chance.sample(memory, 3)
            matches = [RationaleMatch(each.id, each.text, 0.9, [(start, start + 15)]) for each in reasons]
            clause.findings.append(Finding(reasons[0].category, chance.choice([2, 2, 3]), 0.9, matches))
        report.clauses.append(clause)
        report.blocks.append(Block("paragraph", clause.start, clause.end))
        start = clause.end + 2
    return report
