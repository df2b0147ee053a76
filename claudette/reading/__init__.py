"""Bytes to text, sections and clauses."""

from claudette.reading.characters import decode
from claudette.reading.document import ReadError, Reading, Source
from claudette.reading.formats import SUFFIXES, extract
from claudette.reading.pipeline import read

__all__ = ["SUFFIXES", "ReadError", "Reading", "Source", "decode", "extract", "read"]
