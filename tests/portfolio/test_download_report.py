import pytest

from claudette.analysis.exports import FORMATS
from claudette.documents.submitting import Submission, submit
from tests.support.factories import make_document, make_report


def url(document, format):
    return f"/documents/{document.pk}/report/{format}/"


@pytest.mark.parametrize("format", [name for name in FORMATS if name != "marked-pdf"])
def test_a_viewer_downloads_each_format(viewer, document, format):
    response = viewer.get(url(document, format))
    assert response["Content-Type"] == FORMATS[format].media_type
    assert response["Content-Disposition"] == f'attachment; filename="terms report{FORMATS[format].suffix}"'


def test_the_document_page_offers_what_can_be_made(viewer, document):
    page = viewer.get(document.get_absolute_url()).content.decode()
    assert url(document, "docx") in page
    assert url(document, "marked-pdf") not in page
    assert b"came as a PDF" in viewer.get(url(document, "marked-pdf"), follow=True).content


def test_a_name_cannot_break_the_header(viewer, workspace):
    document = make_document(workspace, make_report(name='../Żabka "x";.txt'))
    assert viewer.get(url(document, "csv"))["Content-Disposition"].endswith(
        "''.._%C5%BBabka%20_x_%20report.csv"
    )


def test_a_waiting_document_has_no_report(viewer, workspace):
    (analysis,) = submit(workspace, [Submission("a.txt", b"Terms.")])
    assert b"not been analysed yet" in viewer.get(url(analysis.document, "pdf"), follow=True).content


def test_a_stranger_gets_nothing(stranger, document):
    assert stranger.get(url(document, "pdf")).status_code == 404
