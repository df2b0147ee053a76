import pytest

from claudette.analysis.report import Clause, Finding, RationaleMatch, Report
from rationales.catalogue import BY_CODE


def _report_of(*lines):
    """Each line is a text, or a text and findings such as ("LTD", 2, 0.9). Under 0.4 is a near miss."""
    report, section = Report("terms.txt", "analyzed"), None
    for line in lines:
        text, *findings = (line,) if isinstance(line, str) else line
        heading = text.startswith("# ")
        text = text.removeprefix("# ")
        section = text if heading else section
        clause = Clause(len(report.text), len(report.text) + len(text), text, section, heading=heading)
        for code, level, score in findings:
            match = RationaleMatch(f"{code}-1", "Because.", score, [(clause.start, clause.end)])
            (clause.findings if score >= 0.4 else clause.near_misses).append(
                Finding(BY_CODE[code], level, score, [match])
            )
        report.text += f"{text}\n"
        report.clauses.append(clause)
    return report


@pytest.fixture(scope="session")
def report_of():
    return _report_of
