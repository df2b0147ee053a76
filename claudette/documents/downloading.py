from django.utils import timezone

from claudette.documents.models import Analysis, Document, Download, Upload
from claudette.documents.storing import fail_unread
from claudette.leases.waking import wake
from claudette.reading.document import ReadError
from claudette.reading.fetching import fetch


def download(job: Download) -> None:
    document = job.analysis.document
    try:
        data = fetch(document.url).data
    except ReadError as error:
        with job.finishing():
            fail_unread(job.analysis, error.code, error.message)
        return
    with job.finishing():
        Analysis.objects.filter(pk=job.analysis_id).update(due_at=timezone.now())
        Document.objects.filter(pk=document.pk).update(size=len(data))
        Upload.objects.create(document=document, data=data)
        wake(Analysis.queue)
