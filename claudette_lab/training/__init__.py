"""Fits networks and word models to examples."""
