"""Rules in controlled English: their grammar, their meaning and their checker."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from importlib.resources import files
from typing import Literal

from rationales.packs import Rationale
from rationales.rules.compiler import Compiler, rule_lines
from rationales.rules.contradictions import find_contradictions
from rationales.rules.formulas import Rule, RuleError

__all__ = ["Checked", "Rule", "RuleError", "check", "parse_rules", "shipped_rules"]


@dataclass
class Checked:
    rules: list[Rule] = field(default_factory=list)  # those that compile
    errors: list[RuleError] = field(default_factory=list)
    warnings: list[RuleError] = field(default_factory=list)


def check(text: str, rationales: Sequence[Rationale]) -> Checked:
    """Every fault in the text, by line. `rationales` is the whole memory, built-in ones included."""
    checked, compiler = Checked(), Compiler(rationales)
    try:
        lines = rule_lines(text)
    except RuleError as error:
        return Checked(errors=[error])
    for number, line in lines:
        try:
            checked.rules.append(compiler.compile(line, number))
        except RuleError as error:
            checked.errors.append(error)
    if checked.rules:
        contradictions, checked.warnings = find_contradictions(checked.rules)
        checked.errors = sorted(checked.errors + contradictions, key=lambda error: error.line)
    return checked


def parse_rules(text: str, rationales: Sequence[Rationale]) -> list[Rule]:
    """The rules, or the first fault as a `RuleError`."""
    checked = check(text, rationales)
    if checked.errors:
        raise checked.errors[0]
    return checked.rules


def shipped_rules(name: Literal["default", "examples", "training"]) -> str:
    """The text of a rules file that comes with Claudette. All are model-written."""
    return files(__name__).joinpath(f"{name}.rules").read_text("utf-8")
