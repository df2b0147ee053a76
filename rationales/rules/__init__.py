"""Rules in controlled English: their grammar, their meaning and their checker."""

from importlib.resources import files
from typing import Literal

from rationales.rules.checker import Checked, check, parse_rules
from rationales.rules.formulas import Rule, RuleError

__all__ = ["Checked", "Rule", "RuleError", "check", "parse_rules", "shipped_rules"]


def shipped_rules(name: Literal["default", "examples", "training"]) -> str:
    """The text of a rules file that comes with Claudette. All are model-written."""
    return files(__name__).joinpath(f"{name}.rules").read_text("utf-8")
