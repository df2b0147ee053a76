"""Rationales, and the TOML packs that carry them."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, ClassVar

import msgspec

from rationales.catalogue import CATEGORIES, SAFEGUARDS, UNDERCUT, Needs
from rationales.catalogue import gettext_noop as _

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
    retired: ClassVar[bool] = False

    @property
    def is_safeguard(self) -> bool:
        return self.category == SAFEGUARD and self.id in SAFEGUARDS

    def __post_init__(self) -> None:
        if not re.fullmatch(r"\w[\w.-]{0,79}", self.id):
            raise PackError(_("the id must be 1 to 80 letters, digits, dots, hyphens or underscores."))
        if not re.fullmatch(r"[^\W\d_]\w{0,59}", self.category) or self.category != self.category.lower():
            raise PackError(
                _("the category must be lower-case words joined by underscores, like hidden_fees.")
            )
        if self.level not in (2, 3):
            raise PackError(_("the level must be 2 (potentially unfair) or 3 (clearly unfair)."))
        if max(len(self.examples), len(self.counterexamples)) > MAX_EXAMPLES:
            message = _("a rationale takes at most %(count)d examples, and as many counterexamples.")
            raise PackError(message % {"count": MAX_EXAMPLES})
        if not all(needed and set(needed) <= SAFEGUARDS.keys() for needed in self.needs):
            raise PackError(
                _("`needs` holds lists of these safeguards: %(ids)s.") % {"ids": ", ".join(SAFEGUARDS)}
            )
        optional = filter(None, (self.remedy, self.wording))
        for text in (self.text, *self.examples, *self.counterexamples, *optional):
            if not text.strip() or len(text) > MAX_TEXT_CHARACTERS:
                message = _("the text and each example must have 1 to %(count)d characters.")
                raise PackError(message % {"count": MAX_TEXT_CHARACTERS})


class Retirement(Rationale):
    """In a pack, a rationale with `retired = true`. It takes the one with its id out of the memory."""

    retired = True


def parse_pack(data: bytes) -> list[Rationale]:
    if len(data) > MAX_PACK_BYTES:
        raise PackError(_("The pack is larger than %(count)s bytes.") % {"count": f"{MAX_PACK_BYTES:,}"})
    try:
        pack = tomllib.loads(data.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise PackError(_("The pack is not UTF-8, which TOML requires. Save it again as UTF-8.")) from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise PackError(_("The pack is not valid TOML:") + f" {error}") from None
    entries = pack.pop("rationale", None)
    if pack or not isinstance(entries, list) or not entries:
        raise PackError(_("A pack holds one or more [[rationale]] tables, and nothing else."))
    if len(entries) > MAX_RATIONALES:
        raise PackError(_("A pack holds at most %(count)s rationales.") % {"count": f"{MAX_RATIONALES:,}"})
    rationales = [_parse_entry(entry, number) for number, entry in enumerate(entries, 1)]
    repeated, times = Counter(rationale.id for rationale in rationales).most_common(1)[0]
    if times > 1:
        raise PackError(_("The id %(id)s is used %(count)d times.") % {"id": repeated, "count": times})
    return rationales


def _parse_entry(entry: Any, number: int) -> Rationale:
    place = _("Rationale %(number)d:") % {"number": number}
    try:
        entry = msgspec.convert(entry, dict[str, Any])
        retired = msgspec.convert(entry.pop("retired", False), bool)
        if retired and (built_in := shipped().get(str(entry.get("id")))):
            entry = vars(built_in) | entry  # its id is enough
        # msgspec leaves defaults unset, and `replace` sets them.
        rationale = replace(msgspec.convert(entry, Retirement if retired else Rationale))
    except msgspec.ValidationError as error:
        raise PackError(f"{place} {error}") from None
    # A misspelt `examples` would otherwise be dropped without a word.
    if unknown := entry.keys() - vars(rationale).keys():
        cause = _("unknown key %(key)s. The keys are:") % {"key": repr(min(unknown))}
        raise PackError(f"{place} {cause} {', '.join(vars(rationale))}, retired.")
    return rationale


def dump_pack(rationales: Iterable[Rationale]) -> str:
    import tomli_w

    entries = (asdict(entry) | {"retired": entry.retired} for entry in rationales)
    tables = ({key: value for key, value in entry.items() if value} for entry in entries)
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


@cache
def shipped() -> dict[str, Rationale]:
    """The built-in rationales and safeguards, by id."""
    return {each.id: each for each in (*builtin_rationales(), *builtin_safeguards())}


def built_in_of(rationale: Rationale) -> Rationale | None:
    """The one that it edits. In another category, an id such as PEN-1 was a user's before it was built in."""
    built_in = shipped().get(rationale.id)
    return built_in if built_in and built_in.category == rationale.category else None


def expert_wording(corpora: Path) -> dict[str, str]:
    """Maps a rationale's id to its line in the ToS-100 knowledge base, once the corpora are fetched."""
    return {
        f"{path.name.removesuffix('_KB.txt')}-{number}": " ".join(line.split())
        for path in sorted(corpora.glob("tos100/KB/*_KB.txt"))
        for number, line in enumerate(path.read_text("utf-8").splitlines(), 1)
    }
