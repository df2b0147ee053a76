import pytest
from django.utils import translation

from rationales import CATEGORIES, DISCLAIMER, LEVEL_NAMES, builtin_rationales, category_named
from rationales.translations import (
    TRANSLATED_LANGUAGES,
    translated_category,
    translated_disclaimer,
    translated_level_name,
    translated_rationale,
)


@pytest.mark.parametrize("language", TRANSLATED_LANGUAGES)
def test_all_built_in_wording_is_translated(language):
    rationales = builtin_rationales()
    texts = {translated_rationale(r.id, r.text, language) for r in rationales}

    assert len(texts - {r.text for r in rationales}) == len(rationales)
    assert translated_disclaimer(language) != DISCLAIMER
    assert all(translated_level_name(level, language) != name for level, name in LEVEL_NAMES.items())
    for category in CATEGORIES.values():
        translated = translated_category(category, language)
        assert translated.name != category.name
        assert (translated.id, translated.levels.keys()) == (category.id, category.levels.keys())


def test_users_wording_and_other_languages_are_left_alone():
    own, built_in = category_named("auto_renewal"), builtin_rationales()[0]

    assert translated_category(own, "de") == own
    assert translated_rationale(built_in.id, "Our own words.", "de") == "Our own words."
    assert translated_rationale(built_in.id, built_in.text, "../fr") == built_in.text


@pytest.mark.parametrize(("language", "heading"), [("de", "Warum"), ("it", "Perché"), ("pl", "Dlaczego")])
def test_the_compiled_catalogues_reach_the_site(language, heading):
    with translation.override(language):
        assert translation.gettext("Why") == heading
