"""Where a draft stands, in the words of its page."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from django.db.models import F
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from claudette.analysis.exports.fixes import pieces_of
from claudette.analysis.exports.presenting import category_in
from claudette.analysis.suggestions.suggestion import BLANK
from claudette.drafting.models import ContractDraft, DraftPassage
from claudette.leases.health import worker_problem
from rationales import GROUNDS, SAFEGUARDS
from rationales.translations import translated_rationale, translated_safeguard


def standing(draft: ContractDraft, language: str, since: int = 0) -> dict[str, Any]:
    """The state of each passage, and the words of those that changed after revision `since`."""
    passages = list(draft.passages.defer("suggested").annotate(editor=F("edited_by__username")))
    outcomes = draft.outcomes or [None] * len(passages)
    states = [_state(each, own, draft) for each, own in zip(passages, outcomes, strict=True)]
    labels = {
        "left": _("Still flagged"),
        "open": _("To do"),
        "checking": _("Checking…"),
        "unchecked": _("Could not be checked"),
        "unrecognised": _("No longer recognised: check it"),
        "fixed": _("Fixed"),
        "kept": _("Kept"),
    }
    told: list[dict[str, Any]] = []
    lines: dict[str, list[tuple[str, str]]] = {}  # most passages stand alike
    for passage, own, state in zip(passages, outcomes, states, strict=True):
        if (key := repr((own, passage.is_edited, _has_blanks(passage)))) not in lines:
            lines[key] = _lines(passage, own or [], language)
        told.append({"state": state, "label": labels[state], "lines": lines[key]})
        if passage.revision > since:
            told[-1]["words"] = {
                "revision": passage.revision,
                "text": passage.text,
                "note": passage.note,
                "by": passage.editor or "",
                "pieces": list(pieces_of(passage.original, passage.text)),
            }
    counts, is_behind = Counter(states), draft.checked < draft.revision
    return {
        "revision": draft.revision,
        "behind": is_behind,
        "problem": worker_problem() if is_behind else "",
        "counter": _counter(counts, sum(map(_has_blanks, passages))),
        "done": counts["fixed"] + counts["kept"],
        "passages": told,
    }


def _state(passage: DraftPassage, outcomes: Sequence[dict[str, Any]] | None, draft: ContractDraft) -> str:
    if passage.kept:
        return "kept"
    if passage.revision > draft.checked:
        return "checking"
    states = {each["state"] for each in outcomes or ()}
    if outcomes is None or "left" in states:
        return "open" if not passage.is_edited else "left" if outcomes else "unchecked"
    return "unrecognised" if "unrecognised" in states else "fixed"


def _lines(passage: DraftPassage, outcomes: Sequence[dict[str, Any]], language: str) -> list[tuple[str, str]]:
    """Each with its look: a title, a safeguard that is given or missing, or a caution."""
    lines = []
    for outcome in outcomes:
        lines.append(("title", category_in(outcome["category"], language).name))
        if passage.is_edited and (ground := GROUNDS.get(outcome["ground"])):
            lines.append(("caution", translated_rationale(ground.id, ground.text, language)))
        if outcome["state"] == "deleted":
            lines.append(("given", _("The term is deleted.")))
        elif outcome["state"] == "unrecognised":
            lines.append(("caution", _("The flag is gone, but the new words may still allow the same.")))
        elif outcome["state"] == "left" and not outcome["missing"]:
            lines.append(("missing", _("The term is still there")))
        for look in ("given", "missing"):
            texts = (
                translated_safeguard(s, SAFEGUARDS[s].text, language, look == "missing")
                for s in outcome[look]
            )
            lines += [(look, text) for text in texts]
    if _has_blanks(passage):
        lines.append(("caution", _("Fill in or confirm the blanks, and remove their square brackets.")))
    return lines


def _has_blanks(passage: DraftPassage) -> bool:
    return passage.is_edited and any(blank not in passage.original for blank in BLANK.findall(passage.text))


def _counter(counts: Counter[str], blanks: int) -> str:
    doubtful = counts["unrecognised"] + counts["unchecked"]
    left = counts.total() - doubtful - counts["fixed"] - counts["kept"]
    parts = [
        (left, ngettext("%(count)d left", "%(count)d left", left)),
        (doubtful, ngettext("%(count)d to check", "%(count)d to check", doubtful)),
        (counts["fixed"], ngettext("%(count)d fixed", "%(count)d fixed", counts["fixed"])),
        (counts["kept"], ngettext("%(count)d kept", "%(count)d kept", counts["kept"])),
        (blanks, ngettext("%(count)d with blanks", "%(count)d with blanks", blanks)),
    ]
    return " · ".join(
        words % {"count": count} for place, (count, words) in enumerate(parts) if count or not place
    )
