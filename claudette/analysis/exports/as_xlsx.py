"""A workbook with a sheet of documents and a sheet of findings."""

import io
from collections.abc import Iterable, Iterator

from xlsxwriter import Workbook

from claudette.analysis.exports.account import INK, TINT, Account, ExportError, Options
from claudette.analysis.exports.table import COLUMNS, Row, rows
from claudette.analysis.report import Report
from rationales import DISCLAIMER

DOCUMENT_COLUMNS = {
    "source": 34,
    "status": 11,
    "result": 60,
    "clearly_unfair": 16,
    "potentially_unfair": 19,
    "language": 11,
    "model": 14,
    "date": 12,
    "review_status": 30,
}
LAST_ROW = 1_048_575


class Sheet:
    def __init__(self, book: Workbook, name: str, columns: dict[str, int]) -> None:
        self.sheet = book.add_worksheet(name)
        self.columns = columns
        self.row = 0
        cell = {"text_wrap": True, "valign": "top", "align": "left", "bottom": 1, "bottom_color": "#dcdfe5"}
        self.plain = book.add_format(cell)
        self.tinted = {
            level: book.add_format(cell | {"bg_color": TINT[level], "font_color": INK[level], "bold": True})
            for level in TINT
        }
        header = book.add_format({"bold": True, "font_color": "white", "bg_color": "#1f2a44"})
        for index, (column, width) in enumerate(columns.items()):
            self.sheet.set_column(index, index, max(width, len(column) + 4))
            self.sheet.write_string(0, index, column.replace("_", " ").capitalize(), header)
        self.sheet.freeze_panes(1, 0)
        self.sheet.set_landscape()
        self.sheet.repeat_rows(0)

    def add(self, row: Row, tints: dict[str, int]) -> None:
        self.row += 1
        if self.row > LAST_ROW:
            raise ExportError("A worksheet cannot hold this many findings. Use csv, or fewer documents.")
        # LibreOffice does not fit a row to wrapped text when it opens the file.
        lines = max(
            1 + len(str(row.get(column) or "")) // (width - 2) for column, width in self.columns.items()
        )
        self.sheet.set_row(self.row, 15 * min(lines, 20) + 3)
        for index, column in enumerate(self.columns):
            style = self.tinted[tints[column]] if column in tints else self.plain
            # Typed writes, because `write` would turn text into formulas and links.
            if isinstance(value := row.get(column), int | float):
                self.sheet.write_number(self.row, index, value, style)
            elif value:
                self.sheet.write_string(self.row, index, value, style)
        self.sheet.autofilter(0, 0, self.row, len(self.columns) - 1)


def write(reports: Iterable[Report], options: Options) -> Iterator[bytes]:
    file = io.BytesIO()
    with Workbook(file, {"constant_memory": True}) as book:
        documents = Sheet(book, "Documents", DOCUMENT_COLUMNS)
        findings = Sheet(book, "Findings", COLUMNS)
        documents.sheet.fit_to_pages(1, 0)
        for report in reports:
            account = Account(report, options)
            alarm = {"status": 3, "result": 3, "notice": 3} if account.warning else {}
            table = list(rows(account))
            documents.add(table[0] | _totals(account), alarm)
            for row in table:
                findings.add(row, alarm | {"level_name": int(row.get("level") or 0)})
        documents.sheet.write_string(documents.row + 2, 0, DISCLAIMER, book.add_format({"italic": True}))
    yield file.getvalue()


def _totals(account: Account) -> Row:
    totals: Row = {"result": f"{account.warning} {account.headline}".strip()}
    if account.report.status != "failed":
        totals |= {"clearly_unfair": account.levels[3], "potentially_unfair": account.levels[2]}
    return totals
