"""The review queue, judgements and agreement."""
