from datetime import datetime
from typing import Literal, TypeAlias

from django.http import Http404
from ninja import Router
from pydantic import Field

from claudette.api.keys import MANAGE, KeyRequest
from claudette.api.paging import Listing
from claudette.api.schemas import Output
from claudette.learning import snapshots, versions
from claudette.learning.families import FAMILIES
from claudette.learning.models import TrainingRun

FamilyId: TypeAlias = Literal[tuple(FAMILIES)]  # type: ignore[valid-type]
router = Router(tags=["Rationales and models"])


class ModelVersion(Output):
    family: str
    languages: list[str]
    number: int = Field(description="0 is the shipped model.")
    model: str = Field(validation_alias="model_id", description="As reports name it; empty until trained.")
    live: bool
    state: str = Field(description="Of its training: queued, running, done, failed or cancelled.")
    progress: float
    verdict: str = Field(description="Against the model then live: better, worse or unclear.")
    created_at: datetime | None


@router.get("/models", response=Listing[ModelVersion])
def list_models(request: KeyRequest) -> object:
    """The shipped models and those that the workspace has trained. All on one page."""
    return {"items": versions.versions(request.workspace)}


@router.post("/models/{family}/train", auth=MANAGE, response={202: ModelVersion})
def train_model(request: KeyRequest, family: FamilyId) -> TrainingRun:
    """Trains a new version on the workspace's judgements, unless one is being trained already."""
    run = snapshots.start_run(request.workspace, FAMILIES[family], str(request.auth))
    return get_model(request, family, run.number)


@router.get("/models/{family}/versions/{number}", response=ModelVersion)
def get_model(request: KeyRequest, family: FamilyId, number: int) -> TrainingRun:
    for version in versions.versions(request.workspace):
        if (version.family, version.number) == (family, number):
            return version
    raise Http404


@router.post("/models/{family}/versions/{number}/promote", auth=MANAGE, response=ModelVersion)
def promote_model(request: KeyRequest, family: FamilyId, number: int) -> TrainingRun:
    """Makes it live for documents sent from now on. To roll back, promote an earlier one."""
    get_model(request, family, number)
    versions.promote(request.workspace, FAMILIES[family], number, str(request.auth))
    return get_model(request, family, number)
