"""Rich Text Format. striprtf decodes the text, once what it would misread is put right."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace

from striprtf.striprtf import rtf_to_text

from claudette.reading import limits
from claudette.reading.document import LEFT_OUT, DamagedError, Extraction, Paragraph
from claudette.reading.plain import read_lines
from claudette.reading.subjects import small_print
from claudette.translation import gettext_noop

_TOKEN = re.compile(r"\\([a-zA-Z]{1,32})(-?\d{1,10})? ?|\\'[\da-fA-F]{2}|\\.|[{}]|[^\\{}]+", re.S)
_OMITTING = frozenset({"strike", "striked", "v", "deleted"})
_WRITING = frozenset({"u", "emdash", "endash", "bullet", "lquote", "rquote", "ldblquote", "rdblquote"})
# Where the text of a group goes. striprtf would drop all of these.
_PLACES = (
    dict.fromkeys(["footnote", "shptxt", "dptxbxtext"], "notes")
    | dict.fromkeys(
        [edge + pages for edge in ("header", "footer") for pages in ("", "l", "r", "f")], "margins"
    )
    | dict.fromkeys(
        ["fldinst", "shprslt", "nonshppict", "objdata", "stylesheet", "listtable", "picprop", "blipuid"],
        "nowhere",
    )
    | {"pict": "picture"}
)
# Characters for private use, which carry the layout through striprtf.
_CELL, _LINE, _PICTURE = "\ue000", "\ue001", "\ue002"
_PLACED_PICTURE = re.compile(f"{_PICTURE}([0-9]+){_PICTURE}")
_HEX = re.compile(r"[\da-fA-F\s]+")
_RAW_BYTE = re.compile(r"[\udc80-\udcff]")
_REPLACED = {"cell": _CELL, "nestcell": _CELL, "line": _LINE, "nestrow": "\\par ", "pntext": "", "field": ""}


@dataclass(frozen=True, slots=True)
class _Group:
    place: str = "body"
    omitting: frozenset[str] = frozenset()
    is_fonts: bool = False


def read_rtf(data: bytes) -> Extraction:
    sorter = _Sorter()
    sorter.sort(data.decode(errors="surrogateescape"))  # some programs write UTF-8, whatever they declare
    try:
        body, notes, margins = (sorter.paragraphs(place) for place in ("body", "notes", "margins"))
    except (ValueError, LookupError, TypeError, OverflowError):
        raise DamagedError(gettext_noop("RTF file")) from None
    sorter.found.paragraphs = body + notes + small_print(margins)
    return sorter.found


def _bytes(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


class _Sorter:
    def __init__(self) -> None:
        self.found = Extraction([])
        self._tokens: dict[str, list[str]] = {place: [] for place in ("body", *_PLACES.values())}
        self._groups = [_Group()]
        self._pictures: list[bytes] = []
        self._opening = ""  # the code page and fonts, which each place needs to be decoded

    def sort(self, text: str) -> None:
        position = text.index("{")
        while token := _TOKEN.match(text, position):
            position = token.end()
            if token[1] == "bin":
                size = max(int(token[2] or 0), 0)
                binary = _bytes(text[position : position + size])[:size]
                self._tokens["picture"].append(binary.hex())
                position += len(binary.decode(errors="surrogateescape"))
            elif token[0] == "{":
                self._open()
            elif token[0] == "}":
                self._close()
                if len(self._groups) == 1:
                    return
            elif token[1]:
                self._control(token[1], token[2], token[0])
            else:
                self._write(token[0])
        self.found.notices.append(
            gettext_noop("This file is truncated, so text may be missing. Save it again.")
        )

    def paragraphs(self, place: str) -> list[Paragraph]:
        source = "".join(self._tokens[place])
        text = rtf_to_text(source if place == "body" else f"{{{self._opening}{source}}}", errors="replace")
        paragraphs = []
        for line in text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").splitlines():
            words = _PLACED_PICTURE.sub("", line).replace(_LINE, "\n")
            cells = [paragraph for cell in words.split(_CELL) for paragraph in read_lines(cell)]
            paragraphs += Paragraph.joined_cells(cells, line.count(_CELL))
            paragraphs += [
                Paragraph.of_picture(self._pictures[int(n)]) for n in _PLACED_PICTURE.findall(line)
            ]
        return paragraphs

    def _open(self) -> None:
        limits.NESTING.check(len(self._groups))
        self._groups.append(self._groups[-1])
        self._out.append("{")

    def _close(self) -> None:
        closed = self._groups.pop()
        if closed.place == self._groups[-1].place:
            self._out.append("}")
            if closed.is_fonts and not self._groups[-1].is_fonts:
                self._opening = self._opening or "".join(self._out[1:])
        elif closed.place == "picture":
            digits = "".join(filter(_HEX.fullmatch, self._tokens["picture"]))
            self._tokens["picture"].clear()
            with suppress(ValueError):
                self._pictures.append(bytes.fromhex(digits))
                self._out.append(f"{_PICTURE}{len(self._pictures) - 1}{_PICTURE}")
        else:
            self._tokens[closed.place].append("\\par}")

    def _control(self, word: str, number: str | None, written: str) -> None:
        group = self._groups[-1]
        if (
            word in _PLACES
            and group.place != "nowhere"
            and self._groups[-2].place == group.place != _PLACES[word]
        ):
            self._out.append("}")
            self._groups[-1] = replace(group, place=_PLACES[word])
            self._out.append("{")
        elif word in _OMITTING:
            omitting = group.omitting - {word} if number == "0" else group.omitting | {word}
            self._groups[-1] = replace(group, omitting=omitting)
        elif word == "plain":
            self._groups[-1] = replace(group, omitting=frozenset())
        elif word == "shppict" and self._out[-1:] == ["\\*"]:
            self._out.pop()
        elif word in _WRITING or (word == "par" and group.omitting & {"deleted", "v"}):
            self._write(written)
        else:
            if word == "fonttbl":
                self._groups[-1] = replace(group, is_fonts=True)
            self._out.append(_REPLACED.get(word, written + " " * (written[-1] != " ")))

    def _write(self, token: str) -> None:
        group = self._groups[-1]
        if not group.omitting or token == "\\*":
            self._out.append(_RAW_BYTE.sub(lambda byte: f"\\'{_bytes(byte[0]).hex()}", token))
        elif group.place != "nowhere" and token.strip():
            self.found.remarks.append(LEFT_OUT)

    @property
    def _out(self) -> list[str]:
        return self._tokens[self._groups[-1].place]
