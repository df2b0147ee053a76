"""The published protocols, and the measures they report."""
