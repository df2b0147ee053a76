"""Weighted MaxSAT, one independent part at a time, so that time grows in line with the document."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

_PRECISION = 1000  # the solver wants whole numbers


def best_assignment(hard: Sequence[list[int]], votes: Sequence[tuple[int, float]]) -> set[int]:
    """The true literals of an assignment that meets every hard clause and wins the most weight."""
    lean: dict[int, int] = defaultdict(int)
    for literal, weight in votes:
        lean[abs(literal)] += round(weight * _PRECISION) * (1 if literal > 0 else -1)
    chosen = {variable: weight > 0 for variable, weight in lean.items()}
    for variables, clauses in _independent_parts(hard):
        if len(variables) == 1:
            chosen[variables[0]] = clauses[0][0] > 0
        else:
            chosen |= _solve(variables, clauses, lean)
    return {variable if true else -variable for variable, true in chosen.items()}


def _independent_parts(clauses: Sequence[list[int]]) -> Iterator[tuple[list[int], list[list[int]]]]:
    holding: dict[int, list[int]] = defaultdict(list)
    for number, clause in enumerate(clauses):
        for literal in clause:
            holding[abs(literal)].append(number)
    seen: set[int] = set()
    for first in holding:
        if first in seen:
            continue
        variables, numbers = [first], set[int]()
        seen.add(first)
        for variable in variables:  # grows as it is walked
            for number in set(holding[variable]) - numbers:
                numbers.add(number)
                fresh = {abs(literal) for literal in clauses[number]} - seen
                seen |= fresh
                variables += fresh
        yield variables, [clauses[number] for number in sorted(numbers)]


def _solve(variables: list[int], clauses: list[list[int]], lean: dict[int, int]) -> dict[int, bool]:
    from pysat.examples.rc2 import RC2
    from pysat.formula import WCNF

    local = {sign * variable: sign * n for n, variable in enumerate(variables, 1) for sign in (1, -1)}
    formula = WCNF()
    formula.extend([[local[literal] for literal in clause] for clause in clauses])
    for variable in variables:
        if weight := lean.get(variable):
            formula.append([local[variable if weight > 0 else -variable]], weight=abs(weight))
    with RC2(formula, solver="minisat22") as solver:
        model = set(solver.compute())  # the checker has shown that the hard rules can be met
    return {variable: local[variable] in model for variable in variables}
