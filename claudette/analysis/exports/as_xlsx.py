"""A workbook with a sheet of documents and a sheet of findings."""

import io
from collections.abc import Iterable, Iterator

from xlsxwriter import Workbook

from claudette.analysis.exports.account import INK, TINT, Account, ExportError, Options, disclaimer, names
from claudette.analysis.exports.table import COLUMNS, Cells, Column, document_cells, rows
from claudette.translation import Translator, gettext_noop

DOCUMENT_COLUMNS = {
    "source": Column(gettext_noop("Source"), 34),
    "status": COLUMNS["status"],
    "result": Column(gettext_noop("Result"), 60),
    "clearly_unfair": Column(gettext_noop("Clearly unfair"), 16),
    "potentially_unfair": Column(gettext_noop("Potentially unfair"), 19),
    **{name: COLUMNS[name] for name in ("language", "model", "date", "review_status", "checked")},
    "checked_for": Column(gettext_noop("What was checked"), 90),
}
LAST_ROW = 1_048_575
LONGEST_CELL = 32_767  # in UTF-16 units


class Sheet:
    def __init__(self, book: Workbook, name: str, columns: dict[str, Column], words: Translator) -> None:
        self.sheet = book.add_worksheet(name)
        self.columns = {key: column.width for key, column in columns.items()}
        self._ = words.gettext
        self.row = 0
        cell = {"text_wrap": True, "valign": "top", "align": "left", "bottom": 1, "bottom_color": "#dcdfe5"}
        self.plain = book.add_format(cell)
        self.tinted = {
            level: book.add_format(cell | {"bg_color": TINT[level], "font_color": INK[level], "bold": True})
            for level in TINT
        }
        header = book.add_format({"bold": True, "font_color": "white", "bg_color": "#1f2a44"})
        for index, (heading, width, _) in enumerate(columns.values()):
            self.sheet.set_column(index, index, max(width, len(self._(heading)) + 4))
            self.sheet.write_string(0, index, self._(heading), header)
        self.sheet.freeze_panes(1, 0)
        self.sheet.set_landscape()
        self.sheet.repeat_rows(0)

    def add(self, row: Cells, tints: dict[str, int]) -> None:
        self.row += 1
        if self.row > LAST_ROW:
            raise ExportError(
                self._("A worksheet cannot hold this many findings. Use csv, or fewer documents.")
            )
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
                self.sheet.write_string(self.row, index, self._fitted(value), style)
        self.sheet.autofilter(0, 0, self.row, len(self.columns) - 1)

    def _fitted(self, text: str) -> str:
        units = text.encode("utf-16-le")
        if len(units) <= 2 * LONGEST_CELL:
            return text
        mark = " […] " + self._("Cut short: a cell holds no more. The CSV table has all of it.")
        return units[: 2 * (LONGEST_CELL - len(mark))].decode("utf-16-le", "ignore") + mark


def write(accounts: Iterable[Account], options: Options) -> Iterator[bytes]:
    file, words, _ = io.BytesIO(), options.words, options.words.gettext
    with Workbook(file, {"constant_memory": True}) as book:
        documents = Sheet(book, _("Documents"), DOCUMENT_COLUMNS, words)
        findings = Sheet(book, _("Findings"), COLUMNS, words)
        documents.sheet.fit_to_pages(1, 0)
        for account in accounts:
            alarm = {"status": 3, "result": 3, "notice": 3} if account.warning else {}
            documents.add(document_cells(account) | _totals(account), alarm)
            for row in rows(account):
                findings.add(row, alarm | {"level_name": int(row.get("level") or 0)})
        documents.sheet.write_string(
            documents.row + 2, 0, disclaimer(words), book.add_format({"italic": True})
        )
    yield file.getvalue()


def _totals(account: Account) -> Cells:
    totals: Cells = {
        "result": " ".join(filter(None, [account.warning, account.headline, account.gap])),
        "checked_for": " | ".join(
            f"{heading}: {names(categories)}" for heading, categories in account.checked
        ),
    }
    if account.report.status != "failed":
        totals |= {"clearly_unfair": account.levels[3], "potentially_unfair": account.levels[2]}
    return totals
