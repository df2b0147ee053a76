"""The shipped catalogues. After changing a message, run `.ci/messages LANGUAGE...` and fill the gaps."""

import io
import re
import subprocess
import sys
from gettext import GNUTranslations
from pathlib import Path

import pytest

from claudette.translation import LOCALE
from rationales import LANGUAGES

PLACEHOLDER_OR_TAG = re.compile(r"%\(\w+\)\w|%[sd]\b|\{\w+\}|</?\w+")
each_language = pytest.mark.parametrize("language", sorted(set(LANGUAGES) - {"en"}))


def output(*command, given=None):
    return subprocess.run(command, input=given, stdout=subprocess.PIPE, check=True).stdout


def entries(compiled):
    """Plural forms are under (message, number of the form). The header is left out."""
    return {key: words for key, words in GNUTranslations(io.BytesIO(compiled))._catalog.items() if key}


def message(key):
    return key if isinstance(key, str) else key[0]


def shipped(language):
    return entries((LOCALE / language / "LC_MESSAGES" / "django.mo").read_bytes())


@pytest.fixture(scope="module")
def english():
    template = output(sys.executable, Path(__file__).parents[1] / ".ci" / "messages")
    template = template.replace(b"nplurals=INTEGER; plural=EXPRESSION;", b"nplurals=2; plural=(n != 1);")
    filled = output("msgen", "-", given=template.replace(b"charset=CHARSET", b"charset=UTF-8"))
    return entries(output("msgfmt", "--use-fuzzy", "--output-file=-", "-", given=filled))


@pytest.mark.parametrize(
    "text",
    [
        pytest.param("The document is signed off.", id="view"),
        pytest.param("Skip to the content", id="page"),
        pytest.param("Copied.", id="script"),
        pytest.param("This file is not text. Save it as UTF-8 text, and retry.", id="reading"),
        pytest.param("The contract", id="report"),
        pytest.param(
            "A model is downloading, which happens only once: %(done)s of %(total)s MB.", id="model"
        ),
    ],
)
def test_messages_are_extracted_from_every_kind_of_source(english, text):
    assert text in english


@each_language
def test_every_message_of_the_source_is_translated_and_no_other(english, language):
    assert {message(key) for key, words in shipped(language).items() if words} == set(map(message, english))


@each_language
def test_translations_keep_their_placeholders_and_tags(english, language):
    def marks(text):
        return set(PLACEHOLDER_OR_TAG.findall(text))

    for key, words in shipped(language).items():
        original = english.get(key) or english.get((message(key), 1))
        assert original is None or marks(words) == marks(original), words


@each_language
def test_the_compiled_catalogue_matches_its_source_which_says_that_it_is_model_translated(language):
    source = LOCALE / language / "LC_MESSAGES" / "django.po"
    assert shipped(language) == entries(output("msgfmt", "--check-format", "--output-file=-", source))
    assert "model-translated" in source.read_text("utf-8").partition("msgid")[0]
