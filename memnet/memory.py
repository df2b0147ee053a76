"""The rationales and safeguards in force: the built-in ones, less those taken out, plus a user's own."""

import hashlib
from collections.abc import Collection, Sequence
from dataclasses import replace

from memnet.slots import Slots
from rationales import (
    CATEGORIES,
    GROUNDS,
    PackError,
    Rationale,
    builtin_rationales,
    builtin_safeguards,
)
from rationales.catalogue import Needs


class Memory:
    def __init__(self, added: Sequence[Rationale] = (), without: Collection[str] = ()) -> None:
        """An added rationale with a built-in's id rewords it. Its examples, if any, extend it."""
        self.retired = without = {*without, *(r.id for r in added if r.retired)}
        built_in = {rationale.id: rationale for rationale in (*builtin_rationales(), *builtin_safeguards())}
        # An id such as PEN-1 or "notice" may have been a user's own before it was built in, and stays theirs.
        displaced = {r.id for r in added if r.id in built_in and built_in[r.id].category != r.category}
        for slot in displaced:
            if slot in GROUNDS and GROUNDS[slot].by_experts:
                raise PackError(
                    f"{slot} is a built-in rationale of {built_in[slot].category}. Use another id."
                )
        everything = built_in | {rationale.id: rationale for rationale in added}
        if unknown := sorted(set(without) - everything.keys()):
            raise PackError(f"There is no rationale {', '.join(unknown)} to take out of the memory.")
        self.in_force = {slot: rationale for slot, rationale in everything.items() if slot not in without}
        self.rationales = {slot: each for slot, each in self.in_force.items() if not each.is_safeguard}
        self.safeguards = {slot: each for slot, each in self.in_force.items() if each.is_safeguard}
        self.built_in = self.in_force.keys() & built_in.keys() - displaced
        # These have no trained key, or examples that their trained key knows nothing of.
        self.taught = tuple(r for r in self.in_force.values() if r.id not in self.built_in or r.examples)
        described = repr([replace(r, author="", remedy="", wording="") for r in self.in_force.values()])
        self.id = hashlib.sha256(described.encode()).hexdigest()[:12]

    def needs(self, rationale_id: str) -> Needs:
        own = self.rationales[rationale_id].needs
        return own or (GROUNDS[rationale_id].needs if rationale_id in self.built_in else ())

    def checked(self, slots: Slots) -> list[str]:
        """The categories that a model with these slots looks for."""

        trained = {name for name, grounds in slots.grounds.items() if self.built_in.intersection(grounds)}
        taught = {rationale.category for rationale in self.taught if not rationale.is_safeguard}
        return sorted(trained & CATEGORIES.keys() | taught)
