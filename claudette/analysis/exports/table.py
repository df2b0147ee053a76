"""The rows that the CSV and the workbook share."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from claudette.analysis.exports.account import Account
from claudette.analysis.exports.characters import printable
from claudette.analysis.exports.presenting import ShownFinding
from claudette.reading.document import Span
from claudette.translation import gettext_noop as _

Cell = str | int | float | None
Cells = dict[str, Cell]


class Column(NamedTuple):
    heading: str
    width: int  # in a workbook
    of_finding: Callable[[ShownFinding], Cell] | None = None  # without it, the column is the document's


# New ones go last, where they move no other.
COLUMNS = {
    "number": Column(_("Number"), 9, lambda f: f.number or None),
    "source": Column(_("Source"), 22),
    "status": Column(_("Status"), 10),
    "category": Column(_("Category"), 24, lambda f: f.finding.category),
    "level": Column(_("Level"), 7, lambda f: f.level or None),
    "level_name": Column(_("Level name"), 17, lambda f: f.level_name),
    "score": Column(_("Score"), 8, lambda f: None if f.percent is None else round(f.finding.score, 3)),
    "clause": Column(_("Clause"), 70, lambda f: printable(f.clause.text)),
    "rationale_id": Column(_("Rationale id"), 12, lambda f: f.reasons[0].id),
    "rationale": Column(_("Rationale"), 50, lambda f: f.reasons[0].text),
    "matching_words": Column(_("Matching words"), 30, lambda f: f.matching_words),
    "section": Column(_("Section"), 24, lambda f: printable(f.clause.section or "")),
    "page": Column(_("Page"), 7, lambda f: f.clause.page),
    "lead_in": Column(_("Lead in"), 30, lambda f: f.lead_in),
    "other_rationales": Column(_("Other rationales"), 60, lambda f: _listed(f.reasons[1:])),
    "legal_basis": Column(_("Legal basis"), 45, lambda f: f.law_note[1]),
    "qualified_by": Column(_("Qualified by"), 45, lambda f: _quoted(f, f.finding.qualified_by)),
    "rules": Column(_("Rules"), 30, lambda f: printable(_listed(f.finding.rules))),
    "verdict": Column(_("Verdict"), 24, lambda f: f.review),
    "start": Column(_("Start"), 8, lambda f: f.clause.start),
    "end": Column(_("End"), 8, lambda f: f.clause.end),
    "notice": Column(_("Notice"), 45),
    "language": Column(_("Language"), 10),
    "model": Column(_("Model"), 14),
    "date": Column(_("Date"), 11),
    "review_status": Column(_("Review status"), 24),
    "heading": Column(_("Heading"), 24, lambda f: f.heading),
    "category_name": Column(_("Category name"), 24, lambda f: printable(f.category.name)),
    "rationale_origin": Column(_("Rationale origin"), 18, lambda f: ", ".join(f.reasons[0].marks)),
    "covers": Column(_("List items covered"), 45, lambda f: _listed(item.words for item in f.covered)),
    "safeguards": Column(_("Safeguards"), 45, lambda f: _listed(f.safeguards)),
    "missing": Column(_("Missing safeguards"), 40, lambda f: _listed(f.missing)),
    "set_aside": Column(_("Set aside"), 14, lambda f: f.aside.reason if f.aside else None),
    "set_aside_by": Column(_("Set aside by"), 45, lambda f: _quoted(f, f.aside.spans if f.aside else [])),
    "checked": Column(_("Checked"), 18),
    "not_checked": Column(_("Not checked"), 90),
    "remarks": Column(_("Reading"), 45),
    "remedy": Column(_("Remedy"), 45, lambda f: f.remedy),
    "suggestion": Column(_("Suggestion"), 70, lambda f: str(f.fix or "")),
}


def document_cells(account: Account) -> Cells:
    report = account.report
    nothing = "" if account.findings else f"{account.headline} {account.gap}".strip()
    return {
        "custom_id": printable(account.custom_id or ""),
        "source": account.title,
        "status": report.status,
        "notice": account.warning or nothing,
        "language": report.language,
        "model": report.model,
        "date": account.options.day.isoformat(),
        "review_status": account.review_status,
        "remarks": account.remarks,
        "checked": account.coverage,
        "not_checked": " ".join(category.id for category in account.unchecked),
    }


def rows(account: Account) -> Iterator[Cells]:
    """A row for each finding; one that does not count has no level. A document with none still gets a row."""
    document = document_cells(account)
    if not account.findings:
        yield document
    for shown in (*account.findings, *account.set_aside, *account.near_misses):
        yield document | {name: cell(shown) for name, (_heading, _width, cell) in COLUMNS.items() if cell}


def _listed(items: Iterable[object]) -> str:
    return " | ".join(map(str, items))


def _quoted(shown: ShownFinding, spans: list[Span]) -> str:
    return _listed(shown.excerpt(span).words for span in spans)
