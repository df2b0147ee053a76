"""Boolean gates as SAT clauses (Tseitin's encoding), with constants folded away."""

from collections.abc import Callable, Iterable

from rationales.rules.formulas import CLEARLY, FAIR, UNFAIR, And, Formula, Not, Or

TRUE, FALSE = 1, -1


class Circuit:
    """A literal is a number, and its negation the negative. No clause holds a constant."""

    def __init__(self) -> None:
        self.clauses: list[list[int]] = []
        self._last = TRUE
        self._gates: dict[frozenset[int], int] = {}

    def variable(self) -> int:
        self._last += 1
        return self._last

    def all_of(self, literals: Iterable[int]) -> int:
        inputs = set()
        for literal in literals:
            if literal == FALSE or -literal in inputs:
                return FALSE
            if literal != TRUE:
                inputs.add(literal)
        if len(inputs) < 2:
            return inputs.pop() if inputs else TRUE
        key = frozenset(inputs)
        if key not in self._gates:
            gate = self._gates[key] = self.variable()
            self.clauses += [[-gate, literal] for literal in inputs]
            self.clauses.append([gate, *(-literal for literal in inputs)])
        return self._gates[key]

    def any_of(self, literals: Iterable[int]) -> int:
        return -self.all_of(-literal for literal in literals)

    def encode(self, formula: Formula, atom: Callable[[Formula], int]) -> int:
        """`atom` gives the literal of each part that is no connective. It is asked only where it matters."""
        match formula:
            case Not(operand):
                return -self.encode(operand, atom)
            case And() | Or():
                gate = self.all_of if isinstance(formula, And) else self.any_of
                return gate(self.encode(operand, atom) for operand in formula.cheapest_first)
        return atom(formula)

    def at_level(self, flagged: int, clearly: int, levels: frozenset[int]) -> int:
        """Whether a finding is at one of these levels. `clearly` counts only while it is flagged."""
        if not levels & UNFAIR:
            return -flagged
        grade = TRUE if levels >= UNFAIR else clearly if CLEARLY in levels else -clearly
        return self.any_of((-flagged, grade)) if FAIR in levels else self.all_of((flagged, grade))
