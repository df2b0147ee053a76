"""Turns a category's best match into a probability."""

from dataclasses import dataclass

import numpy as np

# On calibrated scores, F1 peaks at a threshold of half the best F1, which is about 0.7.
THRESHOLD = 0.35
NEAR_MISS = 0.1


def logit(probability: np.ndarray) -> np.ndarray:
    clipped = np.clip(probability, 1e-7, 1 - 1e-5)
    return np.log(clipped) - np.log1p(-clipped)


def sigmoid(logits: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(0.5 * logits)


@dataclass
class Calibration:
    match_weight: float
    word_weight: float
    offsets: list[float]  # one per category
    # Past the threshold, more evidence counts this much less, because even experts disagree there.
    damping: float = 0.0

    def scores(self, best_matches: np.ndarray, word_margins: np.ndarray) -> np.ndarray:
        """Both arguments and the result are (clauses, categories)."""
        return sigmoid(self.logits(logit(best_matches), word_margins))

    def logits(self, match_logits: np.ndarray, word_margins: np.ndarray) -> np.ndarray:
        evidence = self.match_weight * match_logits + self.word_weight * word_margins + self.offsets
        return evidence - self.damping * (evidence - logit(np.array(THRESHOLD))).clip(min=0)
