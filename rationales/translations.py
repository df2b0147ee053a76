"""The built-in wording in German, Italian and Polish. All of it is model-translated."""

import tomllib
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from rationales.categories import CATEGORIES, DISCLAIMER, LEVEL_NAMES, Category
from rationales.packs import builtin_rationales

TRANSLATED_LANGUAGES = ("de", "it", "pl")


def translated_category(category: Category, language: str) -> Category:
    """A user's own category, and any language without a translation, come back unchanged."""
    wording = _wording(language).get("category", {}).get(category.id)
    if wording is None or category != CATEGORIES[category.id]:
        return category
    levels = {int(level): text for level, text in wording["levels"].items()}
    return replace(category, name=wording["name"], description=wording["description"], levels=levels)


def translated_rationale(rationale_id: str, text: str, language: str) -> str:
    """Text that a user wrote or reworded comes back unchanged: the translation would misquote it."""
    if _english().get(rationale_id) != text:
        return text
    return _wording(language).get("rationale", {}).get(rationale_id, text)


def translated_level_name(level: int, language: str) -> str:
    return _wording(language).get("level", {}).get(str(level), LEVEL_NAMES[level])


def translated_disclaimer(language: str) -> str:
    return _wording(language).get("disclaimer", DISCLAIMER)


@cache
def _english() -> dict[str, str]:
    return {rationale.id: rationale.text for rationale in builtin_rationales()}


def _wording(language: str) -> dict[str, Any]:
    primary = language.partition("-")[0].lower()
    return _load(primary) if primary in TRANSLATED_LANGUAGES else {}


@cache
def _load(language: str) -> dict[str, Any]:
    with (Path(__file__).with_name("translations") / f"{language}.toml").open("rb") as file:
        return tomllib.load(file)
