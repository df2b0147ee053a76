"""The rows that the CSV and the workbook share."""

from collections.abc import Iterator

from claudette.analysis.exports.account import Account
from claudette.analysis.exports.characters import printable
from claudette.analysis.exports.presenting import ShownFinding
from claudette.translation import gettext_noop

Cells = dict[str, str | int | float | None]

# Each column, with its heading and its width in a workbook. New ones go last, where they move no other.
COLUMNS = {
    "number": (gettext_noop("Number"), 9),
    "source": (gettext_noop("Source"), 22),
    "status": (gettext_noop("Status"), 10),
    "category": (gettext_noop("Category"), 24),
    "level": (gettext_noop("Level"), 7),
    "level_name": (gettext_noop("Level name"), 17),
    "score": (gettext_noop("Score"), 8),
    "clause": (gettext_noop("Clause"), 70),
    "rationale_id": (gettext_noop("Rationale id"), 12),
    "rationale": (gettext_noop("Rationale"), 50),
    "matching_words": (gettext_noop("Matching words"), 30),
    "section": (gettext_noop("Section"), 24),
    "page": (gettext_noop("Page"), 7),
    "lead_in": (gettext_noop("Lead in"), 30),
    "other_rationales": (gettext_noop("Other rationales"), 60),
    "legal_basis": (gettext_noop("Legal basis"), 45),
    "qualified_by": (gettext_noop("Qualified by"), 45),
    "rules": (gettext_noop("Rules"), 30),
    "verdict": (gettext_noop("Verdict"), 24),
    "start": (gettext_noop("Start"), 8),
    "end": (gettext_noop("End"), 8),
    "notice": (gettext_noop("Notice"), 45),
    "language": (gettext_noop("Language"), 10),
    "model": (gettext_noop("Model"), 14),
    "date": (gettext_noop("Date"), 11),
    "review_status": (gettext_noop("Review status"), 24),
    "heading": (gettext_noop("Heading"), 24),
    "category_name": (gettext_noop("Category name"), 24),
    "rationale_origin": (gettext_noop("Rationale origin"), 18),
    "covers": (gettext_noop("List items covered"), 45),
    "safeguards": (gettext_noop("Safeguards"), 45),
    "missing": (gettext_noop("Missing safeguards"), 40),
    "set_aside": (gettext_noop("Set aside"), 14),
    "set_aside_by": (gettext_noop("Set aside by"), 45),
    "checked": (gettext_noop("Checked"), 18),
    "not_checked": (gettext_noop("Not checked"), 90),
    "remarks": (gettext_noop("Reading"), 45),
    "remedy": (gettext_noop("Remedy"), 45),
    "suggestion": (gettext_noop("Suggestion"), 70),
}


def document_cells(account: Account) -> Cells:
    report = account.report
    nothing = "" if account.findings else f"{account.headline} {account.gap}".strip()
    return {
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
        yield document | _finding(shown)


def _finding(shown: ShownFinding) -> Cells:
    clause, finding, (best, *others) = shown.clause, shown.finding, shown.reasons
    because = finding.set_aside_because if finding.is_set_aside else None
    return {
        "number": shown.number or None,
        "category": finding.category,
        "level": shown.level or None,
        "level_name": shown.level_name,
        "score": None if shown.percent is None else round(finding.score, 3),
        "clause": printable(clause.text),
        "rationale_id": best.id,
        "rationale": best.text,
        "matching_words": shown.matching_words,
        "section": printable(clause.section or ""),
        "page": clause.page,
        "lead_in": shown.lead_in,
        "other_rationales": " | ".join(map(str, others)),
        "legal_basis": shown.law_note[1],
        "qualified_by": " | ".join(shown.excerpt(span).words for span in finding.qualified_by),
        "rules": printable(" | ".join(finding.rules)),
        "verdict": shown.review,
        "start": clause.start,
        "end": clause.end,
        "heading": shown.heading,
        "category_name": printable(shown.category.name),
        "rationale_origin": ", ".join(best.marks),
        "covers": " | ".join(item.words for item in shown.covered),
        "safeguards": " | ".join(map(str, shown.safeguards)),
        "missing": " | ".join(shown.missing),
        "set_aside": because.reason if because else None,
        "set_aside_by": " | ".join(shown.excerpt(span).words for span in because.spans) if because else None,
        "remedy": shown.remedy,
        "suggestion": str(shown.fix or ""),
    }
