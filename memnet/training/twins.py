"""Model-labelled variants of the training clauses that differ in one thing.

The corpora seldom show a right that the user holds, or a provider called "the bank", so a network trained on
them alone learns the verbs and ignores who acts.
"""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from memnet.corpora import Example
from memnet.training.abridging import gist
from memnet.training.native_drafting import NATIVE
from memnet.training.rewording import PROVIDERS, reworded
from rationales import builtin_rationales
from rationales.translations import translated_rationale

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
    "the consumer's domicile",
    "the user's habitual residence",
)
_BINDS_TO_ARBITRATE = re.compile(
    r"(?:dispute|claim|controvers).*(?:resolved|settled|decided|determined|submitted|referred)\b.*arbitrat"
    r"|agrees? to (?:arbitrate|(?:resolve|submit).*arbitration)",
    re.I,
)


def doubt_unmarked_arbitration(example: Example) -> Example:
    """Experts mark a contract's duty to arbitrate once. Where it is said again, it is no fairer."""
    if example.labels.get("arbitration", 0) < 0.5 and _BINDS_TO_ARBITRATE.search(example.text):
        return replace(example, unknown=example.unknown | {"arbitration"})
    return example


def twins_of(examples: Sequence[Example], lookalikes: Sequence[Example], seed: int) -> list[Example]:
    """`examples` are masked, so that the provider's name is "x". `lookalikes` are fair clauses."""
    chance = random.Random(seed)
    unfair = [example for example in examples if example.unfair]
    gists = [short for e in (*unfair, *lookalikes) if e.language == "en" and (short := gist(e, chance))]
    twins = [
        twin
        for e in (*unfair, *gists)
        if e.unfair
        for twin in (_twins if e.language == "en" else _native_twins)(e, chance)
    ]
    scarce = [example for example in unfair if "arbitration" in example.labels]
    # Fair clauses are reworded too, or the new words themselves would look unfair.
    originals = (*unfair, *twins, *lookalikes, *gists * 3, *scarce * 2)
    again = {text: e for e in originals if (text := reworded(e.text, e.language, chance)) != e.text}
    return [*gists, *twins, *(replace(example, text=text) for text, example in again.items())]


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
    yield from _provider_renamed(example, PROVIDERS, chance)


def _native_twins(example: Example, chance: random.Random) -> Iterator[Example]:
    text, drafting = example.text.strip(), NATIVE[example.language]
    for claim, grants in drafting.rights.items():
        if example.labels.keys() <= _PROVIDER_RIGHTS and (right := re.match(rf"(?:{claim})\b", text, re.I)):
            rest = drafting.provider_again.sub(".", text[right.end() :])
            if len(rest.split()) < 4:
                continue
            yield replace(example, text=chance.choice(grants) + rest, labels={}, links={}, levels={})
            # Or the twin would look fair for being short.
            yield replace(example, text=right[0] + rest, links={}, levels={})
    yield from _provider_renamed(example, drafting.providers, chance)


def _provider_renamed(example: Example, names: Sequence[str], chance: random.Random) -> Iterator[Example]:
    text = example.text.strip()
    if re.match(r"x +\w", text) and chance.random() < 0.6:
        yield replace(example, text=re.sub(r"\bx\b *", f"{chance.choice(names)} ", text).replace(" 's", "'s"))


def _liability_twins(example: Example, harm: str, chance: random.Random) -> Iterator[Example]:
    """Unfair ones too, or a clause would look fair for being short, or for lacking a "not"."""
    bare, liable = replace(example, links={}, levels={}), chance.choice(_LIABLE)
    yield replace(bare, text=f"{liable} for {harm}.", labels={})
    if chance.random() < 0.5:
        yield replace(bare, text=f"{chance.choice(_NOT_LIABLE)} for {harm}.")
    elif chance.random() < 0.6:
        cap = chance.choice(_CAPS)
        yield replace(bare, text=chance.choice((f"{liable} {cap} for {harm}.", f"{liable} {cap}.")))


def rationales_as_clauses(languages: Sequence[str]) -> list[Example]:
    """A rationale is the plainest clause that it fits."""
    return [
        Example(
            translated_rationale(r.id, r.text, language), r.id, {r.category: 1}, {r.id: 1}, language=language
        )
        for language in languages
        for r in builtin_rationales()
    ]
