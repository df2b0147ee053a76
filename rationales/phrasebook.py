"""Remedies and fair wording in one language, and that wording in a contract's own names for its parties."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal

from rationales.catalogue import CATEGORIES, FOLDER, GROUNDS, read_table
from rationales.translations import table_of

ROLES = {"we": "provider", "you": "customer"}
_INNERMOST = re.compile(r"\{(\w+)(?::([^{}]*))?\}")
_SAME_DENIALS = {"serious_grounds": "valid_reason", "same_right": "valid_reason"}


@dataclass(frozen=True)
class Party:
    way: int  # its place among the language's ways of naming this role
    name: str = ""


Parties = dict[str, Party]  # by role


@dataclass(frozen=True)
class Phrasebook:
    fixes: dict[str, Any]  # by category, and by each ground that has words of its own
    drafting: dict[str, Any]

    def remedy(self, ground_id: str) -> str:
        return self._of_ground(ground_id, "remedy")

    def wording(self, ground_id: str) -> str:
        return self._of_ground(ground_id, "wording")

    def adds(self, category: str) -> dict[str, str]:
        """For each safeguard, a sentence that gives it."""
        return self.fixes.get(category, {}).get("adds", {})

    def provisos(self, category: str) -> dict[str, str]:
        """The same as phrases, for a contract that already has the sentence."""
        return self.fixes.get(category, {}).get("provisos", {})

    def tells(self, category: str, text: str) -> bool:
        """Whether the text has any of the words that terms of this kind are made of."""
        pattern = self.fixes.get(category, {}).get("tells", "")
        return re.search(pattern, text, re.IGNORECASE) is not None

    def found(self, kind: Literal["joints", "duties"], text: str) -> list[re.Match[str]]:
        """The words that join a sentence's statements, or that state a right or a duty."""
        return list(re.finditer(self.drafting[kind], text, re.IGNORECASE))

    def denial(self, safeguard: str) -> str | None:
        return self.drafting["strike"].get(_SAME_DENIALS.get(safeguard, safeguard))

    def mentions(self, role: str, text: str) -> Counter[Party]:
        return Counter(
            Party(number, match.groupdict().get("name") or "")
            for number, way in enumerate(self.drafting[role])
            for match in re.finditer(way["found"], text)
        )

    def names(self, role: str, party: Party, text: str) -> bool:
        """A name may be a stem, or be in capitals."""
        pattern = rf"(?i)\b{re.escape(party.name)}" if party.name else self.drafting[role][party.way]["found"]
        return re.search(pattern, text) is not None

    def fill(self, wording: str, parties: Parties) -> str:
        """Braces that hold no placeholder stay as they are, since users write wording too."""
        ways = {role: self.drafting[role][party.way] for role, party in parties.items()}
        forms = {
            key: (form, parties[role].name)
            for role, way in ways.items()
            for key, form in way.items()
            if key not in ("found", "voice")
        }

        def filled(match: re.Match[str]) -> str:
            key, choices = match.groups()
            if choices is not None and key in ROLES:
                return choices.split("|")[: ways[ROLES[key]]["voice"]][-1]
            if choices is not None or key.lower() not in forms:
                return match[0]
            form, name = forms[key.lower()]
            return (form[:1].upper() + form[1:] if key[0].isupper() else form).replace("{name}", name)

        while (further := _INNERMOST.sub(filled, wording)) != wording:
            wording = further
        return wording

    def _of_ground(self, ground_id: str, key: str) -> str:
        return self.fixes[_homes()[ground_id, key]][key]


class Names:
    """What a contract calls its parties."""

    def __init__(self, book: Phrasebook, contract: str) -> None:
        self._book, self._common = book, {}
        for role in ROLES.values():
            counts = book.mentions(role, contract).most_common(2) or [(Party(0), 1)]
            # A name that is seen once beside a commoner one is likely to be somebody else's.
            least = max(counts[0][1] / 20, 2)
            self._common[role] = [counts[0][0], *(party for party, count in counts[1:] if count >= least)]

    def for_passage(self, passage: str) -> Parties:
        """The usual ones, unless the passage uses others. "The user" in a passage may be anybody."""
        parties = {}
        for role, common in self._common.items():
            own = (each for each in common if role == "provider" or not each.name)
            parties[role] = next((each for each in own if self._book.names(role, each, passage)), common[0])
        return parties


@cache
def phrasebook(language: str) -> Phrasebook | None:
    """None for a language without one: English wording is of no use in its contracts."""
    if language.partition("-")[0] != "en":
        fixes, drafting = table_of("fix", language), table_of("drafting", language)
        return Phrasebook(fixes, drafting) if fixes and drafting else None
    fixes = {category.id: category.fixing for category in CATEGORIES.values()}
    fixes |= {ground.id: vars(ground) for ground in GROUNDS.values()}
    return Phrasebook(fixes, read_table(FOLDER / "drafting.toml"))


@cache
def _homes() -> dict[tuple[str, str], str]:
    """Where each ground's remedy and wording are translated: with the first that has the same in English."""
    homes = {}
    for category in CATEGORIES.values():
        for key in ("remedy", "wording"):
            first = {category.fixing[key]: category.id}
            for ground in category.grounds:
                homes[ground.id, key] = first.setdefault(getattr(ground, key), ground.id)
    return homes
