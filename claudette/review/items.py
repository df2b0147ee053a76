"""Clauses as the things that judgements are about."""

from typing import Any

from claudette.documents.models import Clause, text_hash
from claudette.reading.markers import without_markers
from claudette.review.likeness import sketch
from claudette.review.models import Item


def bare(text: str) -> str:
    """The words alone, however they were numbered, wrapped or typeset."""
    text = " ".join(text.split())
    return (without_markers(text) or text).translate(_PLAIN)


_PLAIN = str.maketrans("‘’‚“”„«»–—", '\'\'\'"""""--')


def clause_key(text: str, lead_in: str) -> str:
    return text_hash(f"{bare(lead_in)}\0{bare(text)}")


def new_item(text: str, lead_in: str = "", **fields: Any) -> Item:
    derived = {"text_hash": text_hash(text), "key": clause_key(text, lead_in), "sketch": sketch(bare(text))}
    return Item(text=text, lead_in=lead_in, **derived, **fields)


def item_of(clause: Clause) -> Item:
    """A new item, not yet saved."""
    place = {
        "workspace_id": clause.workspace_id,
        "document_id": clause.document_id,
        "position": clause.position,
    }
    return new_item(clause.text, clause.lead_in, language=clause.language, **place)


def stored(item: Item) -> Item:
    """Saves a new item, unless its document has one for these words already."""
    known = Item.objects.filter(workspace=item.workspace_id, document=item.document_id, key=item.key)
    if found := known.first():
        return found
    Item.objects.bulk_create([item], ignore_conflicts=True)
    return known.get()
