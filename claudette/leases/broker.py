"""The broker for one machine: a folder for each queue, and a file for each message.

Kombu's own filesystem transport lets a worker read a half-written message, which stops the worker.
"""

import uuid
from contextlib import suppress
from functools import cache
from pathlib import Path
from queue import Empty
from typing import Any

from kombu.transport import virtual
from kombu.utils import json

from claudette.home import home


class Channel(virtual.Channel):
    def _put(self, queue: str, message: Any, **_: Any) -> None:
        draft = _folder(queue) / f"{uuid.uuid4().hex}.draft"
        draft.write_text(json.dumps(message))
        draft.rename(draft.with_suffix(".json"))

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        for path in _folder(queue).glob("*.json"):  # in any order, since they only wake
            with suppress(FileNotFoundError, ValueError):  # taken by another, or cut short by a power cut
                content = path.read_text()
                path.unlink()
                return json.loads(content)
        raise Empty


class Transport(virtual.Transport):
    Channel = Channel
    driver_type = driver_name = "folder"
    polling_interval = 0.05


@cache
def _folder(queue: str) -> Path:
    folder = home() / "queues" / queue
    folder.mkdir(parents=True, exist_ok=True)
    return folder
