"""A source, from its bytes to its clauses."""

from claudette.reading.characters import GARBLED, compose, is_garbled
from claudette.reading.clauses import split_clauses
from claudette.reading.document import Reading, Source
from claudette.reading.formats import extract
from claudette.reading.identification import identify


def read(source: Source) -> Reading:
    """Reads in this process; `isolation.Reader` is for files that may hang a parser. Raises ReadError."""
    extraction = extract(source)
    for paragraph in extraction.paragraphs:
        paragraph.text = compose(paragraph.text)
    languages = identify([paragraph.text for paragraph in extraction.paragraphs])
    blocks, segments = split_clauses(extraction.paragraphs, languages)
    text = extraction.text
    notices = extraction.notices + languages.notices
    if is_garbled(text):
        notices.append(GARBLED)
    return Reading(text, languages.main, blocks, segments, notices, extraction.remarks)
