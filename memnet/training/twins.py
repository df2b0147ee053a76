"""Model-labelled variants of the training clauses that differ in one thing.

The corpora seldom show a right that the user holds, or a provider called "the bank", so a network trained on
them alone learns the verbs and ignores who acts.
"""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from memnet.corpora import Example

_PROVIDER_RIGHTS = {"unilateral_change", "content_removal", "unilateral_termination"}
_PROVIDER_MAY = re.compile(
    r"(?:we|x) +(?:also )?(?:may|can|(?:reserves?|ha(?:ve|s)|retains?) the right(?= to))(?P<rest>.*)", re.I
)
# A twin is cut where the clause turns to grounds or consequences, which would bring the provider back.
_PROVIDER_AGAIN = re.compile(
    r"[,;(]? (?:if|that|which|where|when|including|without liability|we|x|and you)\b.*", re.I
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


def twins_of(examples: Sequence[Example], seed: int) -> list[Example]:
    """`examples` are masked, so that the provider's name is "x"."""
    chance = random.Random(seed)
    return [twin for example in examples if example.unfair for twin in _twins(example, chance)]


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
    if re.match(r"x +\w", text) and chance.random() < 0.6:
        yield replace(
            example, text=re.sub(r"\bx\b *", f"{chance.choice(_PROVIDERS)} ", text).replace(" 's", "'s")
        )
