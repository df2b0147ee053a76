from claudette.documents.models import Analysis, CachedScore, Upload
from claudette.documents.reports import load_report
from claudette.documents.submitting import Submission, submit
from claudette.knowledge.editing import Amendment, save
from claudette.leases.claims import claim, retry_or_fail
from tests.support.factories import analyse, make_document, make_report, make_workspace, run_jobs

TEXT = "We are not liable for any indirect or consequential damages."
RULE = 'If a clause is limitation of liability and mentions "indirect" then it is clearly unfair.'


def test_queued_work_keeps_its_configuration_and_old_reports_stay(owner, workspace):
    (first,) = submit(workspace, [Submission("terms.txt", TEXT.encode())])
    save(workspace, Amendment(rules=RULE), str(owner.user))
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


def test_a_file_that_another_release_read_is_read_again(owner, workspace):
    document = make_document(workspace, make_report(["We are not", "liable."]))
    Upload.objects.update(data=TEXT.encode())
    owner.post(f"{document.get_absolute_url()}again/")
    run_jobs()
    assert [clause.text for clause in document.clauses.all()] == [TEXT]
