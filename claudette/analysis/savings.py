"""Recognises an exception or savings clause by its words: what it is about, and how far it reaches."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any, Literal

Scope = Literal["document", "section", "above", "previous"]
MAX_CHARACTERS = 2_000  # how much of a clause is read


@dataclass(frozen=True, slots=True)
class Saving:
    scope: Scope
    topics: frozenset[str]  # categories; none if it does not say
    sections: tuple[str, ...] = ()  # the numbers that it makes an exception to


class Wording:
    """One language's table in savings.toml. A language with no table has no savings."""

    def __init__(self, table: dict[str, Any]) -> None:
        self._table = table

    def cue_offsets(self, text: str) -> Iterator[int]:
        lowered = text.replace("İ", "i").lower()  # the one letter that lower-casing would lengthen
        for cue in self._table.get("cues", ()):
            at = -1
            while (at := lowered.find(cue, at + 1)) >= 0:
                yield at

    def saving(self, text: str) -> Saving | None:
        text = text[:MAX_CHARACTERS].lower()
        saves = self._find("saves", text)
        if not (saves or self._find("follows", text)) or self._find("not_a_saving", text):
            return None
        topics = frozenset(
            category for category, words in self._table["topics"].items() if re.search(words, text)
        )
        if not saves:
            return Saving("previous", topics)
        if sections := self._numbers("names", text, before=saves.end()):
            return Saving("section", topics, tuple(sections))
        scopes: tuple[Scope, ...] = ("document", "previous", "above")
        return Saving(next((scope for scope in scopes if self._find(scope, text)), "section"), topics)

    def sections_deferred_to(self, text: str) -> list[str]:
        """The 12 of "Subject to section 12"."""
        return self._numbers("defers", text[:MAX_CHARACTERS].lower(), before=MAX_CHARACTERS)

    def _find(self, key: str, text: str) -> re.Match[str] | None:
        return next(filter(None, (re.search(pattern, text) for pattern in self._table.get(key, ()))), None)

    def _numbers(self, key: str, text: str, before: int) -> list[str]:
        matches = (match for pattern in self._table.get(key, ()) for match in re.finditer(pattern, text))
        return [match[1] for match in matches if match.start() < before]


@cache
def wording_of(language: str) -> Wording:
    tables = tomllib.loads(files(__package__).joinpath("savings.toml").read_text("utf-8"))
    return Wording(tables.get(language, {}))
