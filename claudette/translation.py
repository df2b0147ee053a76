"""The site's catalogues, for code that runs without Django. All translations are model-made.

Notices and errors are stored in English, and translated when shown. Write each as whole sentences:
`gettext_noop("It has %(count)s pages.") % {"count": 3}`. `Translator.stored` finds the values again.
"""

import re
from functools import cache, cached_property
from gettext import NullTranslations, translation
from pathlib import Path

LOCALE = Path(__file__).with_name("locale")
_PLACEHOLDER = re.compile(r"%\((\w+)\)[sd]")
_SENTENCE = re.compile(r"(.+?(?:[.!?](?= )|$)) *", re.DOTALL)
_LONGEST_STORED = 3_000


def gettext_noop(message: str) -> str:
    """Marks English text for the catalogues, and leaves it as it is."""
    return message


def languages() -> list[str]:
    """Those that a report can be written in."""
    return ["en", *sorted(path.parts[-3] for path in LOCALE.glob("*/LC_MESSAGES/django.mo"))]


@cache
def translator(language: str | None) -> "Translator":
    """Takes codes such as "pt-BR" too. What has no translation stays English."""
    code = (language or "en").partition("-")[0].lower()
    if code not in languages()[1:]:
        return Translator("en", NullTranslations())
    return Translator(code, translation("django", LOCALE, [code]))


class Translator:
    def __init__(self, language: str, catalogue: NullTranslations) -> None:
        self.language = language
        self.gettext, self.ngettext = catalogue.gettext, catalogue.ngettext
        self._entries: dict[object, str] = getattr(catalogue, "_catalog", {})

    def number(self, value: int) -> str:
        """In most languages a comma would read as a decimal sign."""
        return f"{value:,}" if self.language == "en" else f"{value:,}".replace(",", "\xa0")

    def stored(self, message: str) -> str:
        """A notice or error that was stored in English. A sentence that no catalogue has is kept."""
        if not self._entries or len(message) > _LONGEST_STORED:
            return message
        parts, position = [], 0
        while position < len(message):
            words, position = self._next(message, position)
            parts.append(words)
        return " ".join(parts)

    def _next(self, message: str, position: int) -> tuple[str, int]:
        for opening, pattern, template in self._templates:
            if message.startswith(opening, position) and (found := re.match(pattern, message[position:])):
                values = {name: self._value(value) for name, value in found.groupdict().items()}
                words = _PLACEHOLDER.sub(r"%(\1)s", template) % values if values else template
                return words, position + found.end()
        sentence = _SENTENCE.match(message, position)
        assert sentence
        return sentence[1], sentence.end()

    def _value(self, value: str) -> str:
        """A number, or words such as a unit or a list of languages, which may have entries of their own."""
        if re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+", value):
            return self.number(int(value.replace(",", "")))
        choices = [value] if value in self._entries else value.split(" or ")
        if all(choice in self._entries or choice.startswith('"') for choice in choices):
            return self.gettext(" or ").join(map(self.gettext, choices))
        return ", ".join(part and self.gettext(part) for part in value.split(", "))

    @cached_property
    def _templates(self) -> list[tuple[str, str, str]]:
        """How each English sentence opens, its pattern and its translation. The wordiest come first."""
        sentences = [key for key in self._entries if isinstance(key, str) and key.endswith((".", "?", ":"))]
        sentences.sort(key=lambda english: -len(_PLACEHOLDER.sub("", english)))
        return [
            (english.partition("%")[0], _pattern(english), self._entries[english]) for english in sentences
        ]


def _pattern(english: str) -> str:
    opening, *rest = _PLACEHOLDER.split(english)
    pattern, seen = re.escape(opening), set()
    for name, literal in zip(rest[::2], rest[1::2], strict=True):
        # A value that opens a sentence may not swallow the sentences before it.
        value = ".+?" if pattern else r"(?:(?!\. ).)+?"
        pattern += (f"(?P={name})" if name in seen else f"(?P<{name}>{value})") + re.escape(literal)
        seen.add(name)
    return pattern.replace("%%", "%") + "(?: +|$)"
