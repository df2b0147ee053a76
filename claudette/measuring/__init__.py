"""Measures the product as users run it: accuracy, explanations and speed."""
