"""Fair wording for a report's findings. It is made from data, and needs no model."""

from claudette.analysis.suggestions.changes import Rewording, TrackedChange, changes_of
from claudette.analysis.suggestions.planning import suggest
from claudette.analysis.suggestions.suggestion import Caution, Suggestion

__all__ = ["Caution", "Rewording", "Suggestion", "TrackedChange", "changes_of", "suggest"]
