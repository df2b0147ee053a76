"""Tests formulas on the clauses of one report."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

import numpy as np

from claudette.analysis.outline import sections_of
from claudette.analysis.report import Finding, Report
from claudette.analysis.safeguards import Surroundings
from rationales.rules.facts import TextFacts
from rationales.rules.formulas import UNFAIR, Cites, Formula, Is, Like, Mentions, Part, Relation, Some

Embed = Callable[[list[str], str], np.ndarray]
Slot = tuple[int, str]  # a clause's position, and a category


@dataclass
class Possible:
    """Which levels each clause could end up at."""

    at: dict[tuple[str, int], set[int]] = field(default_factory=lambda: defaultdict(set))
    surely_flagged: dict[str, set[int]] = field(default_factory=lambda: defaultdict(set))

    @classmethod
    def exactly(cls, levels: dict[Slot, int]) -> "Possible":
        possible = cls()
        for (position, category), level in levels.items():
            possible.at[category, level].add(position)
            possible.surely_flagged[category].add(position)
        return possible

    def flagged(self, category: str, levels: frozenset[int] = UNFAIR) -> set[int]:
        return set().union(*(self.at[category, level] for level in levels))

    def breadth(self) -> int:
        return sum(map(len, self.at.values())) - sum(map(len, self.surely_flagged.values()))


class DocumentFacts(TextFacts):
    def __init__(
        self, report: Report, embed: Embed, phrase_vectors: dict[tuple[str, str], np.ndarray]
    ) -> None:
        self.report, self.clauses = report, report.clauses
        super().__init__([clause.text for clause in self.clauses])
        # Rules speak of clauses, so a finding for a whole list counts on each item. One set aside counts too.
        self.found: dict[Slot, Finding] = {}
        self.home: dict[Slot, int] = {}  # the clause that holds the finding
        positions = {clause.start: position for position, clause in enumerate(self.clauses)}
        for position, clause in enumerate(self.clauses):
            for finding in clause.weighed:
                self.home[position, finding.category] = position
                for at in [positions[start] for start, _ in finding.covers] or [position]:
                    self.found[at, finding.category], self.home[at, finding.category] = finding, position
        self.judged = {i for i, clause in enumerate(self.clauses) if not clause.heading}
        self.judged.update(position for position, _ in self.found)
        self._embed, self._phrase_vectors = embed, phrase_vectors
        self._vectors: dict[tuple[str, str], np.ndarray] = {}
        self._answers: dict[Formula, tuple[set[int], set[int]]] = {}  # fact -> tested, holding
        self._category = ""
        self._possible: Possible | None = None

    def where(
        self, condition: Formula, category: str, possible: Possible | None, among: set[int]
    ) -> set[int]:
        """The clauses that can meet a rule's condition. With no `possible`, any finding could be anything."""
        self._category, self._possible = category, possible
        return self.can_be(True, condition, among)

    def atom_can_be(self, truth: bool, atom: Formula, among: set[int]) -> set[int]:
        match atom:
            case Is(categories, levels):
                if (possible := self._possible) is None:
                    return among
                categories = categories or (self._category,)
                if truth:
                    return among & set().union(*(possible.flagged(c, levels) for c in categories))
                for category in categories:
                    among = among - (
                        possible.surely_flagged[category] - possible.flagged(category, UNFAIR - levels)
                    )
                return among
            case Some(relation, operand):
                groups = {i: self.related(relation, i, self._category) for i in among}
                distinct = set(groups.values())
                able = self.can_be(truth, operand, set().union(*distinct))
                fits = {g for g in distinct if (not able.isdisjoint(g) if truth else able.issuperset(g))}
                return {i for i in among if groups[i] in fits}
        return super().atom_can_be(truth, atom, among)

    def related(self, relation: Relation, position: int, category: str) -> Sequence[int]:
        """Hashable, and equal for all the clauses of a section or document, so that each is tested once."""
        match relation:
            case "document":
                return range(len(self.clauses))
            case "section":
                return self._sections[position]
            case "next" | "previous":
                return self._adjacent[relation].get(position, ())
            case "neighbour":
                return tuple(i for side in self._adjacent.values() for i in side.get(position, ()))
            case "qualifier":
                return self.qualifiers.of(position, category)
        following = self.related("next", position, category)
        return tuple(i for i in self.qualifiers.of(position, category) if i in following)

    def holding(self, fact: Formula, among: set[int]) -> set[int]:
        """An item that a list's finding covers also has the words of that list's lead-in."""
        if not (isinstance(fact, Mentions | Like) and fact.part == "text"):
            return self._holding(fact, among)
        homes = {i: self.home.get((i, self._category), i) for i in among}
        holding = self._holding(fact, {*among, *homes.values()})
        return {i for i in among if i in holding or homes[i] in holding}

    def scored(self, slot: Slot) -> Finding | None:
        near_misses = (each for each in self.clauses[slot[0]].near_misses if each.category == slot[1])
        return self.found.get(slot) or next(near_misses, None)

    def _holding(self, fact: Formula, among: set[int]) -> set[int]:
        tested, holding = self._answers.setdefault(fact, (set(), set()))
        if untested := among - tested:
            holding |= self._test(fact, untested)
            tested |= untested
        return among & holding

    def _test(self, fact: Formula, among: set[int]) -> set[int]:
        match fact:
            case Mentions(phrase, part):
                return self._parts[part].holding(Mentions(phrase), among)
            case Like():
                return self._alike(fact, among)
            case Cites(rationale):
                return among & self._citing[rationale]
        return self._with_lead_ins.holding(fact, among)

    def _alike(self, like: Like, among: set[int]) -> set[int]:
        texts = self._parts[like.part].texts
        keys = {i: (self.clauses[i].language, texts[i]) for i in among if texts[i]}
        self._embed_missing(self._vectors, set(keys.values()))
        self._embed_missing(self._phrase_vectors, {(language, like.phrase) for language, _ in keys.values()})
        return {
            i
            for i, key in keys.items()
            if self._vectors[key] @ self._phrase_vectors[key[0], like.phrase] >= like.similarity
        }

    def _embed_missing(self, vectors: dict[tuple[str, str], np.ndarray], keys: set[tuple[str, str]]) -> None:
        missing = sorted(key for key in keys if key not in vectors)
        for language in {language for language, _ in missing}:
            batch = [key for key in missing if key[0] == language]
            vectors.update(zip(batch, self._embed([text for _, text in batch], language), strict=True))

    @cached_property
    def _parts(self) -> dict[Part, TextFacts]:
        headings = [clause.section or "" for clause in self.clauses]
        lead_ins = [self.report.text[slice(*c.lead_in)] if c.lead_in else "" for c in self.clauses]
        return {"text": TextFacts(self.texts), "heading": TextFacts(headings), "lead_in": TextFacts(lead_ins)}

    @cached_property
    def _with_lead_ins(self) -> TextFacts:
        lead_ins = self._parts["lead_in"].texts
        return TextFacts([f"{lead_in} {text}" for lead_in, text in zip(lead_ins, self.texts, strict=True)])

    @cached_property
    def _citing(self) -> dict[str, set[int]]:
        citing = defaultdict(set)
        near_misses = ((i, each) for i, clause in enumerate(self.clauses) for each in clause.near_misses)
        for position, finding in (*near_misses, *((i, each) for (i, _), each in self.found.items())):
            for match in finding.rationales:
                citing[match.id].add(position)
        return citing

    @cached_property
    def _adjacent(self) -> dict[str, dict[int, tuple[int]]]:
        pairs = list(pairwise(sorted(self.judged)))
        return {"previous": {b: (a,) for a, b in pairs}, "next": {a: (b,) for a, b in pairs}}

    @cached_property
    def _sections(self) -> list[range]:
        return sections_of(self.clauses)

    @cached_property
    def qualifiers(self) -> Surroundings:
        return Surroundings(self.report)
