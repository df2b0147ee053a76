"""Tests formulas on many texts at once. A set holds texts by their position."""

from collections.abc import Sequence
from functools import cache, cached_property

from rationales.rules.actors import actors
from rationales.rules.formulas import Acts, And, Formula, Mentions, Not, Or
from rationales.rules.phrases import phrase_for


class TextFacts:
    """What bare texts can answer: the words they mention, and who acts."""

    def __init__(self, texts: Sequence[str]) -> None:
        self.texts = texts
        self._actors = cache(actors)

    @cached_property
    def _folded(self) -> list[str]:
        return [text.casefold() for text in self.texts]

    def can_be(self, truth: bool, formula: Formula, among: set[int]) -> set[int]:
        """Those for which the formula can have this truth value. Each test narrows the next."""
        if not among:
            return set()
        match formula:
            case Not(operand):
                return self.can_be(not truth, operand, among)
            case And() | Or() if isinstance(formula, And) == truth:
                for operand in formula.cheapest_first:
                    among = self.can_be(truth, operand, among)
                return among
            case And() | Or():
                found: set[int] = set()
                for operand in formula.cheapest_first:
                    found |= self.can_be(truth, operand, among - found if found else among)
                return found
        return self.atom_can_be(truth, formula, among)

    def atom_can_be(self, truth: bool, atom: Formula, among: set[int]) -> set[int]:
        holding = self.holding(atom, among)
        return holding if truth else among - holding

    def holding(self, fact: Formula, among: set[int]) -> set[int]:
        match fact:
            case Mentions(words):
                phrase, folded = phrase_for(words), self._folded
                anchor = phrase.anchor
                return {i for i in among if anchor in folded[i] and phrase.find(self.texts[i])}
            case Acts(party):
                return {i for i in among if party in self._actors(self.texts[i])}
        raise TypeError(f"A bare text cannot answer {fact}")
