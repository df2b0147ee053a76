"""All that reading knows of each language. Adding a language is adding its file to this folder.

A file's lists hold regular expressions, divided by white space, in which `_` stands for a space.
"""

import re
import tomllib
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path


class Words:
    """One list of a language's file. Case does not matter."""

    def __init__(self, listing: str) -> None:
        entries = sorted(set(listing.replace("'", "['’]").split()), key=lambda entry: (-len(entry), entry))
        self._source = f"(?:{'|'.join(entries).replace('_', ' ') or '(?!)'})"

    def __str__(self) -> str:
        """A group, for use in a larger pattern."""
        return self._source

    def __contains__(self, word: str) -> bool:
        return self.pattern.fullmatch(word) is not None

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        return re.compile(self._source, re.IGNORECASE)


@dataclass(frozen=True, slots=True, eq=False)
class Language:
    tesseract: str  # the name of its OCR model
    # Sentences
    abbreviations: Words  # their full stop never ends a sentence
    before_number: Words  # nor does that of these, before a number
    may_be_last: Words  # that of these does, before one of `opens_sentence`
    opens_sentence: Words
    after_ordinal: Words  # a number and a full stop before these are an ordinal
    # Headings and lists
    heading_words: Words  # "Article 5"
    ordinals: Words  # "FIRST.- Purpose"
    statement_words: Words  # a line with one of these says something, and is no title
    question_words: Words
    small_words: Words  # they stay small in a capitalised title
    conjunctions: Words
    compound_starts: Words  # a hyphen after these belongs to the word
    # References
    parts: Words  # what a contract calls its own parts
    subdivisions: Words  # "§ 3 *Abs.* 2" names section 3
    through: Words  # "2 *to* 5"
    of: Words  # with any article
    this_contract: Words
    documents: Words  # statutes and other documents
    # Pages
    page: Words
    page_of: Words
    cookies: Words
    consent_buttons: Words
    legal_paths: Words  # in the address of a page of terms
    copyright: Words
    subjects: dict[str, Words]  # stems, by the subject of contracts that they touch


def _language(*files: dict) -> Language:
    """With several files, each list has the words of them all."""

    def lists(tables: Sequence[dict], but: Collection[str] = ()) -> dict[str, Words]:
        return {key: Words(" ".join(table[key] for table in tables)) for key in tables[0] if key not in but}

    subjects = lists([file["subjects"] for file in files])
    return Language(files[0]["tesseract"], subjects=subjects, **lists(files, but=("tesseract", "subjects")))


_FILES = {path.stem: tomllib.loads(path.read_text("utf-8")) for path in Path(__file__).parent.glob("*.toml")}

DEFAULT = "en"
# For text whose language is not known yet.
ANY = _language(*_FILES.values())
LANGUAGES = {
    code: _language(_FILES[code]) for code in sorted(_FILES, key=lambda code: (code != DEFAULT, code))
}
