"""Past any of these a request is refused. A single document's limits are in `reading.limits`."""

import environ

from claudette.middleware import MEMBER_UPLOAD_BYTES
from claudette.reading.limits import MEGABYTE

REQUESTS_PER_MINUTE = environ.Env().int("CLAUDETTE_API_REQUESTS_PER_MINUTE", 3_000)  # for each key; 0 is none
BATCH_DOCUMENTS = 10_000
FILES_BYTES = MEMBER_UPLOAD_BYTES  # as sent, and again once ZIPs are unpacked
JSON_BYTES = 200 * MEGABYTE  # less, because it is parsed in memory
WEBHOOKS = 20  # in a workspace
