"""Past any of these a document is refused. A 300-page contract has about 150,000 words."""

from collections.abc import Callable
from contextvars import ContextVar
from dataclasses import dataclass

from claudette.reading.document import ReadError
from claudette.translation import gettext_noop

MEGABYTE = 1024 * 1024
MAX_BYTES = 50 * MEGABYTE


@dataclass(slots=True)
class Limit:
    most: int
    unit: str  # as a refusal names it
    unit_size: int = 1

    def check(self, count: int) -> None:
        if count > self.most:
            raise self.error()

    def error(self) -> ReadError:
        message = gettext_noop(
            "The document has more than %(limit)s %(unit)s, which is the limit. "
            "Split it, or save only the terms as plain text."
        )
        limit = f"{self.most // self.unit_size:,}"
        return ReadError("too_large", message % {"limit": limit, "unit": self.unit})


BYTES = Limit(MAX_BYTES, "MB", MEGABYTE)
UNPACKED_BYTES = Limit(50 * MEGABYTE, gettext_noop("MB of unpacked text"), MEGABYTE)  # in a DOCX or ODT file
PAGES = Limit(1_000, gettext_noop("pages"))
SCANNED_PAGES = Limit(100, gettext_noop("scanned pages"))
WORDS = Limit(500_000, gettext_noop("words"))
CHARACTERS = Limit(10 * WORDS.most, gettext_noop("characters"))  # text without spaces has few words
CLAUSES = Limit(100_000, gettext_noop("clauses"))
LINES = Limit(2 * CLAUSES.most, gettext_noop("lines"))
NESTING = Limit(400, gettext_noop("levels of nesting"))
TAGS = Limit(1_000_000, gettext_noop("HTML tags"))
PIXELS = Limit(80_000_000, gettext_noop("pixels"))
LONGEST_INHERITANCE = 20  # styles can be based on each other in a ring

READ_SECONDS = 60  # without progress: each scanned page starts the clock again
READ_MEMORY_BYTES = 2048 * MEGABYTE

FETCH_SECONDS = 30
MAX_REDIRECTS = 5

# Slow but healthy reading, such as OCR, calls this to start the clock again.
on_progress: ContextVar[Callable[[], None]] = ContextVar("on_progress", default=lambda: None)
