"""Fetches the terms at a URL, within limits of time, size and redirects."""

import gzip
import io
import zlib

import httpx

from claudette.reading import limits
from claudette.reading.addresses import PrivateAddressError, check_url, guarded_client
from claudette.reading.document import ReadError, Source
from claudette.reading.formats import self_describing
from claudette.translation import gettext_noop

_HEADERS = {
    "User-Agent": "Mozilla/5.0 (compatible; Claudette terms reader)",
    "Accept": "text/html, application/pdf, text/*;q=0.9, */*;q=0.5",
    "Accept-Encoding": "gzip",
}
_ADVICE = gettext_noop("Open the page in your browser, save it, and use that file.")
_TURNED_AWAY = (401, 403, 429)


def fetch(url: str) -> Source:
    """The document at `url`, named by it. Raises ReadError."""
    url = url.strip()
    try:
        with guarded_client(limits.FETCH_SECONDS, headers=_HEADERS) as client:
            return Source(url, _follow(client, client.build_request("GET", url)))
    except PrivateAddressError as error:
        raise ReadError("private_address", str(error)) from None
    except (httpx.InvalidURL, UnicodeError):
        message = gettext_noop("Give a full web address that starts with http:// or https://.")
        raise ReadError("bad_url", message) from None
    except httpx.TimeoutException:
        cause = gettext_noop("The page did not arrive within %(seconds)s seconds.")
        raise ReadError("timeout", f"{cause} {_ADVICE}" % {"seconds": limits.FETCH_SECONDS}) from None
    except (httpx.HTTPError, zlib.error, gzip.BadGzipFile, EOFError) as error:
        cause = gettext_noop("The page could not be fetched: %(reason)s.")
        raise ReadError("fetch_failed", f"{cause} {_ADVICE}" % {"reason": str(error).rstrip(".")}) from None


def _follow(client: httpx.Client, request: httpx.Request) -> bytes:
    """httpx would read each redirect's body whole, whatever its size."""
    for _ in range(limits.MAX_REDIRECTS + 1):
        check_url(request.url)
        response = client.send(request, stream=True)
        if response.next_request is None:
            return _body(response)
        response.close()
        request = response.next_request
    cause = gettext_noop("The page redirects more than %(limit)s times.")
    raise ReadError("fetch_failed", f"{cause} {_ADVICE}" % {"limit": limits.MAX_REDIRECTS})


def _body(response: httpx.Response) -> bytes:
    status = {"status": response.status_code}
    if response.status_code in _TURNED_AWAY:
        cause = gettext_noop("The site turns away automated readers (HTTP %(status)s).")
        raise ReadError("bot_wall", f"{cause} {_ADVICE}" % status)
    if response.status_code != httpx.codes.OK:
        message = gettext_noop("The site answered with HTTP %(status)s. Check the address, and retry.")
        raise ReadError("fetch_failed", message % status)
    received = bytearray()
    for chunk in response.iter_raw():
        received += chunk
        limits.BYTES.check(len(received))
    body = bytes(received)
    # Unpacked here because httpx puts no bound on what one chunk unpacks to, and stops at the first member.
    if "gzip" in response.headers.get("Content-Encoding", "").lower():
        body = gzip.GzipFile(fileobj=io.BytesIO(body)).read(limits.BYTES.most + 1)
        limits.BYTES.check(len(body))
    return self_describing(body, response.charset_encoding)
