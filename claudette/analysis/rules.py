"""A checked set of rules, and what it does to a report."""

import hashlib
import math
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from claudette.analysis.report import Clause, Finding, RationaleMatch, Report
from claudette.analysis.rule_solver.document import DocumentFacts, Embed, Possible, Slot
from claudette.analysis.rule_solver.inference import UNSCORED, resolve
from claudette.reading import ReadError, decode
from rationales import Rationale, builtin_rationales
from rationales.rules import Rule, RuleError, parse_rules
from rationales.rules.compiler import MAX_CHARACTERS
from rationales.rules.formulas import FAIR, And, Formula, Mentions, Or
from rationales.rules.phrases import phrase_for

__all__ = ["RuleError", "RuleSet", "read_rules"]


def read_rules(path: Path) -> str:
    """The text of a rules file, however it was saved."""
    with path.open("rb") as file:
        data = file.read(4 * MAX_CHARACTERS + 8)  # enough for the checker to see that it is too long
    try:
        return decode(data)
    except ReadError:
        raise RuleError(1, "The rules file is not text.", "Save it as plain text, in UTF-8.") from None


class RuleSet:
    def __init__(self, rules: Sequence[Rule]) -> None:
        self.rules = tuple(rules)
        self._cases = [(rule, category) for rule in rules for category in rule.categories]
        self._phrase_vectors: dict[tuple[str, str], np.ndarray] = {}

    @classmethod
    def parse(cls, text: str, rationales: Sequence[Rationale] = ()) -> "RuleSet":
        """Rules may name these rationales, the built-in ones, and their categories. Raises `RuleError`."""
        return cls(parse_rules(text, (*builtin_rationales(), *rationales)))

    def __len__(self) -> int:
        return len(self.rules)

    def apply(self, report: Report, embed: Embed, retired: Collection[str] = ()) -> None:
        """Changes a fresh report in place. `embed` is called only for rules that test likeness."""
        facts = DocumentFacts(report, embed, self._phrase_vectors)
        before = {slot: finding.level for slot, finding in facts.found.items()}
        after, reach = resolve(self._cases, facts, before)
        states = Possible.exactly(before), Possible.exactly(after)
        matched: dict[Slot, list[Rule]] = defaultdict(list)
        bearing: dict[Slot, list[Rule]] = defaultdict(list)
        for (rule, category), positions in zip(self._cases, reach, strict=True):
            met = set().union(*(facts.where(rule.condition, category, state, positions) for state in states))
            for position in positions:
                (matched if position in met else bearing)[position, category].append(rule)
        outcomes: dict[Slot, tuple[dict[int, int], list[Rule]]] = defaultdict(lambda: ({}, []))
        for slot in sorted(before.keys() | after.keys()):
            (position, category), old, new = slot, before.get(slot, FAIR), after.get(slot, FAIR)
            levels, rules = outcomes[facts.home.get(slot, position), category]
            levels[position] = new
            rules += matched[slot]
            # Rarely, a finding gives way to keep a rule about another one true.
            if old != new and not any(old not in rule.allowed for rule in matched[slot]):
                rules += bearing[slot]
        for slot, (levels, rules) in outcomes.items():
            if rules:
                _record(facts, slot, levels, rules, retired)


def _record(
    facts: DocumentFacts, slot: Slot, levels: dict[int, int], rules: list[Rule], retired: Collection[str]
) -> None:
    """`levels` are those of the clauses that the finding stands for. A list's is that of its worst item."""
    clause, category, level = facts.clauses[slot[0]], slot[1], max(levels.values())
    finding = next((each for each in clause.weighed if each.category == category), None)
    if not finding:
        finding = _added(clause, facts.scored(slot), category, next(r for r in rules if r.adds), retired)
        finding.qualified_by = facts.qualifiers.spans(*slot)
        clause.findings.append(finding)
    finding.rules = list(dict.fromkeys(rule.text for rule in rules))
    if level == FAIR:
        (clause.set_aside if finding.set_aside_because else clause.findings).remove(finding)
        clause.removed.append(finding)
        return
    cleared = {facts.clauses[position].start for position in levels if levels[position] == FAIR}
    finding.covers = [span for span in finding.covers if span[0] not in cleared]
    if level != finding.level:
        finding.level_before_rules, finding.level = finding.level, level
    if finding.set_aside_because and any(rule.hard and rule.says_unfair for rule in rules):
        finding.set_aside_because = None
        clause.take(finding)


def _added(
    clause: Clause, near_miss: Finding | None, category: str, rule: Rule, retired: Collection[str]
) -> Finding:
    prior = near_miss.score if near_miss else UNSCORED
    score = round(prior / (prior + (1 - prior) * math.exp(-(rule.weight or math.inf))), 4)
    spans = {span for phrase in _phrases(rule.condition) for span in phrase_for(phrase).find(clause.text)}
    evidence = [(clause.start + start, clause.start + end) for start, end in sorted(spans)]
    digest = hashlib.sha256(rule.text.encode(errors="replace")).hexdigest()[:6]
    supplied = RationaleMatch(f"rule-{digest}", rule.text, score, evidence or [clause.span])
    if isinstance(because := rule.because, str):
        supplied.text = because
    elif because and because.id not in retired:
        supplied = replace(supplied, id=because.id, text=because.text, legal_basis=[*because.legal_basis])
    weaker = near_miss.rationales if near_miss else []
    others = [replace(m) for m in weaker if m.id != supplied.id and m.score <= score]
    return Finding(category, FAIR, score, [supplied, *others])


def _phrases(formula: Formula) -> Iterator[str]:
    """Those that the clause itself is asked to mention."""
    match formula:
        case Mentions(phrase, "text"):
            yield phrase
        case And(operands) | Or(operands):
            for operand in operands:
                yield from _phrases(operand)
