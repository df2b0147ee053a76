"""Judgements as JSON Lines and CSV. The two carry the same records."""

import codecs
import csv
import io
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Annotated, Any, Literal
from uuid import UUID

import msgspec

from claudette.analysis.exports.as_csv import as_text
from claudette.reading.characters import decode
from claudette.reading.document import ReadError
from claudette.review.answers import Label

MAX_BYTES = 25_000_000
MAX_RECORDS = 25_000
MAX_CHARACTERS = 100_000
_NO_NUL = r"^[^\x00]*$"
Text = Annotated[str, msgspec.Meta(max_length=MAX_CHARACTERS, pattern=_NO_NUL)]
Name = Annotated[str, msgspec.Meta(max_length=200, pattern=_NO_NUL)]


class RecordError(ValueError):
    """The message names the line and the cause."""


class Record(msgspec.Struct, kw_only=True, forbid_unknown_fields=True):
    text: Text
    unfair: dict[str, Label]
    fair: tuple[Annotated[str, msgspec.Meta(pattern=r"^\w{1,60}$")], ...] | None = (
        None  # None: all the others
    )
    lead_in: Text = ""
    language: Annotated[str, msgspec.Meta(pattern=r"^[a-z]{2,3}$")] = "en"
    document: Annotated[str, msgspec.Meta(max_length=255, pattern=_NO_NUL)] = ""
    document_id: UUID | None = None
    audit: bool = False
    kind: Literal["opinion", "revision", "ruling"] = "opinion"
    author: Name = ""
    created_at: datetime | None = None
    id: UUID | None = None


COLUMNS = Record.__struct_fields__
_FREE_TEXT = ("text", "lead_in", "document", "author")


def write_jsonl(records: Iterable[Record]) -> Iterator[bytes]:
    return (msgspec.json.encode(record) + b"\n" for record in records)


def write_csv(records: Iterable[Record]) -> Iterator[bytes]:
    yield codecs.BOM_UTF8 + _csv_line(COLUMNS)
    for record in records:
        cells = msgspec.to_builtins(record) | {name: _guarded(getattr(record, name)) for name in _FREE_TEXT}
        labels = [
            " ".join([name, str(label.level), *label.rationales]) for name, label in record.unfair.items()
        ]
        cells |= {"unfair": "; ".join(labels), "fair": " ".join(record.fair or ())}
        yield _csv_line(cells.values())


def read_records(data: bytes) -> dict[int, Record]:
    """By line number. The format is told from the contents."""
    if len(data) > MAX_BYTES:
        raise RecordError(f"The file is larger than {MAX_BYTES // 10**6} MB. Split it.")
    try:
        text = decode(data).removeprefix("\ufeff")
    except ReadError:
        raise RecordError("This file is not text. Save it as CSV or JSON Lines.") from None
    records: dict[int, Record] = {}
    is_json = text.lstrip().startswith(("{", "["))
    for line, fields in _json_lines(text) if is_json else _csv_rows(text):
        if len(records) == MAX_RECORDS:
            raise RecordError(f"The file has more than {MAX_RECORDS:,} judgements. Split it.")
        try:
            records[line] = msgspec.convert(fields, Record, strict=False)
        except msgspec.ValidationError as error:
            raise RecordError(f"Line {line}: {str(error)[:200]}.") from None
    if not records:
        raise RecordError("The file has no judgements.")
    return records


def _json_lines(text: str) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        try:
            if line.strip():
                yield number, msgspec.json.decode(line, type=dict)
        except (msgspec.DecodeError, RecursionError):
            raise RecordError(
                f"Line {number} is not a JSON object. Write one judgement on each line."
            ) from None


def _csv_rows(text: str) -> Iterator[tuple[int, dict[str, Any]]]:
    lines = io.StringIO(text, newline="")
    above, delimiter, names = _header(lines)
    reader = csv.reader(lines, delimiter=delimiter, strict=True)
    try:
        for row in reader:
            line = above + reader.line_num
            if not any(cell.strip() for cell in row):
                continue
            if len(row) < 1 + max(map(names.index, ("text", "unfair"))) or any(row[len(names) :]):
                raise RecordError(f"Line {line} has {len(row)} cells, and the header has {len(names)}.")
            yield line, _fields(dict(zip(names, row, strict=False)), line)
    except csv.Error as error:
        raise RecordError(f"Line {above + reader.line_num}: {error}. Check its quotation marks.") from None


def _header(lines: Iterable[str]) -> tuple[int, str, list[str]]:
    """Reads up to the row that names the columns, which also shows what separates them."""
    for number, line in zip(range(1, 20), lines, strict=False):
        for delimiter in ",;\t|":
            names = ["_".join(cell.strip().strip('"').lower().split()) for cell in line.split(delimiter)]
            if {"text", "unfair"} <= set(names):
                if twice := [name for name in COLUMNS if names.count(name) > 1]:
                    raise RecordError(f"The column “{twice[0]}” is there twice.")
                return number, delimiter, names
    raise RecordError("The file needs a header row with the columns “text” and “unfair”, or JSON objects.")


def _fields(cells: dict[str, str], line: int) -> dict[str, Any]:
    """Other columns are a spreadsheet user's own notes."""
    filled = {name: cell for name, cell in cells.items() if name in COLUMNS and cell.strip()}
    fields: dict[str, Any] = {
        name: _unguarded(cell) if name in _FREE_TEXT else cell.strip().lower()
        for name, cell in filled.items()
    }
    fields["unfair"] = {}
    for words in filter(None, map(str.split, cells["unfair"].split(";"))):
        if len(words) < 2 or words[1] not in ("2", "3"):
            raise RecordError(f"Line {line}: write “unfair” as a category and a level, like “arbitration 2”.")
        fields["unfair"][words[0].lower()] = {"level": words[1], "rationales": words[2:]}
    if "fair" in fields:
        fields["fair"] = fields["fair"].split()
    return fields


def _is_formula(cell: str) -> bool:
    return as_text(cell.lstrip("'")) != cell.lstrip("'")


def _guarded(cell: str) -> str:
    """One more apostrophe than it had, so that reading can take exactly one off."""
    return f"'{cell}" if _is_formula(cell) else cell


def _unguarded(cell: str) -> str:
    return cell.removeprefix("'") if _is_formula(cell) else cell


def _csv_line(cells: Iterable[object]) -> bytes:
    line = io.StringIO()
    csv.writer(line).writerow(cells)
    return line.getvalue().encode()
