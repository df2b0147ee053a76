"""Fetches the terms at a URL, within limits of time, size and redirects."""

import zlib

import httpx

from claudette.reading import limits
from claudette.reading.addresses import PrivateAddressError, guarded_client
from claudette.reading.document import LimitError, ReadError, Source

_HEADERS = {
    "User-Agent": "Mozilla/5.0 (compatible; Claudette terms reader)",
    "Accept": "text/html, application/pdf, text/*;q=0.9, */*;q=0.5",
    "Accept-Encoding": "gzip",
}
_ADVICE = "Open the page in your browser, save it, and use that file."
_TURNED_AWAY = (401, 403, 429)


def fetch(url: str) -> Source:
    """The document at `url`, named by it. Raises ReadError."""
    url = url.strip()
    try:
        with guarded_client(limits.FETCH_SECONDS, headers=_HEADERS) as client:
            return Source(url, _follow(client, client.build_request("GET", url)))
    except PrivateAddressError as error:
        raise ReadError("private_address", str(error)) from None
    except (httpx.InvalidURL, httpx.UnsupportedProtocol, UnicodeError):
        raise ReadError("bad_url", "Give a full web address that starts with http:// or https://.") from None
    except httpx.TimeoutException:
        message = f"The page did not arrive within {limits.FETCH_SECONDS} seconds. {_ADVICE}"
        raise ReadError("timeout", message) from None
    except (httpx.HTTPError, zlib.error) as error:
        message = f"The page could not be fetched: {str(error).rstrip('.')}. {_ADVICE}"
        raise ReadError("fetch_failed", message) from None


def _follow(client: httpx.Client, request: httpx.Request) -> bytes:
    """httpx would read each redirect's body whole, whatever its size."""
    for _ in range(limits.MAX_REDIRECTS + 1):
        if (
            request.url.scheme not in ("http", "https")
            or not request.url.host
            or (request.url.port or 0) > 65535
        ):
            raise httpx.UnsupportedProtocol(request.url.scheme)
        response = client.send(request, stream=True)
        if response.next_request is None:
            return _body(response)
        response.close()
        request = response.next_request
    raise ReadError("fetch_failed", f"The page redirects more than {limits.MAX_REDIRECTS} times. {_ADVICE}")


def _body(response: httpx.Response) -> bytes:
    status = f"HTTP {response.status_code}"
    if response.status_code in _TURNED_AWAY:
        raise ReadError("bot_wall", f"The site turns away automated readers ({status}). {_ADVICE}")
    if response.status_code != httpx.codes.OK:
        raise ReadError("fetch_failed", f"The site answered with {status}. Check the address, and retry.")
    # Unpacked here because httpx puts no bound on what one chunk unpacks to.
    gzip = zlib.decompressobj(wbits=47) if "gzip" in response.headers.get("Content-Encoding", "") else None
    body, received = bytearray(), 0
    for chunk in response.iter_raw():
        received += len(chunk)
        body += gzip.decompress(chunk, limits.MAX_BYTES + 1 - len(body)) if gzip else chunk
        if max(received, len(body)) > limits.MAX_BYTES:
            raise LimitError(limits.MAX_BYTES // limits.MEGABYTE, "MB")
    if gzip and not gzip.eof:
        raise zlib.error("it was cut short")
    return bytes(body)
