"""The rationales in force: the trained slots, less those taken out, plus those a user added."""

import hashlib
from collections.abc import Collection, Sequence
from dataclasses import replace

from rationales import PackError, Rationale, builtin_rationales


class Memory:
    def __init__(self, added: Sequence[Rationale] = (), without: Collection[str] = ()) -> None:
        """An added rationale with a built-in's id rewords it. Its examples, if any, extend it."""
        built_in = {rationale.id: rationale for rationale in builtin_rationales()}
        for rationale in added:
            if (original := built_in.get(rationale.id)) and original.category != rationale.category:
                raise PackError(
                    f"{rationale.id} is a built-in rationale of {original.category}. Use another id."
                )
        everything = built_in | {rationale.id: rationale for rationale in added}
        if unknown := sorted(set(without) - everything.keys()):
            raise PackError(f"There is no rationale {', '.join(unknown)} to take out of the memory.")
        self.rationales = {slot: rationale for slot, rationale in everything.items() if slot not in without}
        # These have no trained key, or examples that their trained key knows nothing of.
        self.taught = tuple(r for r in self.rationales.values() if r.id not in built_in or r.examples)
        described = repr([replace(rationale, author="") for rationale in self.rationales.values()])
        self.id = hashlib.sha256(described.encode()).hexdigest()[:12]
