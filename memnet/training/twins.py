"""Model-labelled variants of the training clauses that differ in one thing.

The corpora seldom show a right that the user holds, or a provider called "the bank", so a network trained on
them alone learns the verbs and ignores who acts.
"""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from memnet.corpora import Example
from memnet.training.rewording import reworded

_PROVIDER_RIGHTS = {"unilateral_change", "content_removal", "unilateral_termination"}
_PROVIDER_MAY = re.compile(
    r"(?:we|x) +(?:also )?(?:may|can|(?:reserves?|ha(?:ve|s)|retains?) the right(?= to))(?P<rest>.*)", re.I
)
# A twin is cut where the clause turns to grounds or consequences, which would bring the provider back.
_PROVIDER_AGAIN = re.compile(
    r"[,;(]? (?:if|that|which|where|when|including|without liability|we|x|and you)\b.*", re.I
)
_EXCLUSION = re.compile(
    r"(?:\bnot|\bnever|\bno (?:event|circumstances|case))\b[^.]{0,120}?\b(?:liable|responsible)\b[^.]{0,60}?"
    r"\bfor (?P<harm>[^.;:()]{8,140})(?=[.;:(,])",
    re.I,
)
_LIABLE = (
    "we are liable",
    "we will be liable",
    "x is responsible",
    "we accept liability",
    "x shall be liable",
)
_NOT_LIABLE = ("we are not liable", "x is not responsible", "we accept no liability")
_CAPS = (
    "only up to the fees paid",
    "to a maximum of 100 euros",
    "only to the value of your order",
    "at most in the amount of one month's charges",
)
_NAMED_PLACE = re.compile(
    r"\b(?P<what>laws?|courts?) (?:of|in|located in) "
    r"(?:the )?(?:state|republic|commonwealth|england|[a-z]+\b(?=[,.])).*",
    re.I,
)
_HOME = (
    "the country where you live",
    "your country of residence",
    "the place where you reside",
    "your own country",
)
_PROVIDERS = (
    "the bank",
    "the company",
    "the provider",
    "the issuer",
    "the insurer",
    "the operator",
    "the lender",
)


def twins_of(examples: Sequence[Example], lookalikes: Sequence[Example], seed: int) -> list[Example]:
    """`examples` are masked, so that the provider's name is "x". `lookalikes` are fair clauses."""
    chance = random.Random(seed)
    unfair = [example for example in examples if example.unfair]
    twins = [twin for example in unfair for twin in _twins(example, chance)]
    # Fair clauses are reworded too, or the new words themselves would look unfair.
    again = [(e, reworded(e.text, chance)) for e in (*unfair, *twins, *lookalikes)]
    return twins + [replace(example, text=text) for example, text in again if text != example.text]


def _twins(example: Example, chance: random.Random) -> Iterator[Example]:
    text, categories = example.text.strip(), example.labels.keys()
    fair = replace(example, labels={}, links={}, levels={})
    if categories <= _PROVIDER_RIGHTS and (right := _PROVIDER_MAY.match(text)):
        rest = re.sub(r"\b(our|its)\b", "your", _PROVIDER_AGAIN.sub(".", right["rest"]), flags=re.I)
        yield replace(fair, text=("you have the right" if rest.startswith(" to ") else "you may") + rest)
    if (
        categories <= {"jurisdiction", "choice_of_law"}
        and len(categories) == 1
        and (place := _NAMED_PLACE.search(text))
    ):
        yield replace(fair, text=f"{text[: place.end('what')]} of {chance.choice(_HOME)}.")
    if categories == {"limitation_of_liability"} and (exclusion := _EXCLUSION.search(text)):
        yield from _liability_twins(example, exclusion["harm"].strip(), chance)
    if re.match(r"x +\w", text) and chance.random() < 0.6:
        yield replace(
            example, text=re.sub(r"\bx\b *", f"{chance.choice(_PROVIDERS)} ", text).replace(" 's", "'s")
        )


def _liability_twins(example: Example, harm: str, chance: random.Random) -> Iterator[Example]:
    """Unfair ones too, or a clause would look fair for being short, or for lacking a "not"."""
    bare, liable = replace(example, links={}, levels={}), chance.choice(_LIABLE)
    yield replace(bare, text=f"{liable} for {harm}.", labels={})
    if chance.random() < 0.5:
        yield replace(bare, text=f"{chance.choice(_NOT_LIABLE)} for {harm}.")
    elif chance.random() < 0.6:
        cap = chance.choice(_CAPS)
        yield replace(bare, text=chance.choice((f"{liable} {cap} for {harm}.", f"{liable} {cap}.")))
