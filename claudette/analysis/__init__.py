"""The Python API: `Analyzer().analyze("terms.pdf")` gives a `Report`."""

from claudette.analysis.analyzer import Analyzer
from claudette.analysis.report import Clause, Finding, RationaleMatch, Report
from claudette.reading import Source

__all__ = ["Analyzer", "Clause", "Finding", "RationaleMatch", "Report", "Source"]
