from datetime import datetime
from typing import Literal

from ninja import Query, Router
from pydantic import Field

from claudette.accounts.access import owned, scoped
from claudette.api import webhooks
from claudette.api.keys import MANAGE, KeyRequest
from claudette.api.models import Delivery, Event, Webhook
from claudette.api.paging import Listing, Paging
from claudette.api.schemas import Input, Output, WebAddress

# An address often holds a secret, so even listing needs the scope.
router = Router(tags=["Webhooks"], auth=MANAGE)


class NewWebhook(Input):
    url: WebAddress
    events: list[Literal[tuple(Event.values)]] = Field(Event.values, min_length=1)  # type: ignore[valid-type]


class StoredWebhook(Output):
    id: int
    url: str
    events: list[str]
    active: bool = Field(description="False from when it answers 410 until it takes a test.")
    created_at: datetime


class CreatedWebhook(StoredWebhook):
    secret: str = Field(description="For checking signatures. It is shown only now.")


class StoredDelivery(Output):
    id: int
    event: str
    state: str
    attempts: int
    error: str
    created_at: datetime
    due_at: datetime | None
    finished_at: datetime | None


@router.post("/webhooks", response={201: CreatedWebhook})
def create_webhook(request: KeyRequest, body: NewWebhook) -> Webhook:
    """Has events posted to an address, signed as Standard Webhooks lays down."""
    return webhooks.add_webhook(request.workspace, body.url, body.events, str(request.auth))


@router.get("/webhooks", response=Listing[StoredWebhook])
def list_webhooks(request: KeyRequest, paging: Query[Paging]) -> object:
    return paging.page(scoped(request.workspace, Webhook))


@router.delete("/webhooks/{id}", response={204: None})
def delete_webhook(request: KeyRequest, id: int) -> None:
    webhooks.remove_webhook(owned(request, Webhook, id), str(request.auth))


@router.post("/webhooks/{id}/test", response={202: StoredDelivery})
def send_test_event(request: KeyRequest, id: int) -> Delivery:
    """Sends a `webhook.test` event, with no retries."""
    return webhooks.queue_delivery(owned(request, Webhook, id), webhooks.TEST_EVENT, {})


@router.get("/webhooks/{id}/deliveries", response=Listing[StoredDelivery])
def list_deliveries(request: KeyRequest, id: int, paging: Query[Paging]) -> object:
    return paging.page(owned(request, Webhook, id).deliveries.all())
