from dataclasses import asdict, replace
from typing import Any

from ninja import Router
from pydantic import Field

from claudette.api.keys import MANAGE, KeyRequest
from claudette.api.paging import Listing
from claudette.api.schemas import Input, Level, Name, Output, Prose
from claudette.documents.reports import locked
from claudette.knowledge import catalogue, editing
from claudette.knowledge.editing import Amendment
from claudette.knowledge.views.browsing import entry_or_404
from rationales import Rationale

router = Router(tags=["Rationales and models"])


class NewRationale(Input):
    category: str = Field(pattern=r"^\p{L}[\p{L}\p{N}_]{0,59}$", description="A built-in one, or a new one.")
    level: Level
    text: str = Field(min_length=1, description="Why such a clause is unfair.")
    examples: list[str] = Field([], description="Clauses that it should match. A few help a great deal.")
    author: Name | None = None
    legal_basis: list[Prose] = []
    # A PUT that leaves one of these out keeps what the rationale has.
    counterexamples: list[str] | None = Field(None, description="Clauses that it must not match.")
    remedy: str | None = Field(None, description="What to ask the provider for.")
    wording: str | None = Field(None, description="A fair clause to suggest in its place.")


class StoredRationale(Output):
    id: str
    category: str
    level: int
    text: str
    examples: list[str]
    author: str
    legal_basis: list[str]
    counterexamples: list[str]
    remedy: str
    wording: str
    built_in: bool
    retired: bool
    revision: int = Field(description="0 for a built-in one as shipped.")


class StoredCitation(Output):
    label: str
    url: str


class StoredCategory(Output):
    id: str
    name: str
    description: str
    group: str = Field(description="Its heading on the site; `own` for a workspace's own.")
    legal_basis: list[StoredCitation]


@router.get("/categories", response=Listing[StoredCategory])
def list_categories(request: KeyRequest) -> object:
    """All on one page."""
    return {"items": list(catalogue.categories(catalogue.entries(request.workspace)).values())}


@router.get("/rationales", response=Listing[StoredRationale])
def list_rationales(request: KeyRequest, category: str = "", retired: bool = False) -> object:
    """Those in force, or else those retired. All on one page."""
    entries = [each for each in catalogue.entries(request.workspace).values() if each.retired == retired]
    return {"items": [_described(each) for each in entries if category in ("", each.rationale.category)]}


@router.post("/rationales", auth=MANAGE, response={201: StoredRationale})
def create_rationale(request: KeyRequest, body: NewRationale) -> StoredRationale:
    """Adds it to the memory under a new id, for documents sent from now on."""
    with locked(request.workspace):  # or two get one id
        return put_rationale(request, catalogue.free_id(request.workspace, body.category), body)


@router.get("/rationales/{id}", response=StoredRationale)
def get_rationale(request: KeyRequest, id: str) -> StoredRationale:
    return _described(entry_or_404(request, id))


@router.put("/rationales/{id}", auth=MANAGE, response=StoredRationale)
def put_rationale(request: KeyRequest, id: str, body: NewRationale) -> StoredRationale:
    """Adds, rewords or brings back the one with this id."""
    given = body.model_dump(exclude_none=True) | {"author": body.author or ""}
    fields: dict[str, Any] = {
        name: tuple(value) if isinstance(value, list) else value for name, value in given.items()
    }
    current = catalogue.entries(request.workspace).get(id)
    rationale = replace(current.rationale, **fields) if current else Rationale(id, **fields)
    editing.save(request.workspace, Amendment(put=[rationale]), str(request.auth))
    return get_rationale(request, id)


@router.post("/rationales/{id}/retire", auth=MANAGE, response=StoredRationale)
def retire_rationale(request: KeyRequest, id: str) -> StoredRationale:
    """Takes it out of the memory. Stored reports keep it."""
    editing.save(request.workspace, Amendment(retire=[get_rationale(request, id).id]), str(request.auth))
    return get_rationale(request, id)


def _described(entry: catalogue.Entry) -> StoredRationale:
    return StoredRationale(
        **asdict(entry.rationale), built_in=entry.built_in, retired=entry.retired, revision=entry.number
    )
