"""Turns free wording into a rule: retrieve examples, sample candidates, check them, and repair them."""

import math
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain, cycle

from rationales.packs import Rationale
from rationales.rules import check, shipped_rules
from rationales.rules.formulas import Mentions, Rule, RuleError, walk
from rationales.rules.notation import formula_of
from rationales.rules.phrases import phrase_for

MAX_WORDING = 500
EXAMPLES_SHOWN = 4
SAMPLES = 3
REPAIRS = 2

Message = dict[str, str]
Complete = Callable[[list[Message]], str]

_INSTRUCTIONS = """Rewrite the request as one rule, on one line, in the form of the examples.
Categories: {categories}.
Conditions: is CATEGORY, mentions "words", does not mention "words", is like "a sentence", \
only the user acts, its heading mentions "words", the next clause mentions "words", \
the document mentions "words".
Conclusions: it is [probably] clearly unfair, potentially unfair, not unfair, or CATEGORY."""


@dataclass(frozen=True)
class ExampleRule:
    rule: str
    wording: str


@cache
def examples() -> tuple[ExampleRule, ...]:
    lines = (line.partition("  # ") for line in shipped_rules("examples").splitlines())
    return tuple(ExampleRule(rule, wording) for rule, commented, wording in lines if commented)


def closest_examples(wording: str, count: int = EXAMPLES_SHOWN) -> list[ExampleRule]:
    """Best first, by the words they share with the wording, the rarer the better."""

    def stems(text: str) -> set[str]:
        return {word[:5] for word in re.findall(r"\w+", text.lower())}

    shared = {example: stems(f"{example.rule} {example.wording}") & stems(wording) for example in examples()}
    spread = Counter(stem for found in shared.values() for stem in found)
    rarity = {stem: math.log(len(shared) / times) for stem, times in spread.items()}
    return sorted(shared, key=lambda each: -sum(rarity[stem] for stem in sorted(shared[each])))[:count]


def draft_rules(wording: str, rationales: Sequence[Rationale], complete: Complete) -> list[Rule]:
    """The candidates that pass the checker, the most often sampled first. Passing does not make one right."""
    if not (checked := check(wording, rationales)).errors and checked.rules:
        return checked.rules
    shown = closest_examples(wording)
    names = ", ".join(
        sorted({each.category.replace("_", " ") for each in rationales if not each.is_safeguard})
    )
    prompt = [_INSTRUCTIONS.format(categories=names)]
    prompt += [turn for example in reversed(shown) for turn in (example.wording, example.rule)]
    survivors: dict[str, list[Rule]] = {}
    for _sample in range(SAMPLES):
        conversation = [*prompt, wording]
        for _ in range(1 + REPAIRS):
            line = _rule_line(complete(_messages(conversation)))
            try:
                rule = _accept(line, rationales, wording, shown)
            except RuleError as error:
                conversation += [line, f"{error.cause} {error.fix} Write the rule again for: {wording}"]
            else:
                survivors.setdefault(formula_of(rule), []).append(rule)
                break
    return [same[0] for same in sorted(survivors.values(), key=len, reverse=True)]


def _messages(turns: list[str]) -> list[Message]:
    roles = chain(["system"], cycle(["user", "assistant"]))
    return [{"role": role, "content": turn} for role, turn in zip(roles, turns, strict=False)]


def _rule_line(reply: str) -> str:
    """Models wrap their answer in chatter and code fences."""
    lines = [line.strip("` ") for line in reply.splitlines() if line.strip("` ")]
    rules = [line for line in lines if line.lower().startswith("if ")]
    return (rules[-1] if rules else lines[0] if lines else "")[:1000]


def _accept(line: str, rationales: Sequence[Rationale], wording: str, shown: list[ExampleRule]) -> Rule:
    checked = check(line, rationales)
    if checked.errors and checked.errors[0].suggestion:
        checked = check(checked.errors[0].suggestion, rationales)
    if not checked.rules or checked.errors:
        raise checked.errors[0] if checked.errors else RuleError(1, "That is no rule.", 'Start with "If".')
    rule = checked.rules[0]
    for phrase in (test.phrase for test in walk(rule.condition) if isinstance(test, Mentions)):
        if not phrase_for(phrase).find(wording) and any(f'"{phrase}"' in e.rule.lower() for e in shown):
            raise RuleError(1, f'"{phrase}" comes from an example.', "Use the words of the request.")
    return rule
