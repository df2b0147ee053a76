"""The built-in wording in other languages. All of it is model-translated."""

import tomllib
from dataclasses import replace
from functools import cache
from typing import Any

from rationales.catalogue import (
    CATEGORIES,
    DISCLAIMER,
    FOLDER,
    GROUNDS,
    GROUPS,
    LEVEL_NAMES,
    SAFEGUARDS,
    Category,
    Citation,
    read_table,
)
from rationales.packs import BY_EXPERTS, MODEL_WRITTEN

_CREDITS = {BY_EXPERTS: "by_experts", MODEL_WRITTEN: "model_written"}
_FILES = {path.stem: path for path in sorted(FOLDER.glob("translations/*.toml"))}


def _native_name(language: str) -> str:
    # It stands on the first line, so that listing the languages does not parse every translation.
    with _FILES[language].open(encoding="utf-8") as lines:
        return tomllib.loads(next(lines))["language"]


LANGUAGES = {"en": "English"} | {language: _native_name(language) for language in _FILES}


def translated_category(category: Category, language: str) -> Category:
    """A user's own category, and any language without a translation, come back unchanged."""
    wording = table_of("category", language).get(category.id)
    if wording is None or category != CATEGORIES[category.id]:
        return category
    of_grounds = {g.level: translated_rationale(g.id, g.text, language) for g in reversed(category.grounds)}
    levels = {int(level): text for level, text in wording.get("levels", of_grounds).items()}
    return replace(
        category,
        name=wording["name"],
        description=wording["description"],
        levels=dict(sorted(levels.items())),
        legal_basis=_citations(category.legal_basis, language),
    )


def translated_rationale(rationale_id: str, text: str, language: str) -> str:
    """Text that a user wrote or reworded comes back unchanged: the translation would misquote it."""
    if rationale_id not in GROUNDS or GROUNDS[rationale_id].text != text:
        return text
    return table_of("rationale", language).get(rationale_id, text)


def translated_safeguard(safeguard_id: str, text: str, language: str, missing: bool = False) -> str:
    """How a safeguard reads where it is given or, with `missing`, where it is not."""
    built_in = SAFEGUARDS.get(safeguard_id)
    if built_in is None or built_in.text != text:
        return text
    wording = vars(built_in) | table_of("safeguard", language).get(safeguard_id, {})
    return wording["missing" if missing else "text"]


def translated_credit(author: str, language: str) -> str:
    """A rationale's author. A person's name comes back unchanged."""
    return table_of("credit", language).get(_CREDITS.get(author, ""), author)


def legal_basis(rationale_id: str, language: str = "en") -> tuple[Citation, ...]:
    """A built-in ground's law, linked to EUR-Lex in this language. Other rationales have none."""
    return _citations(GROUNDS[rationale_id].legal_basis, language) if rationale_id in GROUNDS else ()


def translated_group(group: str, language: str) -> str:
    return table_of("group", language).get(group, GROUPS[group])


def translated_level_name(level: int, language: str) -> str:
    return table_of("level", language).get(str(level), LEVEL_NAMES[level])


def translated_disclaimer(language: str) -> str:
    return _wording(language).get("disclaimer", DISCLAIMER)


def _citations(citations: tuple[Citation, ...], language: str) -> tuple[Citation, ...]:
    labels = table_of("law", language)
    edition = f"/{language[:2].upper()}/" if labels else "/EN/"
    return tuple(
        replace(law, label=labels.get(law.id, law.label), url=law.url.replace("/EN/", edition))
        for law in citations
    )


def table_of(name: str, language: str) -> dict[str, Any]:
    """One table of a language's file. It is empty where the language lacks it."""
    return _wording(language).get(name, {})


@cache
def _wording(language: str) -> dict[str, Any]:
    path = _FILES.get(language.partition("-")[0].lower())
    return read_table(path) if path else {}
