"""The rationale editor."""
