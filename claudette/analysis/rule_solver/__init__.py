"""Resolves scores and rules together. `claudette.analysis.rules` is the way in."""
