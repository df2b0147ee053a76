"""The rows that the CSV and the workbook share."""

from collections.abc import Iterator

from claudette.analysis.exports.account import Account, Entry
from claudette.analysis.exports.characters import printable

Row = dict[str, str | int | float | None]

# Each column, with its width in a workbook.
COLUMNS = {
    "number": 9,
    "source": 22,
    "status": 10,
    "category": 24,
    "level": 7,
    "level_name": 17,
    "score": 8,
    "clause": 70,
    "rationale_id": 12,
    "rationale": 50,
    "matching_words": 30,
    "section": 24,
    "page": 7,
    "lead_in": 30,
    "other_rationales": 60,
    "legal_basis": 45,
    "qualified_by": 45,
    "rules": 30,
    "verdict": 24,
    "start": 8,
    "end": 8,
    "notice": 45,
    "language": 10,
    "model": 14,
    "date": 11,
    "review_status": 24,
}


def rows(account: Account) -> Iterator[Row]:
    """A row for each finding. A document with none still gets a row, which says why."""
    report = account.report
    document: Row = {
        "source": account.title,
        "status": report.status,
        "notice": account.warning or ("" if account.entries else account.headline),
        "language": report.language,
        "model": report.model,
        "date": account.options.day.isoformat(),
        "review_status": account.review_status,
    }
    if not account.entries:
        yield document
    for entry in account.entries:
        yield document | _finding(entry)


def _finding(entry: Entry) -> Row:
    clause, finding = entry.clause, entry.finding
    best = finding.rationales[0]
    return {
        "number": entry.number,
        "category": finding.category,
        "level": entry.level or None,
        "level_name": entry.level_name,
        "score": round(finding.score, 3) if entry.scored else None,
        "clause": printable(clause.text),
        "rationale_id": printable(best.id),
        "rationale": printable(best.text),
        "matching_words": entry.matching_words,
        "section": printable(clause.section or ""),
        "page": clause.page,
        "lead_in": entry.lead_in,
        "other_rationales": " | ".join(reason for _, reason in entry.reasons[1:]),
        "legal_basis": entry.legal_basis,
        "qualified_by": " | ".join(entry.qualifications),
        "rules": printable(" | ".join(finding.rules)),
        "verdict": entry.review,
        "start": clause.start,
        "end": clause.end,
    }
