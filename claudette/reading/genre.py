"""Whether a text reads like terms at all, so that a wrong page never gets a clean bill."""

import re

# Each line is one subject of contracts, in English, German, Italian and Polish.
_SUBJECTS = [
    re.compile(subject)
    for subject in (
        "liab|haft|responsabil|odpowiedzialno",
        "terminat|suspend|kündig|sperr|recede|recesso|risol|sospen|wypowiedz|rozwiąz|zawiesi",
        "warrant|gewährleist|garanzi|gwarancj|rękojm",
        "jurisdiction|court|arbitra|dispute|gericht|streit|tribunal|controversi|sąd|spor[yó]",
        "these terms|this agreement|the agreement|bedingungen|vertrag|presenti|contratto|niniejsz|umow",
        "you agree|you accept|you acknowledge|stimm|einverstanden|accett|zgadza|akcept",
        "governed|applicable law|laws of|gesetz|legge|leggi|przepis|prawem|prawu",
        "licen[cs]|lizenz|licenz",
        "reserves? the right|discretion|vorbehalt|behält|behalten|ermessen|riserv|discrezion|zastrzeg|uznani",
        "shall|must|may not|obligat|verpflicht|dürfen|obblig|dev[eio]|zobowiąz",
        "damages|indemn|schäden|schaden|danni|szkod",
        "refund|fees|erstatt|gebühr|widerruf|rimbors|zwrot|opłat",
    )
]
NOT_TERMS = (
    "This text does not look like terms of service, so finding nothing unfair in it says nothing about the "
    "service. Check the text that was read, and use the page or file that holds the terms themselves."
)


def count_subjects(text: str, enough: int) -> int:
    """How many of a contract's usual subjects `text` touches, counting up to `enough`."""
    text, count = text.lower(), 0
    for subject in _SUBJECTS:
        count += subject.search(text) is not None
        if count == enough:
            break
    return count


def looks_like_terms(text: str) -> bool:
    needed = min(1 + len(text) // 1000, 5)
    return count_subjects(text, needed) == needed


def is_small_print(text: str) -> bool:
    """Whether a line in a page's margin is a term, and no mere title."""
    return text.endswith(".") and text.count(" ") >= 6 and count_subjects(text, 1) == 1
