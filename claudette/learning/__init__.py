"""Training runs, model versions and promotion."""
