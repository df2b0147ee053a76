"""Whether a text is terms at all, so that a wrong page never gets a clean bill."""

from collections.abc import Callable, Sequence

import numpy as np

from claudette.analysis.report import Report
from claudette.translation import gettext_noop
from memnet.passage import Passage
from memnet.slots import GENRES
from memnet.trained_slots import Recall

SAMPLE = 32  # clauses
PLAINLY_TERMS = 7  # categories found; no other text has so many
LONGEST_VOTE = 200  # characters

NOT_TERMS = gettext_noop(
    "This text does not look like terms of service, so finding nothing unfair in it says nothing about the "
    "service. Check the text that was read, and use the page or file that holds the terms themselves."
)
PRIVACY_POLICY = gettext_noop(
    "This text looks like a privacy policy, not terms of service. It was not checked against the GDPR, so "
    "finding nothing unfair in it says nothing about how your data is used."
)


def note_genre(report: Report, recall: Callable[[Sequence[Passage]], list[Recall]]) -> None:
    """Clauses from all over the text vote, each by its length."""
    report.notices = [notice for notice in report.notices if notice not in (NOT_TERMS, PRIVACY_POLICY)]
    found = {
        finding.category for clause in report.clauses for finding in (*clause.findings, *clause.set_aside)
    }
    clauses = [clause for clause in report.clauses if clause.language == report.language]
    if clauses and len(found) < PLAINLY_TERMS:
        ends = np.cumsum([min(len(clause.text), LONGEST_VOTE) for clause in clauses])
        drawn, votes = np.unique(
            np.searchsorted(ends, (np.arange(SAMPLE) + 0.5) * ends[-1] / SAMPLE), return_counts=True
        )
        recalls = recall([Passage(clauses[position].text[: 3 * LONGEST_VOTE]) for position in drawn])
        scores = [{cue.key: cue.score for cue in each.cues} for each in recalls]
        privacy, other = votes @ [[own.get(genre, 0) for genre in GENRES] for own in scores] / SAMPLE
        if privacy + other >= 0.5:
            report.notices.append(PRIVACY_POLICY if privacy > other else NOT_TERMS)
    report.status = "partial" if report.notices else "analyzed"
