"""How the models fare on short clauses from other sectors, worded unlike anything they were trained on."""

import tomllib
from importlib.resources import files
from typing import NamedTuple

from claudette.analysis import Analyzer
from memnet.evaluation.tables import table


class Tally(NamedTuple):
    found: int
    unfair: int
    wrongly_flagged: int
    fair: int


def tallies(analyzer: Analyzer) -> dict[str, Tally]:
    languages = tomllib.loads(files(__package__).joinpath("unfamiliar.toml").read_text("utf-8"))
    counted = {}
    for language, groups in languages.items():
        wrong = [bool(clause.findings) for clause in analyzer.judge(groups.pop("fair"), language)]
        found = [
            any(finding.category == category for finding in clause.findings)
            for category, texts in groups.items()
            for clause in analyzer.judge(texts, language)
        ]
        counted[language] = Tally(sum(found), len(found), sum(wrong), len(wrong))
    return counted


def unfamiliar(analyzer: Analyzer) -> str:
    rows = [
        [language, f"{tally.found} of {tally.unfair}", f"{tally.wrongly_flagged} of {tally.fair}"]
        for language, tally in tallies(analyzer).items()
    ]
    return table(["language", "unfair clauses found", "fair clauses flagged"], rows)
