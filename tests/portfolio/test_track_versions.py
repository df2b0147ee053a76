from datetime import date

import pytest
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import SimpleUploadedFile

from claudette.documents.models import Document, Upload
from claudette.documents.reports import load_report
from claudette.portfolio.deleting import delete_documents
from claudette.portfolio.models import Service, Version
from claudette.portfolio.versions import add_version, compare_documents
from claudette.review.answers import Answer
from claudette.review.judging import judge
from claudette.review.models import Item
from claudette.review.signing import Signatures
from rationales import CATEGORIES
from tests.portfolio.terms import NEW, OLD, TERMINATION
from tests.support.factories import make_document, make_report, make_workspace, run_jobs


@pytest.fixture
def service(workspace):
    return Service.objects.create(workspace=workspace, name="Acme")


def upload(client, service, text, day):
    fields = {"file": SimpleUploadedFile("terms.md", text.encode()), "date": day}
    return client.post(f"{service.get_absolute_url()}upload/", fields, follow=True)


def test_versions_are_ordered_by_their_dates_and_compared(annotator, service):
    upload(annotator, service, NEW, "2024-01-01")
    upload(annotator, service, OLD, "2020-01-01")
    run_jobs()
    old, new = service.versions.all()
    assert (new.summary["changes"], new.summary["findings"]["new"]) == (2, 1)
    assert b"2 differences" in annotator.get(service.get_absolute_url()).content
    choice = {"old": old.document_id, "new": new.document_id}
    page = annotator.get("/portfolio/compare/", choice, follow=True).content.decode()
    assert page.index(f"<ins>{TERMINATION}</ins>") < page.index("<del>30</del>")

    delete_documents(service.workspace, Document.objects.filter(pk=old.document_id), None)
    run_jobs()
    assert b"differences" not in annotator.get(service.get_absolute_url()).content


def test_an_earlier_extractor_and_model_make_no_change(annotator, workspace, service):
    earlier = make_document(
        workspace, make_report(["Home. Log in.", "You must keep."], "terms.md", model="en-old")
    )
    Upload.objects.filter(document=earlier).update(data=OLD.encode())
    add_version(service, earlier, date(2020, 1, 1))
    upload(annotator, service, OLD, "2024-01-01")
    run_jobs()
    assert compare_documents(earlier, service.versions.last().document).changes == []
    assert load_report(Document.objects.get(pk=earlier.pk)).model == "en-old"


def test_a_verdict_carries_over_to_the_unchanged_clause_and_into_its_report(expert, workspace, service):
    def call_fair(clause):
        judge(Item.of(clause).stored(), expert.user, Answer.load({"unfair": {}, "fair": list(CATEGORIES)}))

    def version(number, days):
        fee = (f"We may change the fees with {days} days' notice.", "CH-1", 2)
        report = make_report([(f"{number}. {TERMINATION}", "TER-24", 3), fee])
        return add_version(service, make_document(workspace, report)).document

    old = version(4, 30)
    for clause in old.clauses.all():
        call_fair(clause)
    new = version(7, 3)
    renumbered, edited = (clause.findings[0] for clause in load_report(new).clauses)
    assert (renumbered.stands, edited.verdict) == (False, None)
    assert f"Rejected by {expert.user}" in expert.get(f"/documents/{new.pk}/report/html/").content.decode()

    call_fair(new.clauses.get(position=1))
    signatures = Signatures(new, load_report(new))
    signatures.add(expert.user, signatures.seen)
    assert b"Signed off by" in expert.get(f"/documents/{new.pk}/report/csv/").content


def test_a_document_is_filed_under_a_new_or_known_service(annotator, workspace, service):
    for name in ("acme ", "Beta"):
        document = make_document(workspace)
        annotator.post(f"/documents/{document.pk}/file/", {"service": name, "date": "2021-02-03"})
    assert [str(version) for version in Version.objects.all()] == ["Acme, 2021-02-03", "Beta, 2021-02-03"]
    again = annotator.post(f"/documents/{document.pk}/file/", {"service": "Gamma", "date": "2021-02-03"})
    assert b"already a version of Beta" in again.content
    assert Service.objects.count() == 2


@pytest.mark.parametrize(
    ("text", "day", "message"),
    [(OLD, "2999-01-01", b"in the future"), (OLD, "01/02/2020", b"valid date"), ("", "2020-01-01", b"empty")],
)
def test_a_bad_upload_stores_nothing(annotator, service, text, day, message):
    assert message in upload(annotator, service, text, day).content
    assert not Document.objects.exists()


def test_a_version_never_changes_or_crosses_workspaces(service, document):
    with pytest.raises(ValidationError):
        add_version(service, make_document(make_workspace()))
    with pytest.raises(TypeError):
        add_version(service, document).save()


def test_removing_a_version_or_a_service_keeps_the_documents(expert, annotator, workspace, service):
    first, _ = (add_version(service, make_document(workspace)) for _ in range(2))
    for url in (f"/portfolio/versions/{first.pk}/remove/", f"{service.get_absolute_url()}delete/"):
        assert annotator.post(url).status_code == 403
        assert expert.post(url).status_code == 302
    assert (Service.objects.count(), Version.objects.count(), Document.objects.count()) == (0, 0, 2)


def test_a_stranger_reaches_nothing(stranger, service, document):
    version = add_version(service, document)
    own = make_document(stranger.user.memberships.get().workspace)
    actions = [
        f"{service.get_absolute_url()}{action}/" for action in ("edit", "upload", "check", "follow", "delete")
    ]
    for url in [
        *actions,
        service.get_absolute_url(),
        f"/portfolio/versions/{version.pk}/remove/",
        f"/portfolio/compare/{document.pk}/{own.pk}/",
        f"/portfolio/compare/{own.pk}/{document.pk}/",
        f"/documents/{document.pk}/file/",
    ]:
        assert stranger.post(url).status_code == 404, url
    assert b"Acme" not in stranger.get("/portfolio/services/").content
