"""Whether a text is terms at all, so that a wrong page never gets a clean bill."""

import numpy as np

from claudette.analysis.report import Report
from claudette.translation import gettext_noop
from memnet.cache import Cache
from memnet.passage import Passage
from memnet.runtime import Runtime

SAMPLE = 32  # clauses
PLAINLY_TERMS = 7  # categories found, or one for every three clauses; no other text has so many
LEAST_TERMS = 0.34  # of the votes
LONGEST_VOTE = 200  # characters

NOT_TERMS = gettext_noop(
    "This text does not look like terms of service, so finding nothing unfair in it says nothing about the "
    "service. Check the text that was read, and use the page or file that holds the terms themselves."
)
PRIVACY_POLICY = gettext_noop(
    "This text looks like a privacy policy, not terms of service. It was not checked against the GDPR, so "
    "finding nothing unfair in it says nothing about how your data is used."
)


def note_genre(report: Report, runtime: Runtime, cache: Cache | None) -> None:
    """Clauses from all over the text vote, each by its length."""
    report.notices = [notice for notice in report.notices if notice not in (NOT_TERMS, PRIVACY_POLICY)]
    found = {finding.category for clause in report.clauses for finding in clause.weighed}
    clauses = [clause for clause in report.clauses if clause.language == report.language]
    if clauses and len(found) < min(PLAINLY_TERMS, max(1, len(clauses) / 3)):
        ends = np.cumsum([min(len(clause.text), LONGEST_VOTE) for clause in clauses])
        drawn, votes = np.unique(
            np.searchsorted(ends, (np.arange(SAMPLE) + 0.5) * ends[-1] / SAMPLE), return_counts=True
        )
        texts = [Passage(clauses[position].text[: 2 * LONGEST_VOTE]).as_read for position in drawn]
        weights = runtime.model.background["genres"]
        odds = np.exp(runtime.embed(texts, cache) @ weights[:, :-1].T + weights[:, -1])
        terms, privacy, other = votes @ (odds / odds.sum(1, keepdims=True)) / SAMPLE
        if max(privacy, other) >= 0.5 or terms < LEAST_TERMS:
            report.notices.append(PRIVACY_POLICY if privacy > other else NOT_TERMS)
    report.status = "partial" if report.notices else "analyzed"
