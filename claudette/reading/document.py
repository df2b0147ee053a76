"""What reading produces. Offsets count code points in `Reading.text`."""

from dataclasses import dataclass, field
from typing import Literal

Span = tuple[int, int]


class ReadError(Exception):
    """A source cannot be read. The message names the cause and what to do."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code
        self.message = message


@dataclass(frozen=True, slots=True)
class Source:
    """A file's bytes and the name to report it under."""

    name: str
    data: bytes


@dataclass(slots=True)
class Block:
    """A stretch of text that is laid out as one unit."""

    kind: Literal["heading", "paragraph", "item", "row"]
    start: int
    end: int
    depth: int = 0  # a heading's rank or an item's nesting, from 1


@dataclass(slots=True)
class Segment:
    """One clause: a sentence, a list item or a heading."""

    start: int
    end: int
    section: str | None = None
    page: int | None = None
    language: str = "en"
    lead_in: Span | None = None  # the words that a list item continues
    heading: bool = False


@dataclass(slots=True)
class Reading:
    text: str
    language: str
    blocks: list[Block]
    segments: list[Segment]
    notices: list[str] = field(default_factory=list)  # why this is no full account; any makes it partial
