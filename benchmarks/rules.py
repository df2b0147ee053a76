"""What fifty rules add to the analysis of a contract: `python benchmarks/rules.py [CONTRACT]`."""

import sys
from copy import deepcopy
from pathlib import Path

from harness import row, seconds
from synthetic import sentences

from claudette.analysis import Analyzer
from claudette.analysis.rules import RuleSet
from claudette.reading import Source, read
from rationales.rules import shipped_rules
from rationales.rules.drafting import examples

LIKE_ANYWHERE = 'If a clause is like "Your plan renews by itself." then it is probably unilateral change.'


def made_up_contract() -> bytes:
    """About 8,000 words. The examples' wording gives the model and the rules something to find."""
    lines = [f"You agree that the {line}" for line in sentences(260)]
    for number, example in enumerate(examples()):
        lines[number * 10] = example.wording
        lines[number * 10 + 1] = f"We may ban you without notice, and are not liable for loss {number}."
    return "\n\n".join(lines).encode()


def main() -> None:
    path = Path(sys.argv[1]) if sys.argv[1:] else None
    source = Source(path.name, path.read_bytes()) if path else Source("terms.txt", made_up_contract())
    analyzer = Analyzer()
    report = analyzer.analyze_reading(source.name, read(source))
    plain = min(seconds(lambda: analyzer.analyze_reading(source.name, read(source))) for _ in range(3))
    size = f"{len(report.text.split()):,} words, {len(report.flagged)} flagged"
    row(f"no rules, {size}", f"{plain * 1000:.0f} ms", "")
    training = [line for line in shipped_rules("training").splitlines() if line.startswith("If")]
    on_words = [example.rule for example in examples() if " like " not in example.rule] + training
    for name, lines in {
        "fifty rules": on_words[:50],
        "fifty, one testing the likeness of flagged clauses": [*on_words[:49], examples()[-1].rule],
        "fifty, one testing the likeness of every clause": [*on_words[:49], LIKE_ANYWHERE],
    }.items():
        rules = RuleSet.parse("\n".join(lines))
        added = min(seconds(rules.apply, deepcopy(report), analyzer.embed) for _ in range(3))
        row(name, f"+{added * 1000:.0f} ms", f"+{added / plain:.0%}")


if __name__ == "__main__":
    main()
