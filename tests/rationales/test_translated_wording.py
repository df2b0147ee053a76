"""Every built-in legal text is there in every language, and nobody else's text is touched."""

import re
from dataclasses import replace
from itertools import product

import pytest

from rationales.catalogue import (
    CATEGORIES,
    DISCLAIMER,
    GROUNDS,
    GROUPS,
    LEVEL_NAMES,
    SAFEGUARDS,
    category_named,
)
from rationales.packs import shipped
from rationales.phrasebook import Party, phrasebook
from rationales.translations import (
    LANGUAGES,
    legal_basis,
    translated_category,
    translated_credit,
    translated_disclaimer,
    translated_group,
    translated_level_name,
    translated_rationale,
    translated_safeguard,
)

pytestmark = pytest.mark.parametrize("language", [language for language in LANGUAGES if language != "en"])


def shown(language):
    """What a reader of this language is shown, by where it comes from."""
    texts = {"disclaimer": translated_disclaimer(language)}
    texts |= {("level", level): translated_level_name(level, language) for level in LEVEL_NAMES}
    texts |= {("group", group): translated_group(group, language) for group in GROUPS}
    texts |= {key: translated_rationale(key, ground.text, language) for key, ground in GROUNDS.items()}
    texts |= {each.author: translated_credit(each.author, language) for each in shipped().values()}
    for key, built_in in CATEGORIES.items():
        category = translated_category(built_in, language)
        texts |= {(key, "name"): category.name, (key, "description"): category.description}
        texts |= {(key, level): text for level, text in category.levels.items()}
    for (key, safeguard), missing in product(SAFEGUARDS.items(), (False, True)):
        texts[key, missing] = translated_safeguard(key, safeguard.text, language, missing)
    return texts


def fixes(language):
    """Every remedy and piece of fair wording, by where it comes from."""
    book = phrasebook(language)
    texts = {(key, "remedy"): book.remedy(key) for key in GROUNDS}
    texts |= {(key, "wording"): book.wording(key) for key in GROUNDS}
    for key in CATEGORIES:
        texts |= {(key, "adds", safeguard): text for safeguard, text in book.adds(key).items()}
        texts |= {(key, "provisos", safeguard): text for safeguard, text in book.provisos(key).items()}
    return texts


@pytest.mark.parametrize("texts", [shown, fixes])
def test_every_text_is_translated(language, texts):
    english, translated = texts("en"), texts(language)
    assert translated.keys() == english.keys()
    assert [key for key, text in translated.items() if not text.strip() or text == english[key]] == []


def test_grounds_and_categories_can_still_be_told_apart(language):
    texts = shown(language)
    assert len({texts[key] for key in GROUNDS}) == len({ground.text for ground in GROUNDS.values()})
    assert len({texts[key, "name"] for key in CATEGORIES}) == len(CATEGORIES)


def test_a_fix_keeps_the_blanks_and_numbers_of_the_english(language):
    english = fixes("en")
    for key, text in fixes(language).items():
        assert text.count("[") == english[key].count("["), key
        assert sorted(re.findall(r"\d+", text)) == sorted(re.findall(r"\d+", english[key])), key


def test_a_fix_is_filled_in_for_every_way_of_naming_the_parties(language):
    book, texts = phrasebook(language), set(fixes(language).values())
    ways = product(*(range(len(book.drafting[role])) for role in ("provider", "customer")))
    for provider, customer in ways:
        parties = {"provider": Party(provider, "Acme"), "customer": Party(customer, "Buyer")}
        filled = [book.fill(text, parties) for text in texts]
        assert [text for text in filled if re.search(r"[{}|]|  | [,.]|^ | $", text)] == []


def test_own_and_reworded_texts_come_back_unchanged(language):
    own = "We never accept this."
    assert translated_rationale("TER-24", own, language) == own
    assert translated_rationale("OWN-1", GROUNDS["TER-24"].text, language) == GROUNDS["TER-24"].text
    assert translated_credit("Ada", language) == "Ada"
    assert translated_safeguard("notice", own, language) == own
    assert translated_safeguard("own", own, language, missing=True) == own
    for category in (category_named("pet_fees"), replace(CATEGORIES["penalty"], description=own)):
        assert translated_category(category, language) == category


def test_the_law_is_cited_and_linked_in_the_language(language):
    for key, ground in GROUNDS.items():
        for cited, english in zip(legal_basis(key, language), ground.legal_basis, strict=True):
            celex = english.url.partition("CELEX:")[2]
            assert (
                cited.url
                == f"https://eur-lex.europa.eu/legal-content/{language.upper()}/TXT/?uri=CELEX:{celex}"
            )
            assert set(re.findall(r"\d+", cited.label)) == set(re.findall(r"\d+", english.label))
            # A judgment is known by its parties, whose names stay as they are.
            assert cited.label != english.label or "CJ" in celex


def test_a_regional_variant_reads_as_its_language(language):
    assert translated_disclaimer(f"{language}-xx") == translated_disclaimer(language) != DISCLAIMER
