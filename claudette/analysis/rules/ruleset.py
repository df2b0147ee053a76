"""A checked set of rules, and what it does to a report."""

import hashlib
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from claudette.analysis.report import Clause, Finding, RationaleMatch, Report
from claudette.analysis.rules.document import DocumentFacts, Embed, Possible, Slot
from claudette.analysis.rules.inference import UNSCORED, resolve
from claudette.reading import ReadError, decode
from rationales import Rationale, builtin_rationales
from rationales.rules import Rule, RuleError, parse_rules
from rationales.rules.compiler import MAX_CHARACTERS
from rationales.rules.formulas import FAIR, And, Formula, Mentions, Or
from rationales.rules.phrases import phrase_for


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

    @property
    def fingerprint(self) -> str:
        """The same for the same rules, whatever the comments and spacing around them."""
        return _digest("\n".join(rule.text for rule in self.rules))

    def apply(self, report: Report, embed: Embed) -> None:
        """Changes the findings in place. `embed` is called only for rules that test likeness."""
        undo_rules(report)
        facts = DocumentFacts(report, embed, self._phrase_vectors)
        before = levels_in(report)
        after, reach = resolve(self._cases, facts, before)
        states = Possible.exactly(before), Possible.exactly(after)
        matched: dict[Slot, list[Rule]] = defaultdict(list)
        bearing: dict[Slot, list[Rule]] = defaultdict(list)
        for (rule, category), positions in zip(self._cases, reach, strict=True):
            met = set().union(*(facts.where(rule.condition, category, state, positions) for state in states))
            for position in positions:
                (matched if position in met else bearing)[position, category].append(rule)
        for slot in sorted(before.keys() | after.keys()):
            old, new = before.get(slot, FAIR), after.get(slot, FAIR)
            rules = matched[slot]
            # Rarely, a finding gives way to keep a rule about another one true.
            if old != new and not any(old not in rule.allowed for rule in rules):
                rules = rules + bearing[slot]
            if rules:
                _record(facts, slot, old, new, rules)


def levels_in(report: Report) -> dict[Slot, int]:
    return {(i, f.category): f.level for i, clause in enumerate(report.clauses) for f in clause.findings}


def undo_rules(report: Report) -> None:
    """Puts the findings back as the network gave them."""
    for clause in report.clauses:
        if clause.findings or clause.removed:
            kept = [f for f in (*clause.findings, *clause.removed) if f.level_before_rules != FAIR]
            for finding in kept:
                finding.level = finding.level_before_rules or finding.level
                finding.rules, finding.level_before_rules = [], None
            clause.findings, clause.removed = kept, []


def _record(facts: DocumentFacts, slot: Slot, old: int, new: int, rules: list[Rule]) -> None:
    position, category = slot
    clause = facts.clauses[position]
    if old == FAIR:
        finding = _added(clause, category, next(rule for rule in rules if rule.adds))
        finding.qualified_by = facts.qualifiers.spans(position, category)
        clause.findings.append(finding)
    else:
        finding = next(finding for finding in clause.findings if finding.category == category)
    finding.rules = list(dict.fromkeys(rule.text for rule in rules))
    if new == FAIR:
        clause.findings.remove(finding)
        clause.removed.append(finding)
    elif new != old:
        finding.level_before_rules, finding.level = old, new


def _added(clause: Clause, category: str, rule: Rule) -> Finding:
    near_miss = next((finding for finding in clause.near_misses if finding.category == category), None)
    prior = near_miss.score if near_miss else UNSCORED
    score = round(prior / (prior + (1 - prior) * math.exp(-(rule.weight or math.inf))), 4)
    spans = {span for phrase in _phrases(rule.condition) for span in phrase_for(phrase).find(clause.text)}
    evidence = [(clause.start + start, clause.start + end) for start, end in sorted(spans)]
    supplied = RationaleMatch(
        f"rule-{_digest(rule.text)[:6]}", rule.text, score, evidence or [(clause.start, clause.end)]
    )
    if isinstance(because := rule.because, Rationale):
        supplied = replace(supplied, id=because.id, text=because.text, legal_basis=[*because.legal_basis])
    elif because:
        supplied.text = because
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


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]
