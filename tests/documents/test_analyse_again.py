import pytest

from claudette.documents.models import Analysis, CachedScore
from claudette.documents.reports import load_report
from claudette.documents.signals import configuring
from claudette.documents.submitting import Submission, submit
from claudette.leases.claims import claim, retry_or_fail
from tests.support.factories import analyse, make_workspace, run_jobs

TEXT = "We are not liable for any indirect or consequential damages."
RULE = 'If a clause is limitation of liability and mentions "indirect" then it is clearly unfair.'


@pytest.fixture
def add_rule():
    def add(draft, **_):
        draft.rules = RULE

    yield lambda: configuring.connect(add)
    configuring.disconnect(add)


def test_queued_work_keeps_its_configuration_and_old_reports_stay(owner, workspace, add_rule):
    (first,) = submit(workspace, [Submission("terms.txt", TEXT.encode())])
    add_rule()
    run_jobs()
    for _ in range(2):
        owner.post(f"{first.document.get_absolute_url()}again/")
    run_jobs()

    document = workspace.documents.get()
    assert document.analyses.count() == 2
    assert load_report(document, first).flagged[0].findings[0].rules == []
    assert load_report(document).flagged[0].findings[0].rules == [RULE]
    assert (document.clauses.get().level, document.findings.get().level, document.clearly_count) == (3, 3, 1)


def test_a_failed_second_run_keeps_the_good_report(owner, document):
    owner.post(f"{document.get_absolute_url()}again/")
    (second,) = claim(Analysis.objects.all())
    retry_or_fail(second.held(), "It broke.", final=True)
    document.refresh_from_db()
    assert load_report(document).status == document.status == "analyzed"


def test_known_clauses_are_not_scored_again_but_workspaces_share_none(workspace):
    first = analyse(workspace, TEXT)
    scored = CachedScore.objects.count()
    assert load_report(analyse(workspace, TEXT)) == load_report(first)
    assert CachedScore.objects.count() == scored > 0
    analyse(make_workspace(), TEXT)
    assert CachedScore.objects.count() == 2 * scored
