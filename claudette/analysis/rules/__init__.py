"""Applies experts' rules to the network's findings."""

from claudette.analysis.rules.ruleset import RuleSet, levels_in, read_rules, undo_rules
from rationales.rules import RuleError

__all__ = ["RuleError", "RuleSet", "levels_in", "read_rules", "undo_rules"]
