"""Judgements as JSON Lines and CSV. The two carry the same records."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta
from itertools import pairwise
from typing import Annotated, Any, Literal
from uuid import UUID

import chardet
import msgspec
from dateutil import parser as dates
from django.utils import timezone
from django.utils.translation import gettext as _

from claudette.analysis.exports.as_csv import as_text, csv_lines
from claudette.reading.characters import is_garbled
from claudette.review.answers import MARKS, Answer, AnswerError, Aside, Label, Mark, mark

MAX_BYTES = 25_000_000
MAX_RECORDS = 25_000
MAX_CHARACTERS = 100_000
ALL = "all"  # in `fair`: every other category that the workspace has
_NO_NUL = r"^[^\x00]*$"
Text = Annotated[str, msgspec.Meta(max_length=MAX_CHARACTERS, pattern=_NO_NUL)]
CategoryId = Annotated[str, msgspec.Meta(pattern=r"^\w{1,60}$")]


class Record(msgspec.Struct, kw_only=True, forbid_unknown_fields=True):
    text: Text
    unfair: dict[str, Label]
    fair: tuple[CategoryId, ...] | None = None
    lead_in: Text = ""
    language: Annotated[str, msgspec.Meta(pattern=r"^[a-z]{2,3}$")] = "en"
    document: Annotated[str, msgspec.Meta(max_length=255, pattern=_NO_NUL)] = ""
    document_id: UUID | None = None
    audit: bool = False
    kind: Literal["opinion", "revision", "ruling"] = "opinion"
    author: Annotated[str, msgspec.Meta(max_length=200, pattern=_NO_NUL)] = ""
    created_at: datetime | None = None
    id: UUID | None = None
    set_aside: dict[str, Aside] = {}
    list_items: Text = ""
    heading: Text = ""
    document_digest: Annotated[str, msgspec.Meta(pattern=r"^([0-9a-f]{32})?$")] = ""

    @property
    def marks(self) -> dict[str, Mark]:
        return self.unfair | self.set_aside


COLUMNS = Record.__struct_fields__
_FREE_TEXT = ("text", "lead_in", "document", "author", "list_items", "heading")
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252", "cp1250"]
# As spreadsheets write them, in the language of their menus.
_TRUTHS = dict.fromkeys(
    ["yes", "y", "x", "wahr", "vero", "prawda", "vrai", "verdadero", "waar", "verdadeiro"], True
)
_TRUTHS |= dict.fromkeys(["no", "n", "falsch", "falso", "fałsz", "faux", "onwaar"], False)


def write_jsonl(records: Iterable[Record]) -> Iterator[bytes]:
    return (msgspec.json.encode(record) + b"\n" for record in records)


def write_csv(records: Iterable[Record]) -> Iterator[bytes]:
    yield codecs.BOM_UTF8 + csv_lines([COLUMNS])
    for record in records:
        cells = msgspec.to_builtins(record) | {name: _guarded(getattr(record, name)) for name in _FREE_TEXT}
        for name in ("unfair", "set_aside"):
            marks = getattr(record, name).items()
            cells[name] = "; ".join(" ".join([key, each.decision, *each.rationales]) for key, each in marks)
        yield csv_lines([(cells | {"fair": " ".join(record.fair or ())}).values()])


def read_records(data: bytes) -> dict[int, Record]:
    """By line number. The format is told from the contents."""
    if len(data) > MAX_BYTES:
        raise AnswerError(
            _("The file is larger than %(limit)d MB. Split it.") % {"limit": MAX_BYTES // 10**6}
        )
    text, rows = _decoded(data), {}
    for line, fields in _json_lines(text) if text.lstrip().startswith(("{", "[")) else _csv_rows(text):
        rows[line] = fields
        if len(rows) > MAX_RECORDS:
            message = _("The file has more than %(limit)s judgements. Split it.")
            raise AnswerError(message % {"limit": f"{MAX_RECORDS:,}"})
    if not rows:
        raise AnswerError(_("The file has no judgements."))
    _read_dates(rows)
    return {line: _record(line, fields) for line, fields in rows.items()}


@contextmanager
def at_line(line: int) -> Iterator[None]:
    try:
        yield
    except AnswerError as error:
        raise AnswerError(_("Line %(line)d: %(fault)s") % {"line": line, "fault": error}) from None


def _decoded(data: bytes) -> str:
    """Only cells with accents show their code page: the English of the others would outvote them."""
    cells = b" ".join(cell for cell in re.split(rb"[,;\t\n]", data) if not cell.isascii())
    sample = cells if cells and b"\0" not in data else data
    encoding = chardet.detect(sample, include_encodings=_ENCODINGS, max_bytes=len(data) + 1)["encoding"]
    with suppress(UnicodeError):
        if encoding and not is_garbled(text := data.decode(encoding)):
            return text.removeprefix("\ufeff")
    raise AnswerError(_("This file is not text, or its letters are garbled. Save it as “CSV UTF-8”."))


def _record(line: int, fields: dict[str, Any]) -> Record:
    with at_line(line):
        try:
            return msgspec.convert(fields, Record, strict=False)
        except msgspec.ValidationError as error:
            name = re.findall(r"`(?:\$\.)?([^`.\[]*)", str(error))[-2][:60]  # the last one that it quotes
            if name not in fields:
                raise AnswerError(_("The field “%(field)s” is missing.") % {"field": name}) from None
            message = _("“%(field)s” cannot be “%(value)s”. An export shows what each field holds.")
            raise AnswerError(message % {"field": name, "value": str(fields[name])[:60]}) from None


def _read_dates(rows: dict[int, dict[str, Any]]) -> None:
    """Whether 1/4/2027 has its day first is told by the file's other dates, and by none being to come."""
    written = {
        line: row["created_at"] for line, row in rows.items() if isinstance(row.get("created_at"), str)
    }
    readings = [
        {line: _date(text, day_first) for line, text in written.items()} for day_first in (True, False)
    ]
    first, *others = [each for each in readings if all(each.values())] or readings
    for line, text in written.items():
        with at_line(line):
            if not first[line] or any(other[line] != first[line] for other in others):
                message = _(
                    "“%(value)s” is not clearly one time in the past. Write it like 2025-03-24 15:30."
                )
                raise AnswerError(message % {"value": text[:60]})
        rows[line]["created_at"] = first[line]


def _date(text: str, day_first: bool) -> datetime | None:
    try:
        if re.fullmatch(r"\d{5}([.,]\d+)?", text):  # a spreadsheet's count of days
            when = datetime(1899, 12, 30) + timedelta(days=float(text.replace(",", ".")))
        elif start := re.match(r"(\d\d?)([./-]) ?\d\d?\2", text):
            day_first = day_first or start[2] == "."
            when = dates.parse(text[:60], dayfirst=day_first)
            if int(start[1]) != (when.day if day_first else when.month):
                return None
        else:
            when = dates.parse(text[:60], default=datetime(1, 1, 1))
        aware = timezone.make_aware(when) if timezone.is_naive(when) else when
        return when if when.year >= 1970 and aware <= timezone.now() else None
    except (ValueError, ArithmeticError):
        return None


def _json_lines(text: str) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        with at_line(number):
            try:
                if line.strip():
                    yield number, msgspec.json.decode(line, type=dict)
            except (msgspec.DecodeError, RecursionError):
                raise AnswerError(_("This is not a JSON object. Write one judgement on each line.")) from None


def _csv_rows(text: str) -> Iterator[tuple[int, dict[str, Any]]]:
    lines = io.StringIO(text, newline="")
    above, delimiter, spaced, names = _header(lines)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=spaced, strict=True)
    try:
        for row in filter(lambda row: any(map(str.strip, row)), reader):
            with at_line(line := above + reader.line_num):
                if len(row) < 1 + max(map(names.index, ("text", "unfair"))) or any(row[len(names) :]):
                    message = _("It has %(cells)d cells, and the header has %(columns)d.")
                    raise AnswerError(message % {"cells": len(row), "columns": len(names)})
                yield line, _fields(dict(zip(names, row, strict=False)))
    except csv.Error:
        with at_line(above + reader.line_num):
            raise AnswerError(_("A cell does not end, or is too long. Check its quotation marks.")) from None


def _header(lines: Iterable[str]) -> tuple[int, str, bool, list[str]]:
    """Reads up to the row that names the columns, which also shows what separates them."""
    for number, line in zip(range(1, 20), lines, strict=False):
        for delimiter in ",;\t|":
            names = ["_".join(re.findall(r"\w+", cell.lower())) for cell in line.split(delimiter)]
            if {"text", "unfair"} <= set(names):
                if twice := [name for name in COLUMNS if names.count(name) > 1]:
                    raise AnswerError(_("The column “%(column)s” is there twice.") % {"column": twice[0]})
                return number, delimiter, f"{delimiter} " in line, names
    raise AnswerError(_("The file needs a header row with the columns “text” and “unfair”, or JSON objects."))


def _fields(cells: dict[str, str]) -> dict[str, Any]:
    """Other columns are a spreadsheet user's own notes."""
    fields: dict[str, Any] = {
        name: _unguarded(cell) if name in _FREE_TEXT else cell.strip().lower()
        for name, cell in cells.items()
        if name in COLUMNS and cell.strip()
    }
    marks = _marks(f"{cells['unfair']};{cells.get('set_aside', '')}")
    fields |= {"unfair": msgspec.to_builtins(marks.unfair), "set_aside": msgspec.to_builtins(marks.set_aside)}
    if "fair" in fields:
        fields["fair"] = re.findall(r"[^\s;,|]+", fields["fair"])
    if "created_at" in fields:
        fields["created_at"] = fields["created_at"].upper()
    if "audit" in fields:
        fields["audit"] = _TRUTHS.get(fields["audit"], fields["audit"])
    return fields


def _marks(cell: str) -> Answer:
    """A category begins wherever a decision follows a word, however the entries are set apart."""
    marks: dict[str, Mark] = {}
    for entry in cell.split(";"):
        words = re.findall(r"[^\s,|:()]+", entry)
        starts = [at for at, word in enumerate(words[1:]) if word.lower() in MARKS]
        for start, end in pairwise([*starts, len(words)]):
            category, decision, *rationales = words[start : max(end, start + 2)]
            marks[category.lower()] = mark(decision.lower(), rationales)
        if words and starts[:1] != [0]:
            raise AnswerError(_("Write each entry as a category and a level, like “arbitration 2”."))
    return Answer.complete(marks)


def _is_formula(cell: str) -> bool:
    return as_text(cell.lstrip("'")) != cell.lstrip("'")


def _guarded(cell: str) -> str:
    """One more apostrophe than it had, so that reading can take exactly one off."""
    return f"'{cell}" if _is_formula(cell) else cell


def _unguarded(cell: str) -> str:
    return cell.removeprefix("'") if _is_formula(cell) else cell
