"""The numbers, letters and bullets that start list items and sections."""

import re

from claudette.reading.languages import ANY

BULLET = "•"

_ROMAN = r"(?=[ivx])x{0,3}(?:ix|iv|v?i{0,3})"
_LABEL = rf"(?:\d{{1,3}}|{_ROMAN}|(?P<letter>[a-z])(?P=letter)?)"
_HEADING_WORD, _ORDINAL = (str(words).replace(" ", r"\ ") for words in (ANY.heading_words, ANY.ordinals))
_MARKER = re.compile(
    rf"""(?:
        (?P<bullet>[•◦▪▫■□●○‣⁃∙·►▸➢➤✓✔]\ ?|[-*+–—]\ )
      | (?P<section>(?:(?:§|{_HEADING_WORD})\ ?\d{{1,3}}[a-z]?(?:\.\d+)*(?:\.?[º°ª]|(?<=1)er)?(?:\.-|\ ?[.:])?
            |(?:{_HEADING_WORD}\ )?{_ORDINAL}(?:\.\ ?[-–]|\ ?[.:–-]))
            (?:\ (?-i:(?![a-zß-ÿ]))|$))
      | (?P<decimal>(?:\d{{1,3}}|(?-i:[IVX]{{1,5}}|[A-H]))(?:\.\d{{1,2}})+
            (?:\.?\ ?\([a-z]+\)|\.-|[.)])?(?:\ |$))
      | (?P<open>[(\[])?(?P<label>{_LABEL})(?P<close>(?(open)[)\]]\.?|(?:\.[-)]?|\)|\.?[º°ª][.)]?)))(?:\ |$)
    )""",
    re.VERBOSE | re.IGNORECASE,
)
_ROMAN_VALUES = dict(d=500, cd=400, c=100, xc=90, l=50, xl=40, x=10, ix=9, v=5, iv=4, i=1)  # noqa: C408


def marker_at(text: str, position: int = 0) -> re.Match[str] | None:
    return _MARKER.match(text, position)


def without_markers(text: str) -> str:
    position = 0
    while marker := marker_at(text, position):
        position = marker.end()
    return text[position:]


def style_of(marker: re.Match[str], last_letter: str = "") -> str:
    """What the markers of one list share. "(i)" is a letter after "(h)", and otherwise a numeral."""
    if marker["bullet"]:
        return marker["bullet"].strip()
    if marker["section"]:
        return "§"
    if marker["decimal"]:
        return "1" + ".1" * marker["decimal"].rstrip(". ").count(".") + "(a)" * ("(" in marker["decimal"])
    label = marker["label"]
    if label.isdigit():
        first = "1"
    elif set(label.lower()) <= set("ivx") and not (len(label) == 1 and chr(ord(label) - 1) == last_letter):
        first = "i"
    else:
        first = "a"
    return (marker["open"] or "") + (first.upper() if label.isupper() else first) + marker["close"][0]


def number_in(attribute: str | None, default: int) -> int:
    return int(attribute) if attribute and attribute.isdecimal() and len(attribute) < 7 else default


def numeral(number: int, style: str) -> str:
    """`number` in one of HTML's list styles: 1, a, A, i or I."""
    if style not in ("a", "A", "i", "I") or not 0 < number < 700:
        return str(number)
    if style in "aA":
        written = chr(ord("a") + (number - 1) % 26) * ((number - 1) // 26 + 1)
    else:
        written = ""
        for letters, value in _ROMAN_VALUES.items():
            count, number = divmod(number, value)
            written += letters * count
    return written.upper() if style.isupper() else written
