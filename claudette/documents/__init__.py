"""Stored documents, their reports and their pages."""
