"""Fixing a contract: a draft with suggestions, checked again as it is edited."""
