"""What each candidate for the default rules does on the dev companies. Needs `claudette data fetch`.

A rule helps if it puts right at least two more labels than it spoils. A label is a clause's category, or,
where the corpus gives levels, the level of a correct finding.
"""

from collections import Counter
from copy import deepcopy
from itertools import groupby
from pathlib import Path

from harness import header, row

from claudette.analysis import Analyzer
from claudette.analysis.report import Report
from claudette.analysis.rules import RuleSet
from claudette.home import corpora_folder
from claudette_lab.corpora import Example, in_split, load_multilingual, load_tos100
from rationales import FIRST_RELEASE_CATEGORIES as ANNOTATED
from rationales.rules import shipped_rules

Slot = tuple[str, int, str]  # document, position, category


def judged(analyzer: Analyzer, name: str, examples: list[Example]) -> Report:
    report = Report(name, "analyzed", clauses=analyzer.judge([example.text for example in examples]))
    for clause in report.clauses:
        clause.start, clause.end = len(report.text), len(report.text) + len(clause.text)
        report.text += f"{clause.text}\n"
    return report


def macro_f1(found: set[Slot], wanted: set[Slot]) -> float:
    hits, flags, labels = (Counter(slot[2] for slot in slots) for slots in (found & wanted, found, wanted))
    return sum(2 * hits[c] / max(flags[c] + labels[c], 1) for c in ANNOTATED) / len(ANNOTATED)


def main() -> None:
    analyzer, corpora = Analyzer(), corpora_folder()
    dev = in_split([*load_tos100(corpora), *load_multilingual(corpora, "en")], "dev")
    documents = {name: list(group) for name, group in groupby(dev, lambda e: f"{e.corpus}/{e.document}")}
    reports = [judged(analyzer, name, examples) for name, examples in documents.items()]
    truth = {
        (name, position, category): example.levels.get(category)
        for name, examples in documents.items()
        for position, example in enumerate(examples)
        for category in example.labels
    }

    def outcome(rules: RuleSet) -> dict[Slot, int]:
        for report in (ruled := deepcopy(reports)):
            rules.apply(report, analyzer.embed)
        return {
            (report.source, position, finding.category): finding.level
            for report in ruled
            for position, clause in enumerate(report.clauses)
            for finding in clause.weighed
            if finding.category in ANNOTATED
        }

    before = outcome(RuleSet([]))

    def measure(name: str, rules: RuleSet) -> None:
        after = outcome(rules)
        verdicts = [(slot in after) == (slot in truth) for slot in before.keys() ^ after.keys()]
        graded = [slot for slot in before.keys() & after.keys() if truth.get(slot)]
        verdicts += [after[slot] == truth[slot] for slot in graded if after[slot] != before[slot]]
        score = macro_f1(set(after), set(truth))
        row(name, sum(verdicts), len(verdicts) - sum(verdicts), f"{score:.3f}")

    print(f"Model {analyzer.model_id()}, {len(dev):,} sentences, {len(truth)} labels\n")
    header("rule", "put right", "spoilt", "macro-F1")
    measure("no rules", RuleSet([]))
    for rule in RuleSet.parse(Path(__file__).with_name("candidate.rules").read_text("utf-8")).rules:
        measure(rule.text, RuleSet([rule]))
    measure("the default set", RuleSet.parse(shipped_rules("default")))


if __name__ == "__main__":
    main()
