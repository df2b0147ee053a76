"""Starting a draft, changing it, and filing it as a new version."""

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from claudette.accounts.audit import record
from claudette.analysis.exports.characters import printable
from claudette.analysis.report import Report
from claudette.analysis.suggestions import suggest
from claudette.documents.configuration import current_draft
from claudette.documents.models import Document
from claudette.documents.reports import load_report
from claudette.documents.submitting import Submission, submit
from claudette.drafting.models import ContractDraft, DraftPassage
from claudette.knowledge.editing import tidy
from claudette.portfolio.models import Service
from claudette.portfolio.versions import add_version
from claudette.reading.document import PARAGRAPH_BREAK

MAX_GROWTH = 10_000  # characters that a passage may gain
MAX_NOTE = 2_000


class ConflictError(Exception):
    """Somebody else changed the passage since this editor saw it."""


def report_of(draft: ContractDraft) -> Report:
    report = load_report(draft.document, draft.analysis)
    assert report
    return report


@transaction.atomic
def start(document: Document, user: User) -> ContractDraft:
    assert document.current_id
    draft, is_new = ContractDraft.objects.get_or_create(
        document=document, defaults={"analysis_id": document.current_id}
    )
    if is_new:
        report = report_of(draft)
        suggestions = enumerate(suggest(report, current_draft(document.workspace).house()))
        DraftPassage.objects.bulk_create(
            DraftPassage.of(draft, number, each, report) for number, each in suggestions
        )
        record(document.workspace, user, "draft.started", document.pk)
    return draft


@transaction.atomic
def change(
    draft: ContractDraft, number: int, seen: int, user: User, action: str, text: str, note: str
) -> None:
    """`seen` is the passage's revision as the editor knows it. Raises ConflictError and ValidationError."""
    revision = _next_revision(draft)
    passage = draft.passages.get(number=number)
    given = {
        "accept": passage.suggested["text"],
        "alone": passage.suggested["alone"],
        "undo": passage.original,
    }
    if action not in (*given, "save", "keep"):
        raise ValidationError(_("That is not something that can be done with a passage."))
    longest = len(passage.original) + len(passage.suggested["text"]) + MAX_GROWTH
    if len(text) > longest or len(note) > MAX_NOTE:
        raise ValidationError(_("That is too long to save. Shorten the passage or the note."))
    # A text box wraps and spaces as it likes, so words that it sends back unchanged are no edit.
    text = given.get(
        action, next((each for each in given.values() if _tidy(each) == _tidy(text)), _tidy(text))
    )
    kept = action == "keep" or (action == "save" and passage.kept and text == passage.text)
    wanted = {"text": text, "kept": kept, "note": printable(note).strip()}
    if all(getattr(passage, name) == value for name, value in wanted.items()):
        return
    if seen != passage.revision:
        raise ConflictError
    draft.passages.filter(number=number).update(**wanted, revision=revision, edited_by=user)
    ContractDraft.objects.filter(pk=draft.pk).update(revision=revision, used_at=timezone.now())


@transaction.atomic
def accept_rest(draft: ContractDraft, user: User) -> None:
    """Takes the suggestion for each passage that nobody has edited or kept."""
    revision = _next_revision(draft)
    untouched = [each for each in draft.passages.filter(kept=False) if not each.is_edited]
    for passage in untouched:
        passage.text, passage.revision, passage.edited_by = passage.suggested["text"], revision, user
    DraftPassage.objects.bulk_update(untouched, ["text", "revision", "edited_by"], batch_size=100)
    ContractDraft.objects.filter(pk=draft.pk).update(revision=revision, used_at=timezone.now())


def finish(draft: ContractDraft, user: User) -> None:
    """Files the edited contract, and the original too if it is no version yet. Raises ValidationError."""
    from claudette.analysis.exports.as_redline import clean_copy  # the site starts without python-docx

    document, workspace = draft.document, draft.document.workspace
    if not any(passage.is_edited for passage in draft.passages.all()):
        raise ValidationError(_("Nothing has been changed yet, so there is no new version to file."))
    copy = clean_copy(report_of(draft), draft.edits(), document.original())
    with transaction.atomic():
        locked = ContractDraft.objects.select_for_update().filter(pk=draft.pk)
        if locked.filter(filed_revision=draft.revision).exclude(filed=None):
            return
        if not hasattr(document, "version"):
            service = Service.objects.create(workspace=workspace, name=_free_name(document))
            record(workspace, user, "service.created", service.pk)
            add_version(service, document, timezone.localdate(document.created_at), by=user)
        name = _("%(name)s, fixed") % {"name": document.stem}
        [analysis] = submit(workspace, [Submission(f"{name}.docx", copy)], user=user)
        record(workspace, user, "document.added", analysis.document_id, count=1)
        add_version(document.version.service, analysis.document, by=user)
        locked.update(filed=analysis.document, filed_revision=draft.revision)


def _next_revision(draft: ContractDraft) -> int:
    """Locks the draft, so that edits are numbered in the order in which they become visible."""
    return ContractDraft.objects.select_for_update().values_list("revision", flat=True).get(pk=draft.pk) + 1


def _tidy(text: str) -> str:
    return PARAGRAPH_BREAK.join(filter(None, map(tidy, text.splitlines())))


def _free_name(document: Document) -> str:
    """Another contract of the same name must not become an earlier version of this one."""
    stem = document.stem[:190]
    taken = Service.objects.filter(workspace=document.workspace, name__iexact=stem).exists()
    return f"{stem} ({str(document.pk)[:6]})" if taken else stem
