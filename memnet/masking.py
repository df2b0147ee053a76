"""Hides what must not sway a finding: numbering, typography and the provider's name.

Every change keeps the text's length, so offsets into the masked text hold for the original.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable

_WORD = re.compile(r"[^\W_]{3,}")
_MARKER = r"(?:[•·▪◦‣*–—-]|\(?(?:\d{1,3}(?:\.\d{1,3}){0,5}|[a-z]|[ivx]{1,5})[.)]|\d{1,3}(?:\.\d{1,3}){1,5})"
_NUMBERING = re.compile(rf"\s*(?:{_MARKER}(?:\s+|(?=\())){{1,4}}", re.IGNORECASE)
_TYPOGRAPHY = {"’": "'", "‘": "'", "“": '"', "”": '"', "„": '"', "–": "-", "—": "-"}
_FANCY = re.compile(f"[{''.join(_TYPOGRAPHY)}]")
# What follows a provider's name, and seldom a customer's or a product's.
_PROVIDER_CUE = re.compile(
    r" (?:reserves|disclaims|grants you|(?:and|or) its|inc|ltd|llc|limited|gmbh|does not|(?:is|will) not"
    r"|behält|haftet|übernimmt|si riserva|non (?:è|sarà)|zastrzega|nie ponosi)\b"
)
_LAST_WORD = re.compile(r"[^\W_]+(?=,?$)")
_ORDINARY_SHARE = 0.15


def ordinary_words(documents: Collection[str], companies: Iterable[str]) -> frozenset[str]:
    """Words that many contracts use, and that are therefore no one's name."""
    spread = Counter(word for text in documents for word in set(_WORD.findall(text.lower())))
    common = {word for word, count in spread.items() if count >= max(2, _ORDINARY_SHARE * len(documents))}
    return frozenset(common - {company.lower() for company in companies})


def provider_name(text: str, ordinary: frozenset[str]) -> str | None:
    """The unusual word that a contract most often uses as a provider's name, whatever its letter case."""
    text = " ".join(text.lower().split())
    before_cues = (
        _LAST_WORD.search(text, max(0, cue.start() - 30), cue.start()) for cue in _PROVIDER_CUE.finditer(text)
    )
    cues = Counter(word[0] for word in before_cues if word and len(word[0]) > 2 and word[0] not in ordinary)
    return max(
        (word for word, count in cues.most_common(5) if count > 1),
        key=lambda word: cues[word] * text.count(word),
        default=None,
    )


def mask(text: str, name: str | None) -> str:
    text = _FANCY.sub(lambda match: _TYPOGRAPHY[match[0]], text)
    if numbering := _NUMBERING.match(text):
        text = " " * numbering.end() + text[numbering.end() :]
    if name and name in text.lower():
        text = re.sub(rf"\b{re.escape(name)}\b", lambda match: "x".ljust(len(match[0])), text, flags=re.I)
    return text
