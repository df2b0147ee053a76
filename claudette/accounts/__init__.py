"""Workspaces, people and roles, and the one place that scopes queries."""
