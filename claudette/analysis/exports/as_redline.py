"""The contract in Word, with fairer wording as tracked changes and the reason as a comment on each."""

from collections.abc import Iterator, Sequence

from claudette.analysis.exports.account import Account, Options
from claudette.analysis.exports.word_file import WordFile
from claudette.analysis.report import Report
from claudette.analysis.suggestions import Rewording, changes_of


def write(account: Account) -> Iterator[bytes]:
    report, options, _ = account.report, account.options, account.words.gettext
    file = WordFile(account)
    edits = [fix.suggestion.edit for fix in account.fixes.all] if options.edits is None else options.edits
    for edit, changes in changes_of(report.text, edits):
        clauses = report.clauses_in(edit.span)
        shown = [each for clause in clauses for each in account.show(clause, clause.findings) if each.level]
        lines = [line for each in shown for line in each.reason_for_change]
        fix = shown[0].fix if shown else None
        if fix and edit.text == fix.suggestion.text:
            lines += [*fix.cautions, *[f"{fix.credit}."] * bool(changes)]
        if edit.note:
            lines.append(_("Note: %(note)s") % {"note": edit.note})
        proposal = _("It should read: “%(text)s”") % {"text": edit.text} if edit.text else _("Delete it.")
        unplaced = proposal if changes else ""
        file.mark(clauses, [list(dict.fromkeys(lines)) or [_("Edited in the draft.")]], changes, unplaced)
    blanks = _("Square brackets mark choices that are yours to make.")
    yield file.save([*account.summary, blanks])


def clean_copy(report: Report, edits: Sequence[Rewording], original: bytes | None) -> bytes:
    """The edited contract in Word: the user's own file, if every edit finds its place there."""
    file = WordFile(Account(report, Options(original=original)))
    for edit, changes in changes_of(report.text, edits):
        if changes and not file.mark(report.clauses_in(edit.span), [], changes) and file.is_own:
            return clean_copy(report, edits, None)
    return file.accepted()
