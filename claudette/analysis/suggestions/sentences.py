"""Surgery on one sentence, by a language's own patterns."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Literal

from claudette.reading.markers import marker_at
from rationales.phrasebook import Phrasebook

_CUT = "\0"
_IN_A_WORD = re.compile(r"\w\w")
_SHORT_PHRASE = re.compile(r"\w+(?: \w+){2,3}, ")
_FULL_STOP = re.compile(r"(?<=[\w)\]”\"’»])[.!]$")


def statements(book: Phrasebook, sentence: str, is_term: Callable[[str], bool]) -> list[str]:
    """Its parts, if each could be a sentence. One that neither is a term nor binds anybody could not."""
    joints = book.found("joints", sentence)
    edges = [0, *(edge for joint in joints for edge in joint.span()), len(sentence)]
    first, *later = parts = [sentence[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
    is_a_list = ": " in first or any(map(marker_at, later))
    is_bracketed = any(part.count("(") > part.count(")") for part in parts)
    # "We may recover, and you agree to pay, all costs" is one statement.
    is_bracketed |= any(joint[0][0] == "," and _SHORT_PHRASE.match(sentence, joint.end()) for joint in joints)
    each_stands = (is_term(first) or duties(book, first)) and all(
        duties(book, part) or (is_term(part) and book.mentions("provider", part)) for part in later
    )
    return parts if each_stands and not is_a_list and not is_bracketed else [sentence]


def ending(book: Phrasebook, text: str) -> str:
    """The words that a proviso at the end would be read with."""
    starts = [match.start() for match in book.found("duties", text)]
    last = text[starts[-1] :] if len(starts) > 1 else text
    return last.rpartition(f",{book.drafting['last_condition']}")[2]


def is_the_customers(book: Phrasebook, text: str) -> bool:
    """Whether it states one right or duty, and that of the customer alone."""
    found = book.found("duties", text)
    subject = text[: found[0].start()].strip() if len(found) == 1 else ""
    return any(re.fullmatch(way["found"], subject) for way in book.drafting["customer"])


def duties(book: Phrasebook, text: str) -> int:
    return len(book.found("duties", text))


def as_sentence(part: str) -> str:
    return part[:1].upper() + part[1:] + ("" if _FULL_STOP.search(part) else ".")


def without_denials(book: Phrasebook, sentence: str, safeguards: Iterable[str]) -> str:
    """Strikes phrases such as "without notice", and the commas and conjunctions that held them."""
    text = sentence
    for pattern in filter(None, map(book.denial, safeguards)):
        for match in reversed(list(re.finditer(pattern, text, re.IGNORECASE))):
            if not any(at and _IN_A_WORD.match(text, at - 1) for at in match.span()):
                text = text[: match.start()] + _CUT + text[match.end() :]
    if text == sentence:
        return sentence
    tie = rf"(?:{book.drafting['connectives']})(?!\w)"
    text = re.sub(rf"{_CUT}(?:[\s,]*(?:{tie})?[\s,]*{_CUT})+", _CUT, text, flags=re.IGNORECASE)
    tidying = {
        rf"\s*\({_CUT}\)": "",
        rf"^{_CUT}[\s,]*(?:{tie}\s)?": "",
        rf"[\s,]*(?:(?<!\w){tie}\s*)?{_CUT}[\s,]*(?=[.;:)]|$)": "",
        rf",\s*(?:{tie}\s*)?{_CUT}\s*,(?=\s*{tie})": ",",
        rf",\s*(?:{tie}\s*)?{_CUT}\s*,": "",
        rf"\s+{tie}\s*{_CUT}(?=,)": "",
        rf",\s*{_CUT}\s+(?:{book.drafting['last_condition'].strip()})\s": ", ",
        rf"\s*{_CUT}": "",
    }
    for pattern, replacement in tidying.items():
        text = re.sub(pattern, replacement, text, flags=re.IGNORECASE)
    return text[:1].upper() + text[1:] if sentence[:1].isupper() else text


def takes_a_proviso(sentence: str) -> bool:
    return _FULL_STOP.search(sentence) is not None


def provided(book: Phrasebook, sentence: str, conditions: Sequence[str]) -> str:
    if not conditions:
        return sentence
    proviso = listing(book, "provided", conditions)
    return f"{sentence[:-1]}{proviso.upper() if sentence.isupper() else proviso}."


def listing(book: Phrasebook, frame: Literal["provided", "applies"], conditions: Sequence[str]) -> str:
    """The conditions as the end of a sentence, or as a sentence of their own."""
    if not conditions:
        return ""
    *first, last = dict.fromkeys(conditions)
    listed = book.drafting["last_condition"].join(filter(None, [", ".join(first), last]))
    return book.drafting.get(frame, "").replace("{conditions}", listed)


def closed(book: Phrasebook, item: str) -> str:
    """A list item that has become the last."""
    ending = rf"[;,]\s*(?:{book.drafting['connectives']})?,?$"
    return re.sub(ending, ".", item, flags=re.IGNORECASE)
