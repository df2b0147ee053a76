import re
import subprocess
from gettext import GNUTranslations

import pytest

from claudette.translation import Translator, languages, translator
from rationales import PackError, builtin_rationales, parse_pack
from rationales.rules import check

GERMAN = {
    "The document has more than %(limit)s %(unit)s.": "Das Dokument hat mehr als %(limit)s %(unit)s.",
    "Split it. Then retry.": "Teilen Sie es. Versuchen Sie es dann erneut.",
    "Part is in %(languages)s, from “%(words)s”.": "Ab „%(words)s“ steht ein Teil auf %(languages)s.",
    "%(name)s is %(count)d%% full.": "%(name)s ist zu %(count)d %% voll.",
    "pages": "Seiten",
    "Greek": "Griechisch",
    "Czech": "Tschechisch",
}


@pytest.fixture(scope="module")
def german(tmp_path_factory):
    entries = {"": r"Content-Type: text/plain; charset=UTF-8\n"} | GERMAN
    source = "".join(f'msgid "{english}"\nmsgstr "{words}"\n' for english, words in entries.items())
    path = tmp_path_factory.mktemp("locale") / "django.mo"
    subprocess.run(["msgfmt", "-o", path, "-"], input=source.encode(), check=True)
    with path.open("rb") as file:
        return Translator("de", GNUTranslations(file))


@pytest.mark.parametrize(
    ("stored", "shown"),
    [
        (
            "The document has more than 2,000 pages. Split it. Then retry.",
            "Das Dokument hat mehr als 2\xa0000 Seiten. Teilen Sie es. Versuchen Sie es dann erneut.",
        ),
        (
            "Part is in Greek, Czech, from “Art. 5: 100%(x)s”.",
            "Ab „Art. 5: 100%(x)s“ steht ein Teil auf Griechisch, Tschechisch.",
        ),
        (
            "Nobody knows this. Disk is 99% full. Nor this",
            "Nobody knows this. Disk ist zu 99 % voll. Nor this",
        ),
        ("", ""),
    ],
)
def test_a_stored_message_is_translated_with_its_numbers_and_names(german, stored, shown):
    assert german.stored(stored) == shown


def test_the_shipped_catalogues_are_used_and_other_languages_get_english():
    assert "de" in languages()
    assert translator("de-AT").gettext("Delete") == "Löschen"
    assert translator("../de").language == translator(None).language == "en"
    assert translator("xx").gettext("Delete") == "Delete"


@pytest.mark.parametrize(
    "text",
    [
        "If it is arbitraton then it is fair.",
        "If it is zzz then it is fair.",
        "If it is arbitration and",
        "If it mentions Delete then it is fair.",
        "If it matches TER-99 then it is fair.",
        "If it is arbitration then it is fair.\nIf it is arbitration then it is clearly unfair.",
    ],
)
def test_a_rules_faults_are_translated_but_not_the_words_that_they_quote(text):
    [fault], words = check(text, builtin_rationales()).errors, translator("de")
    for english in (fault.cause, fault.fix):
        shown = words.stored(english)
        assert not {"There", "The", "This", "Did", "Write", "Keep", "needs", "Add"} & set(shown.split())
        assert all(quoted.strip('"') in shown for quoted in re.findall('".*?"', english))


def test_a_packs_fault_is_translated_with_its_place():
    with pytest.raises(PackError) as refusal:
        parse_pack(b'[[rationale]]\nid = "r-1"\ncategory = "fees"\nlevel = 1\ntext = "It hides."')
    assert translator("de").stored(str(refusal.value)).startswith("Begründung 1: Die Stufe muss")


def test_only_known_choices_are_joined_in_the_language():
    stored = translator("de").stored
    assert 'eine Kategorie oder "is"' in stored('The rule ends too soon: it needs a category or "is".')
    assert "file or directory" in stored("The file could not be opened: No such file or directory.")
