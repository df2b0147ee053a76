"""What changed between two versions of a contract."""

from claudette.analysis.comparison.changes import Change, Comparison, compare
from claudette.analysis.comparison.edits import Edit
from claudette.analysis.comparison.effects import Effect, SafeguardChange

__all__ = ["Change", "Comparison", "Edit", "Effect", "SafeguardChange", "compare"]
