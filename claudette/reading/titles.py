"""Tells a title, which is not judged, from a statement that is only set like one."""

import re

from claudette.reading.lines import ends_sentence
from claudette.reading.markers import without_markers


def _words(listing: str) -> frozenset[str]:
    return frozenset(listing.split())


_STATEMENT_WORDS = _words("""
    we you i it is are was were be been has have had do does don cannot can may might must shall should will
    won would isn aren agree agrees accept accepts acknowledges reserve reserves waive waives disclaim
    disclaims exclude excludes excluded apply applies govern governs governed constitutes means assumes makes
    bears retains liable responsible resolved settled decided terminates deletes removes owes pays
    wir sie du ihr ich ist sind wird werden kann können darf dürfen muss müssen gilt gelten haftet haften hat
    haben behält übernimmt unterliegt unterliegen ausgeschlossen
    è sono sarà saranno può possono potrà potremo possiamo puoi deve devi ha hanno accetti accetta riserva
    riserviamo risponde rispondiamo applica declina siamo regolato regolati
    jest są będzie może mogą możemy możesz musi ponosi ponosimy zastrzega zastrzegamy akceptujesz akceptuje
    odpowiada odpowiadamy podlega podlegają zgadzasz
""") - {"i"}
_QUESTION_WORDS = _words("what how who when where why was wie wer wann cosa come chi co jak kto kiedy")
_SMALL_WORDS = _words("""
    a an and at by for from in of on or the to with about your our this these
    und der die das des von für zur zum bei e di del della dei delle al per i z o na do w oraz
""")
_WORD = re.compile(r"[^\W\d_]+")


def is_title(text: str, *, styled: bool = False) -> bool:
    """Whether `text` only names a subject. `styled` says that the format marks it as a heading."""
    if len(text) > 160:
        return False
    name = without_markers(text)
    words = _WORD.findall(name)
    if not words:
        return styled
    if len(words) > (14 if styled else 10) or name[-1] in ",;" or (name[0].islower() and not styled):
        return False
    closed = ends_sentence(name) or name[-1] == ":"
    if words[0].lower() in _QUESTION_WORDS and (name[-1] == "?" or not closed):
        return "," not in name and ". " not in name
    if not _STATEMENT_WORDS.isdisjoint(word.lower() for word in words) or (". " in name and len(words) > 6):
        return False
    if not closed:
        return styled or len(words) <= 7 or _is_capitalised(words)
    return len(words) <= 2 or (len(words) <= (4 if name.isupper() else 8) and _is_capitalised(words))


def _is_capitalised(words: list[str]) -> bool:
    return all(word[0].isupper() or word in _SMALL_WORDS for word in words)
