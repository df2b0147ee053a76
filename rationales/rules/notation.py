"""Writes a rule as a first-order formula."""

from rationales.rules.formulas import (
    CLEARLY,
    POTENTIALLY,
    TRUE,
    UNFAIR,
    Acts,
    And,
    Cites,
    Formula,
    Is,
    Like,
    Mentions,
    Not,
    Or,
    Rule,
    Some,
    is_any,
)

_PREDICATES = {UNFAIR: "Unfair", frozenset({POTENTIALLY}): "Potentially", frozenset({CLEARLY}): "Clearly"}
_RELATIONS = {
    "next": "Next(c, d)",
    "previous": "Next(d, c)",
    "neighbour": "Neighbour(c, d)",
    "qualifier": "Qualifies(d, c)",
    "next_qualifier": "Next(c, d) ∧ Qualifies(d, c)",
    "section": "SameSection(c, d)",
    "document": "SameDocument(c, d)",
}


def formula_of(rule: Rule) -> str:
    single = len(rule.categories) == 1
    category = rule.categories[0] if single else "k"
    quantifiers = "∀c" if single else f"∀c ∀k{_domain(rule.categories)}"
    premise = _write(rule.condition, "c", category)
    guard = f"Unfair(c, {category})"
    if rule.removes:
        conclusion = f"¬{guard}"
    else:
        conclusion = f"{_PREDICATES[rule.allowed & UNFAIR]}(c, {category})"
        required = rule.condition.operands if isinstance(rule.condition, And) else (rule.condition,)
        if not rule.adds and not any(_write(part, "c", category) == guard for part in required):
            premise = _write(And((Is(), *required)), "c", category)
    weight = "" if rule.weight is None else f"  [weight {rule.weight:g}]"
    return f"{quantifiers}: {premise} → {conclusion}{weight}"


def _domain(categories: tuple[str, ...]) -> str:
    return "" if is_any(categories) else f"∈{{{', '.join(categories)}}}"


def _write(formula: Formula, clause: str, category: str, nested: bool = False) -> str:
    match formula:
        case Is(categories, levels) if len(categories) > 1:
            return f"∃j{_domain(categories)} {_PREDICATES[levels]}({clause}, j)"
        case Is(categories, levels):
            return f"{_PREDICATES[levels]}({clause}, {categories[0] if categories else category})"
        case Mentions(phrase, part):
            return f'Mentions({clause if part == "text" else f"{part}({clause})"}, "{phrase}")'
        case Like(phrase, similarity, part):
            return f'Like({clause if part == "text" else f"{part}({clause})"}, "{phrase}", {similarity})'
        case Cites(rationale):
            return f"Matches({clause}, {rationale})"
        case Acts(party):
            return f"Acts({party}, {clause})"
        case Not(operand):
            return f"¬{_write(operand, clause, category, nested=True)}"
        case Some(relation, operand):
            test = "" if operand == TRUE else f" ∧ {_write(operand, 'd', category, nested=True)}"
            return f"∃d ({_RELATIONS[relation]}{test})"
        case And(operands) | Or(operands):
            sign = " ∧ " if isinstance(formula, And) else " ∨ "
            written = sign.join(_write(operand, clause, category, nested=True) for operand in operands)
            return f"({written})" if nested else written
