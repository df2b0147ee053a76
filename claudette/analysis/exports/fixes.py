"""A suggestion as it is told to a reader: on the result page, in a draft and in every format."""

from collections.abc import Iterator, Mapping
from functools import cached_property

from claudette.analysis.exports.characters import printable
from claudette.analysis.report import Finding, Report
from claudette.analysis.suggestions import Suggestion, suggest
from claudette.analysis.suggestions.changes import marked
from claudette.analysis.suggestions.terms import grounds_of
from claudette.reading.document import PARAGRAPH_BREAK
from claudette.translation import Translator
from rationales import Rationale
from rationales.phrasebook import phrasebook

_CONTEXT = 150  # characters of a list's unchanged words that are shown beside a change


class Fixes:
    """A report's suggestions, worked out when the first is asked for."""

    def __init__(self, report: Report, words: Translator, house: Mapping[str, Rationale]) -> None:
        self.report, self.words, self._house = report, words, house

    @cached_property
    def all(self) -> list["ShownFix"]:
        return [ShownFix(self, suggestion) for suggestion in suggest(self.report, self._house)]

    def of(self, finding: Finding) -> "ShownFix | None":
        return self._by_finding.get(id(finding))

    def remedy(self, finding: Finding) -> str:
        """The house's, or else the built-in one, in the reader's language."""
        own = (self._house.get(match.id) for match in finding.rationales)
        if remedy := next((each.remedy for each in own if each and each.remedy), ""):
            return printable(remedy)
        book = phrasebook(self.words.language) or phrasebook("en")
        grounds = grounds_of(finding)
        return book.remedy(grounds[0].id) if book and grounds else ""

    @cached_property
    def _by_finding(self) -> dict[int, "ShownFix"]:
        return {id(finding): fix for fix in self.all for _, finding in fix.suggestion.findings}


class ShownFix:
    def __init__(self, fixes: Fixes, suggestion: Suggestion) -> None:
        self.suggestion, self._ = suggestion, fixes.words.gettext
        self.original = fixes.report.text[slice(*suggestion.span)]
        self.changes_anything = suggestion.text != self.original

    @property
    def pieces(self) -> Iterator[tuple[str, str]]:
        """The difference, without the middle of what a list keeps."""
        for kind, words in pieces_of(self.original, self.suggestion.text):
            is_long = kind == "same" and len(self.suggestion.positions) > 1 and len(words) > 3 * _CONTEXT
            yield kind, f"{words[:_CONTEXT]} … {words[-_CONTEXT:]}" if is_long else words

    @property
    def cautions(self) -> list[str]:
        return [self._(caution) for caution in self.suggestion.cautions]

    @property
    def credit(self) -> str:
        if self.suggestion.by_house:
            return self._("House wording, not legal advice")
        return self._("Model-written, not legal advice")

    def __str__(self) -> str:
        if not self.changes_anything:
            return " ".join(self.cautions)
        text = printable("".join(words for kind, words in self.pieces if kind != "del"))
        told = f"“{text}”" if self.suggestion.text else self._("Delete it.")
        return " ".join([told, f"[{self.credit}]", *self.cautions])


def pieces_of(old: str, new: str) -> Iterator[tuple[str, str]]:
    """The difference as printable text, with a line for each paragraph."""
    return ((kind, "\n".join(map(printable, text.split(PARAGRAPH_BREAK)))) for kind, text in marked(old, new))
