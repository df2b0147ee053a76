"""Rationales, and the TOML packs that carry them."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from typing import Any

import msgspec

from rationales.catalogue import CATEGORIES, SAFEGUARDS, UNDERCUT, Needs

MAX_PACK_BYTES = 5_000_000
MAX_RATIONALES = 2_000
MAX_EXAMPLES = 200
MAX_TEXT_CHARACTERS = 5_000
# A rationale of this category, with a safeguard's id, rewords that safeguard or gives it examples.
SAFEGUARD = "safeguard"
BY_EXPERTS = "Ground by the legal experts of Ruggeri, Lagioia, Lippi and Torroni (2022); model-worded"
MODEL_WRITTEN = "Model-written; no legal expert has reviewed it"


class PackError(ValueError):
    """A pack or a rationale is malformed. The message says where and why."""


@dataclass(frozen=True)
class Rationale:
    id: str
    category: str
    level: int
    text: str
    examples: tuple[str, ...] = ()
    author: str = ""
    legal_basis: tuple[str, ...] = ()
    counterexamples: tuple[str, ...] = ()  # clauses that it must not match
    needs: Needs = ()  # in place of a built-in ground's own
    remedy: str = ""  # the house's, in place of a built-in ground's
    wording: str = ""

    @property
    def is_safeguard(self) -> bool:
        return self.category == SAFEGUARD and self.id in SAFEGUARDS

    def __post_init__(self) -> None:
        if not re.fullmatch(r"\w[\w.-]{0,79}", self.id):
            raise PackError("the id must be 1 to 80 letters, digits, dots, hyphens or underscores")
        if not re.fullmatch(r"[a-z][a-z0-9_]{0,59}", self.category):
            raise PackError("the category must be lower-case words joined by underscores, like auto_renewal")
        if self.level not in (2, 3):
            raise PackError("the level must be 2 (potentially unfair) or 3 (clearly unfair)")
        if max(len(self.examples), len(self.counterexamples)) > MAX_EXAMPLES:
            raise PackError(f"a rationale takes at most {MAX_EXAMPLES} examples, and as many counterexamples")
        if not all(needed and set(needed) <= SAFEGUARDS.keys() for needed in self.needs):
            raise PackError(f"`needs` holds lists of these safeguards: {', '.join(SAFEGUARDS)}")
        optional = filter(None, (self.remedy, self.wording))
        for text in (self.text, *self.examples, *self.counterexamples, *optional):
            if not text.strip() or len(text) > MAX_TEXT_CHARACTERS:
                raise PackError(f"the text and each example must have 1 to {MAX_TEXT_CHARACTERS} characters")


def parse_pack(data: bytes) -> list[Rationale]:
    if len(data) > MAX_PACK_BYTES:
        raise PackError(f"The pack is larger than {MAX_PACK_BYTES:,} bytes.")
    try:
        pack = tomllib.loads(data.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise PackError("The pack is not UTF-8, which TOML requires. Save it again as UTF-8.") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise PackError(f"The pack is not valid TOML: {error}") from None
    entries = pack.pop("rationale", None)
    if pack or not isinstance(entries, list) or not entries:
        raise PackError("A pack holds one or more [[rationale]] tables, and nothing else.")
    if len(entries) > MAX_RATIONALES:
        raise PackError(f"A pack holds at most {MAX_RATIONALES:,} rationales.")
    rationales = [_parse_entry(entry, number) for number, entry in enumerate(entries, 1)]
    repeated, times = Counter(rationale.id for rationale in rationales).most_common(1)[0]
    if times > 1:
        raise PackError(f"The id {repeated} is used {times} times.")
    return rationales


def _parse_entry(entry: Any, number: int) -> Rationale:
    try:
        rationale = msgspec.convert(entry, Rationale)
    except msgspec.ValidationError as error:
        raise PackError(f"Rationale {number}: {error}") from None
    # A misspelt `examples` would otherwise be dropped without a word.
    if unknown := entry.keys() - vars(rationale).keys():
        known = ", ".join(vars(rationale))
        raise PackError(f"Rationale {number}: unknown key {min(unknown)!r}. The keys are {known}.")
    return rationale


def dump_pack(rationales: Iterable[Rationale]) -> str:
    import tomli_w

    tables = ({key: value for key, value in asdict(entry).items() if value} for entry in rationales)
    return "\n".join(f"[[rationale]]\n{tomli_w.dumps(table)}" for table in tables)


@cache
def builtin_rationales() -> tuple[Rationale, ...]:
    return tuple(
        Rationale(g.id, category.id, g.level, g.text, author=BY_EXPERTS if g.by_experts else MODEL_WRITTEN)
        for category in CATEGORIES.values()
        for g in category.grounds
    )


@cache
def builtin_safeguards() -> tuple[Rationale, ...]:
    return tuple(
        Rationale(s.id, SAFEGUARD, 2, s.text, author=MODEL_WRITTEN)
        for s in SAFEGUARDS.values()
        if s.id != UNDERCUT
    )


def expert_wording(corpora: Path) -> dict[str, str]:
    """Maps a rationale's id to its line in the ToS-100 knowledge base, once the corpora are fetched."""
    return {
        f"{path.name.removesuffix('_KB.txt')}-{number}": " ".join(line.split())
        for path in sorted(corpora.glob("tos100/KB/*_KB.txt"))
        for number, line in enumerate(path.read_text("utf-8").splitlines(), 1)
    }
