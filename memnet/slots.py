"""The order of the memory's slots and categories in every array."""

from collections.abc import Sequence

import numpy as np

from rationales import Rationale, builtin_rationales


class Slots:
    def __init__(self, rationales: Sequence[Rationale]) -> None:
        self.rationales = tuple(rationales)
        self.ids = [rationale.id for rationale in rationales]
        self.categories = list(dict.fromkeys(rationale.category for rationale in rationales))
        self.category = np.array([self.categories.index(rationale.category) for rationale in rationales], int)
        self.clearly_unfair = np.array([rationale.level == 3 for rationale in rationales])
        self.membership = self.category == np.arange(len(self.categories))[:, None]  # (categories, slots)

    @classmethod
    def built_in(cls, ids: Sequence[str]) -> "Slots":
        by_id = {rationale.id: rationale for rationale in builtin_rationales()}
        return cls([by_id[slot] for slot in ids])

    def best(self, matches: np.ndarray) -> np.ndarray:
        """(clauses, slots) -> (clauses, categories): a category is as strong as its best rationale."""
        return np.stack([matches[:, members].max(1) for members in self.membership], axis=1)
