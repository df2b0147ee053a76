"""One JSON object a line, with no contract text and no secret links."""

import json
import logging
import traceback
from datetime import UTC, datetime


class JsonFormatter(logging.Formatter):
    """Adds the fields given as `extra={"fields": {...}}`."""

    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "logger": record.name,
            "message": _message(record),
            **getattr(record, "fields", {}),
        }
        if record.exc_info and record.exc_info[0]:
            # An exception's own words often quote the data that caused it, so only its place is kept.
            entry["exception"] = record.exc_info[0].__name__
            entry["traceback"] = [
                f"{frame.filename}:{frame.lineno} in {frame.name}"
                for frame in traceback.extract_tb(record.exc_info[2])
            ]
        return json.dumps(entry, default=str)


def _message(record: logging.LogRecord) -> str:
    # Django's messages about a request quote its path, and Celery's about a task its exception.
    if hasattr(record, "request") or record.name == "celery.app.trace":
        return "request failed" if hasattr(record, "request") else "task failed"
    return record.getMessage()
