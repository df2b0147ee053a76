"""What reading produces. Offsets count code points in `Reading.text`."""

import zlib
from dataclasses import dataclass, field
from typing import Literal
from zipfile import BadZipFile

from claudette.reading.markers import without_markers
from claudette.translation import gettext_noop

Span = tuple[int, int]
Kind = Literal["heading", "paragraph", "item", "row"]

PARAGRAPH_BREAK = "\n\n"
_LONGEST_CELL = 300
# What zipfile raises for a damaged archive.
ZIP_DAMAGE = (BadZipFile, EOFError, NotImplementedError, OSError, ValueError, OverflowError, zlib.error)

LEFT_OUT = gettext_noop("Wording that is struck out or hidden was left out, as it is not in force.")


class ReadError(Exception):
    """A source cannot be read. The message names the cause and what to do."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code
        self.message = message


class EncryptedError(ReadError):
    def __init__(self) -> None:
        message = gettext_noop("This document is encrypted. Save a copy without a password, and retry.")
        super().__init__("encrypted", message)


class DamagedError(ReadError):
    def __init__(self, format_name: str) -> None:
        message = gettext_noop(
            "This %(format)s is damaged or truncated. Download or save it again, and retry."
        )
        super().__init__("damaged", message % {"format": format_name})


@dataclass(frozen=True, slots=True)
class Source:
    """A file's bytes and the name to report it under."""

    name: str
    data: bytes


@dataclass(slots=True)
class Block:
    """A stretch of text that is laid out as one unit."""

    kind: Kind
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
    remarks: list[str] = field(default_factory=list)  # how the text was come by; these do not


@dataclass(slots=True)
class Paragraph:
    """A block as a format's reader finds it, before it has a place in the text."""

    text: str
    kind: Kind = "paragraph"
    depth: int = 0  # a heading's rank, or any measure of an item's indentation
    pages: list[tuple[int, int]] = field(default_factory=list)  # (offset in text, the page that starts there)
    picture: bytes = b""  # an image file that stands here, and may show text

    @classmethod
    def of_picture(cls, data: bytes) -> "Paragraph":
        return cls("\ufffc", picture=data)

    @classmethod
    def row(cls, cells: list[str]) -> "Paragraph":
        """A table row. A first cell that only numbers the row makes it a list item."""
        cells = [cell for cell in cells if cell]
        if len(cells) == 2 and not without_markers(cells[0]):
            return cls(" ".join(cells))
        return cls(" | ".join(cells), "row")

    @classmethod
    def joined_cells(cls, paragraphs: list["Paragraph"], cells: int) -> list["Paragraph"]:
        """The row that these make, or themselves when the table only lays out a page."""
        are_short = all(len(p.text) <= _LONGEST_CELL and not p.picture for p in paragraphs)
        if 2 <= len(paragraphs) <= cells and are_short:
            return [cls.row([paragraph.text for paragraph in paragraphs])]
        return paragraphs

    def styled(self, rank: int, indent: int) -> "Paragraph":
        """As its format sets it: a heading of this rank, or with none, text that is indented this far."""
        self.kind, self.depth = "heading" if rank else "paragraph", rank or indent
        return self


@dataclass(slots=True)
class Extraction:
    """All that a file says, in any language."""

    paragraphs: list[Paragraph]
    notices: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)

    def absorb(self, other: "Extraction") -> list[Paragraph]:
        """Takes on what is said of a part, and leaves its paragraphs to be placed."""
        self.notices += other.notices
        self.remarks += other.remarks
        return other.paragraphs

    @property
    def text(self) -> str:
        return PARAGRAPH_BREAK.join(paragraph.text for paragraph in self.paragraphs)
