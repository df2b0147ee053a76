"""Applies experts' rules to the network's findings."""

from claudette.analysis.rules.ruleset import RuleSet, read_rules, undo_rules
from rationales.rules import RuleError

__all__ = ["RuleError", "RuleSet", "read_rules", "undo_rules"]
