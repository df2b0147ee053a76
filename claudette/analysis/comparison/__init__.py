"""What changed between two versions of a contract."""

from claudette.analysis.comparison.changes import Change, Comparison, Edit, Effect, compare

__all__ = ["Change", "Comparison", "Edit", "Effect", "compare"]
