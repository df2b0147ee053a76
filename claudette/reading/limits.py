"""Past any of these a document is refused. A 300-page contract has about 150,000 words."""

from collections.abc import Callable
from contextvars import ContextVar

MEGABYTE = 1024 * 1024

MAX_BYTES = 50 * MEGABYTE
MAX_UNPACKED_BYTES = 50 * MEGABYTE  # inside a DOCX or ODT file
MAX_PAGES = 1_000
MAX_SCANNED_PAGES = 100
MAX_WORDS = 500_000
MAX_CHARACTERS = 10 * MAX_WORDS  # text without spaces has few words
MAX_CLAUSES = 100_000
MAX_LINES = 2 * MAX_CLAUSES
MAX_NESTING = 400
MAX_TAGS = 1_000_000
MAX_PIXELS = 80_000_000
LONGEST_INHERITANCE = 20  # styles can be based on each other in a ring

READ_SECONDS = 60  # without progress: each scanned page starts the clock again
READ_MEMORY_BYTES = 2048 * MEGABYTE

FETCH_SECONDS = 30
MAX_REDIRECTS = 5

# Slow but healthy reading, such as OCR, calls this to start the clock again.
on_progress: ContextVar[Callable[[], None]] = ContextVar("on_progress", default=lambda: None)
