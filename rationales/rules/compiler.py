"""Turns lines of controlled English into rules."""

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from rationales.catalogue import CATEGORIES
from rationales.catalogue import gettext_noop as _
from rationales.packs import Rationale
from rationales.rules import vocabulary
from rationales.rules.formulas import (
    FAIR,
    LEVELS,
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
    RuleError,
    Some,
    joined,
)
from rationales.rules.hints import explain_syntax, nearest
from rationales.rules.phrases import pieces_of
from rationales.rules.vocabulary import PARTS, PLACES, THIS_CLAUSE, WITNESSES, plain

MAX_CHARACTERS = 200_000
MAX_RULES = 500
MAX_LINE_CHARACTERS = 2_000
MAX_BRACKETS = 20

_BEFORE_COMMENT = re.compile(rf"(?:{vocabulary.PHRASE}|[^#])*")


def rule_lines(text: str) -> list[tuple[int, str]]:
    """Each line that holds a rule, with its number and without its comment."""
    if len(text) > MAX_CHARACTERS:
        cause = _("The rules are longer than %(count)s characters.")
        raise RuleError(1, cause, _("Is this a rules file?"), count=f"{MAX_CHARACTERS:,}")
    lines = []
    for number, line in enumerate(re.split(r"\r\n?|\n", text), 1):
        if len(line) > MAX_LINE_CHARACTERS:
            cause = _("The line is longer than %(count)s characters.")
            raise RuleError(number, cause, _("Split it."), count=f"{MAX_LINE_CHARACTERS:,}")
        visible = "".join(c for c in unicodedata.normalize("NFC", line) if unicodedata.category(c) != "Cf")
        if code := " ".join(_BEFORE_COMMENT.findall(visible)[0].split()):
            lines.append((number, code))
    if len(lines) > MAX_RULES:
        cause = _("There are more than %(count)d rules.")
        raise RuleError(lines[MAX_RULES][0], cause, _('Join some with "or".'), count=MAX_RULES)
    return lines


class Compiler:
    """Compiles rules over the categories and rationales of one memory."""

    def __init__(self, rationales: Sequence[Rationale]) -> None:
        self.rationales = {rationale.id: rationale for rationale in rationales if not rationale.is_safeguard}
        self.categories = tuple(dict.fromkeys([*CATEGORIES, *(r.category for r in self.rationales.values())]))
        self.category_by_name = {plain(c): c for c in self.categories if not vocabulary.is_reserved(c)}
        named = self.category_by_name.items()
        self._clear = tuple(name for name, c in named if c in CATEGORIES or not vocabulary.is_ambiguous(c))

    def compile(self, text: str, line: int = 1) -> Rule:
        from lark import UnexpectedInput

        if text.count("(") > MAX_BRACKETS:
            cause = _("The rule has more than %(count)d brackets.")
            raise RuleError(line, cause, _("Split it."), count=MAX_BRACKETS)
        # A new category must not change the meaning of a rule that made sense without it.
        with suppress(UnexpectedInput):
            return _Sentence(self, text, line).rule(*vocabulary.parser_for(self._clear).parse(text).children)
        parser = vocabulary.parser_for(tuple(self.category_by_name))
        try:
            tree = parser.parse(text)
        except UnexpectedInput as error:
            names = [category.replace("_", " ") for category in self.categories]
            raise explain_syntax(parser, error, text, line, names) from None
        return _Sentence(self, text, line).rule(*tree.children)


class _Sentence:
    """Gives one parse tree its meaning. Nodes and tokens are lark's."""

    def __init__(self, compiler: Compiler, text: str, line: int) -> None:
        self.known, self.text, self.line = compiler, text, line
        self.names_category = False

    def rule(self, premise: Any, early_unless: Any, conclusion: Any, reason: Any, late_unless: Any) -> Rule:
        strength, negated, verdict = conclusion.children
        level, category = verdict.children[:: 1 if verdict.data == "level_first" else -1]
        self.names_category = category is not None
        strength = plain(strength or "always")
        allowed = vocabulary.LEVEL_WORDS[plain(level or "unfair")]
        if bool(negated) != (strength == "never"):
            if allowed == {POTENTIALLY}:
                fix = _('Write "not unfair" or "clearly unfair".')
                raise RuleError(self.line, _('"Not potentially unfair" could mean two things.'), fix)
            allowed = LEVELS - allowed
        says_unfair = FAIR not in allowed
        exceptions = [Not(self.condition(tree, "it")) for tree in (early_unless, late_unless) if tree]
        condition = joined(And, [self.condition(premise, "it"), *exceptions])
        required = _required_categories(condition)
        if category:
            categories: tuple[str, ...] = (self.category(category),)
        else:
            categories = required or self.known.categories
            if required is None and FAIR not in allowed:
                fix = _('Name one: "is arbitration and ...", or "... then it is clearly unfair arbitration".')
                raise RuleError(self.line, _("The rule does not say which category it is about."), fix)
        if not category or required == categories:
            allowed |= {FAIR}  # it speaks only of findings that are there
        because = reason and self.reason(reason.children[0], categories, adds=FAIR not in allowed)
        weight = vocabulary.WEIGHTS[strength]
        return Rule(self.line, self.text, condition, categories, allowed, weight, because, says_unfair)

    def reason(self, token: Any, categories: tuple[str, ...], adds: bool) -> Rationale | str:
        if token.type == "PHRASE":
            return self.phrase(token)
        rationale = self.rationale(token)
        if adds and rationale.category not in categories:
            fix = _("Name one of this category, or give your own in quotes.")
            raise RuleError(self.line, _("%(id)s is a rationale of another category."), fix, id=rationale.id)
        return rationale

    def condition(self, tree: Any, subject: str) -> Formula:
        words = {token.type for token in tree.children[1::2]}
        if len(words) > 1:
            fix = _('Add brackets: is arbitration and (mentions "a" or mentions "b").')
            raise RuleError(self.line, _('"And" and "or" are mixed, which can be read in two ways.'), fix)
        connective: type[And] | type[Or] = Or if words == {"OR"} else And
        # A statement with no subject goes on about the last one named.
        groups: list[tuple[str, list[Formula]]] = [("it", [])]
        for term in tree.children[::2]:
            if named := _subject_of(term):
                subject = "it" if term.data == "condition" else named
                groups.append((subject, []))
            groups[-1][1].append(self.term(term, subject))
        parts: list[Formula] = []
        for about, statements in groups:
            if about in WITNESSES:
                some = Some(WITNESSES[about], joined(connective, statements))
                parts.append(Not(some) if about.startswith("no ") else some)
            else:
                parts += statements
        return joined(connective, parts)

    def term(self, tree: Any, subject: str) -> Formula:
        if tree.data == "condition":
            if subject in WITNESSES and any(map(_subject_of, tree.iter_subtrees())):
                cause = _('The brackets go on about "%(subject)s", but name another subject.')
                raise RuleError(self.line, cause, _("Start the brackets with a subject."), subject=subject)
            return self.condition(tree, subject)
        if tree.data == "acts":
            only, party, negated = tree.children
            actor, other = (Acts("provider"), Acts("user"))[:: 1 if "provider" in party.lower() else -1]
            acts = And((actor, Not(other))) if only else actor
            return Not(acts) if negated else acts
        predicate = tree.children[1]
        negated, *arguments = predicate.children
        if subject in PARTS and predicate.data not in ("mentions", "like"):
            cause = _('"%(subject)s" can only mention something or be like it.') % {
                "subject": subject.capitalize()
            }
            raise RuleError(self.line, cause, _('To go back to the clause, write "and it is ...".'))
        formula = self.predicate(predicate.data, arguments, subject)
        if subject in PLACES:
            # A section can mention "a" in one clause and "b" in another.
            each = (
                formula.operands if predicate.data != "matches" and isinstance(formula, And) else (formula,)
            )
            formula = joined(And, [Some(PLACES[subject], test) for test in each])
        return Not(formula) if negated else formula

    def predicate(self, verb: str, arguments: list[Any], subject: str) -> Formula:
        part: Any = PARTS.get(subject, "text")
        match verb:
            case "kind":
                return self.kind(arguments[0], subject)
            case "qualified":
                return Some(vocabulary.QUALIFIERS[plain(arguments[0])], TRUE)
            case "matches":
                cited = map(self.rationale, arguments)
                return joined(Or, [And((Is((r.category,)), Cites(r.id))) for r in cited])
        tokens = arguments[-1].children
        words = {word for token in tokens[1::2] for word in re.findall(r"\w+", token.lower())}
        if len(words) > 1:
            fix = _('Repeat the verb: mentions "a" or "b" and mentions "c".')
            raise RuleError(self.line, _('A list of phrases mixes "and" with "or".'), fix)
        phrases = map(self.phrase, tokens[::2])
        if verb == "like":
            tests: list[Formula] = [
                Like(p, vocabulary.SIMILARITIES[plain(arguments[0])], part) for p in phrases
            ]
        else:
            tests = [Mentions(phrase.lower(), part) for phrase in phrases]
        return joined(And if words == {"and"} else Or, tests)

    def kind(self, tree: Any, subject: str) -> Formula:
        level, listed = tree.children if tree.data == "level" else ("unfair", tree)
        if listed:
            categories = tuple(map(self.category, listed.children))
        else:
            categories = () if subject in THIS_CLAUSE and not self.names_category else self.known.categories
        levels = vocabulary.LEVEL_WORDS[plain(level)]
        return Not(Is(categories)) if FAIR in levels else Is(categories, levels)

    def category(self, token: Any) -> str:
        name = re.sub(r"^as (an? )?", "", plain(token))
        by_name = self.known.category_by_name
        return by_name.get(plain(token)) or by_name.get(name) or by_name[name.removesuffix(" clause")]

    def rationale(self, token: Any) -> Rationale:
        if found := self.known.rationales.get(token) or self.known.rationales.get(token.upper()):
            return found
        closest = nearest(token, list(self.known.rationales))
        suggestion = closest and self.text[: token.start_pos] + closest + self.text[token.end_pos :]
        unknown = _("Give an id such as TER-24, or put your words in quotes.")
        fix = _("Did you mean %(words)s?") if closest else unknown
        raise RuleError(
            self.line, _("There is no rationale %(id)s."), fix, suggestion, id=token, words=closest
        )

    def phrase(self, token: Any) -> str:
        if not pieces_of(token[1:-1]):
            cause = _("The phrase %(words)s has no words.")
            raise RuleError(self.line, cause, _("Put a word between the quotes."), words=token)
        return token[1:-1].strip()


def _subject_of(term: Any) -> str | None:
    match term.data:
        case "acts":
            return "it"
        case "condition":
            return _subject_of(term.children[0])
        case "statement":
            return term.children[0] and plain(term.children[0])
    return None


def _required_categories(formula: Formula) -> tuple[str, ...] | None:
    """The categories of which the clause must have one: empty for any, None if it need have none."""
    match formula:
        case Is(categories, levels) if levels <= UNFAIR:
            return categories
        case And(operands) | Or(operands):
            each = [_required_categories(operand) for operand in operands]
            if all(found is None for found in each) or (isinstance(formula, Or) and None in each):
                return None
            if isinstance(formula, Or) and () in each:
                return ()
            return tuple(dict.fromkeys(category for found in each for category in found or ()))
    return None
