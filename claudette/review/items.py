"""Clauses as the things that judgements are about."""

from typing import Any

from claudette.analysis import report as reports
from claudette.documents.models import Clause, text_hash
from claudette.reading.markers import without_markers
from claudette.review.likeness import sketch
from claudette.review.models import Item

_PLAIN = str.maketrans(dict.fromkeys("‘’‚", "'") | dict.fromkeys("“”„«»", '"') | dict.fromkeys("–—", "-"))


def bare(text: str) -> str:
    """The words alone, however they were numbered, wrapped or typeset."""
    text = " ".join(text.split())
    return (without_markers(text) or text).translate(_PLAIN)


def clause_key(text: str, lead_in: str) -> str:
    return text_hash(f"{bare(lead_in)}\0{bare(text)}")


def keys_of(report: reports.Report) -> list[str]:
    return [
        clause_key(clause.text, report.text[slice(*clause.lead_in)] if clause.lead_in else "")
        for clause in report.clauses
    ]


def new_item(text: str, lead_in: str = "", **fields: Any) -> Item:
    derived = {"text_hash": text_hash(text), "key": clause_key(text, lead_in), "sketch": sketch(bare(text))}
    return Item(text=text, lead_in=lead_in, **derived, **fields)


def item_of(clause: Clause) -> Item:
    """A new item, not yet saved."""
    place = {"workspace_id": clause.workspace_id, "document_id": clause.document_id}
    return new_item(clause.text, clause.lead_in, language=clause.language, position=clause.position, **place)


def stored(item: Item) -> Item:
    """Saves a new item, unless its document has one for these words already."""
    Item.objects.bulk_create([item], ignore_conflicts=True)
    return Item.objects.get(workspace=item.workspace_id, document=item.document_id, key=item.key)
