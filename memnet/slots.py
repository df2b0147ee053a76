"""The memory's keys: their names, their order in every array, and how one reads a clause."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from rationales import CATEGORIES, SAFEGUARDS, Category

# Besides grounds, keys read a clause for cues. They have the names that the labelling guide gives them.
SCOPES = ("!own", "!above", "!section", "!all", "!eu")


def safeguard_key(safeguard: str) -> str:
    return f"+{safeguard}"


def topic_key(category: str) -> str:
    """Says that a safeguard or a statement of scope is about this category."""
    return f"@{category}"


def all_cues(categories: Iterable[str]) -> list[str]:
    return [*map(safeguard_key, SAFEGUARDS), *SCOPES, *map(topic_key, categories)]


class Slots:
    """Keys stand in this order: one for each category, then the grounds, then the cues.

    A category's key is that of its general rationale, which is true of every term of its kind.
    """

    def __init__(self, grounds: dict[str, list[str]], cues: Sequence[str] = ()) -> None:
        self.grounds = grounds
        self.categories = list(grounds)
        self.ids = [ground for own in grounds.values() for ground in own]
        self.cues = list(cues)
        self.names = [*self.categories, *self.ids, *self.cues]
        self.category = np.repeat(np.arange(len(grounds)), [len(own) for own in grounds.values()])
        self.membership = self.category == np.arange(len(grounds))[:, None]  # (categories, grounds)
        self.of_categories = slice(0, len(grounds))
        self.of_grounds = slice(len(grounds), len(grounds) + len(self.ids))
        self.of_cues = slice(self.of_grounds.stop, len(self.names))

    @classmethod
    def of(cls, categories: Iterable[Category] = CATEGORIES.values(), cues: bool = True) -> "Slots":
        grounds = {category.id: [ground.id for ground in category.grounds[1:]] for category in categories}
        return cls(grounds, all_cues(grounds) if cues else ())


def attend(tokens: Any, queries: Any, values: Any, softmax: Callable[[Any], Any]) -> tuple[Any, Any]:
    """Each key looks over a clause's tokens, and says how well what it found matches.

    For numpy and torch alike. `tokens` is (..., tokens, width), and `softmax` runs over the tokens.
    Returns (..., keys) logits, less their bias, and the (..., tokens, keys) attention.
    """
    attention = softmax(tokens @ queries.T)
    return (attention * (tokens @ values.T)).sum(-2), attention


def softmax_over_tokens(interest: np.ndarray) -> np.ndarray:
    weights = np.exp(interest - interest.max(0))
    return weights / weights.sum(0)


def logit(probability: Any) -> np.ndarray:
    clipped = np.clip(probability, 1e-7, 1 - 1e-5)
    return np.log(clipped) - np.log1p(-clipped)


def sigmoid(logits: Any) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(0.5 * logits)
