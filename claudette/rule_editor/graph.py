"""Lays out rules in three columns: the concepts they read, the rules, and what they decide."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from statistics import mean

from rationales import category_named
from rationales.rules import Rule, formulas
from rationales.rules.formulas import CLEARLY, POTENTIALLY, TRUE, Formula, is_any

MAX_RULES = 50
ROW, NODE_HEIGHT = 34, 26
COLUMNS = ((1, 330), (460, 80), (669, 330))  # left edge and width
_PLACES = {
    "text": "",
    "heading": "heading: ",
    "lead_in": "lead-in: ",
    "next": "next clause: ",
    "previous": "previous clause: ",
    "neighbour": "neighbour: ",
    "qualifier": "linked clause: ",
    "next_qualifier": "next clause: ",
    "section": "section: ",
    "document": "document: ",
}

Label = tuple[str, str]  # the words, and a class for the stylesheet


@dataclass
class Node:
    label: str
    kind: str
    title: str
    x: int
    y: int
    width: int


@dataclass
class Graph:
    height: int
    nodes: list[Node] = field(default_factory=list)
    edges: list[tuple[str, bool]] = field(default_factory=list)  # an SVG path, and whether it is dashed
    left_out: int = 0


def graph_of(all_rules: Sequence[Rule]) -> Graph:
    rules = sorted(all_rules[:MAX_RULES], key=lambda rule: rule.categories)
    reads = [dict(_concepts(rule.condition)) for rule in rules]
    decides = [_outcomes(rule) for rule in rules]
    names = [[(f"Line {rule.line}", "rule" if rule.hard else "rule weighted")] for rule in rules]
    columns = [_ordered([list(labels) for labels in column]) for column in (reads, names, decides)]
    graph = Graph(ROW * max(map(len, columns)), left_out=len(all_rules) - len(rules))
    placed: list[dict[Label, Node]] = []
    for labels, (x, width) in zip(columns, COLUMNS, strict=True):
        step = graph.height / max(len(labels), 1)
        tops = {label: round(step * (row + 0.5) - NODE_HEIGHT / 2) for row, label in enumerate(labels)}
        placed.append({label: Node(*label, label[0], x, y, width) for label, y in tops.items()})
        graph.nodes += placed[-1].values()
    for rule, concepts, (name,), outcomes in zip(rules, reads, names, decides, strict=True):
        node = placed[1][name]
        node.title = rule.text
        graph.edges += [(_curve(placed[0][label], node), negated) for label, negated in concepts.items()]
        graph.edges += [(_curve(node, placed[2][label]), False) for label in outcomes]
    return graph


def _ordered(labels_by_rule: list[list[Label]]) -> list[Label]:
    """Each label level with the rules that use it, so that few lines cross."""
    rows: dict[Label, list[int]] = {}
    for row, labels in enumerate(labels_by_rule):
        for label in labels:
            rows.setdefault(label, []).append(row)
    return sorted(rows, key=lambda label: mean(rows[label]))


def _curve(start: Node, end: Node) -> str:
    x, middle = start.x + start.width, (start.x + start.width + end.x) // 2
    left, right = start.y + NODE_HEIGHT // 2, end.y + NODE_HEIGHT // 2
    return f"M{x} {left}C{middle} {left} {middle} {right} {end.x} {right}"


def _concepts(formula: Formula, place: str = "", negated: bool = False) -> Iterator[tuple[Label, bool]]:
    match formula:
        case formulas.Not(operand):
            yield from _concepts(operand, place, not negated)
        case formulas.Some(relation, operand) if operand == TRUE:
            yield (f"{_PLACES[relation]}limits it", "fact"), negated
        case formulas.Some(relation, operand):
            yield from _concepts(operand, _PLACES[relation], negated)
        case formulas.And(operands) | formulas.Or(operands):
            for operand in operands:
                yield from _concepts(operand, place, negated)
        case formulas.Is(categories):
            yield from (((f"{place}{name}", "category"), negated) for name in _names(categories))
        case _:
            yield (f"{place}{_fact(formula)}", "fact"), negated


def _fact(fact: formulas.Mentions | formulas.Like | formulas.Cites | formulas.Acts) -> str:
    match fact:
        case formulas.Mentions(phrase, part):
            return f"{_PLACES[part]}“{phrase}”"
        case formulas.Like(phrase, _, part):
            return f"{_PLACES[part]}like “{phrase}”"
        case formulas.Cites(rationale):
            return f"rationale {rationale}"
        case formulas.Acts(party):
            return f"the {party} acts"


def _names(categories: tuple[str, ...]) -> list[str]:
    return ["Any finding"] if is_any(categories) else [category_named(each).name for each in categories]


def _outcomes(rule: Rule) -> list[Label]:
    if rule.removes:
        verdict, level = "not unfair", 1
    elif rule.allowed >= {POTENTIALLY, CLEARLY}:
        verdict, level = "flagged", 2
    else:
        verdict, level = ("clearly unfair", 3) if CLEARLY in rule.allowed else ("potentially unfair", 2)
    return [(f"{name}: {verdict}", f"level-{level}") for name in _names(rule.categories)]
