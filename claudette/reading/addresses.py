"""An HTTP client for addresses that users give, which cannot be turned against the private network."""

import ipaddress
import os
import socket
import ssl
import time
from typing import Any

import httpcore
import httpx

from claudette.translation import gettext_noop

ALLOWED_HOSTS_VARIABLE = "CLAUDETTE_FETCH_ALLOWED_HOSTS"

# These carry an IPv4 address in their last four bytes: mapped, compatible and NAT64.
_CARRIERS = [ipaddress.ip_network(network) for network in ("::ffff:0:0/96", "::/96", "64:ff9b::/96")]


class PrivateAddressError(httpx.TransportError):
    def __init__(self, host: str) -> None:
        message = gettext_noop(
            "%(host)s is a private or local address. An operator can allow it in %(variable)s."
        )
        super().__init__(message % {"host": host, "variable": ALLOWED_HOSTS_VARIABLE})


def guarded_client(seconds: float, **options: Any) -> httpx.Client:
    """A client that connects only to public addresses and allowed hosts, and ignores proxy settings.

    Its connections end `seconds` after it is made, however slowly a server drips, so make one per use.
    It raises PrivateAddressError, an `httpx.TransportError`. `options` go to `httpx.Client`.
    """
    return httpx.Client(transport=_Transport(seconds), timeout=seconds, trust_env=False, **options)


def check_url(url: httpx.URL) -> None:
    if url.scheme not in ("http", "https") or not url.host or (url.port or 0) not in range(65536):
        raise httpx.InvalidURL(str(url))


def is_public(address: str) -> bool:
    ip = ipaddress.ip_address(address)
    if isinstance(ip, ipaddress.IPv6Address):
        if any(ip in network for network in _CARRIERS):
            ip = ipaddress.IPv4Address(ip.packed[-4:])
        elif ip.sixtofour:
            ip = ip.sixtofour
        elif ip.is_site_local:
            return False
    return ip.is_global and not ip.is_multicast and not ip.is_reserved


def permitted_addresses(host: str, port: int) -> list[str]:
    """The addresses of `host`. Raises PrivateAddressError, or `httpx.ConnectError` if it has none."""
    try:
        addresses = [str(found[4][0]) for found in socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)]
    except (OSError, UnicodeError, OverflowError) as error:
        raise httpx.ConnectError(gettext_noop("The host %(host)s was not found.") % {"host": host}) from error
    allowed = os.environ.get(ALLOWED_HOSTS_VARIABLE, "").lower().replace(",", " ").split()
    if {host.lower(), f"{host.lower()}:{port}"}.isdisjoint(allowed) and not all(map(is_public, addresses)):
        raise PrivateAddressError(host)
    return addresses


class _Transport(httpx.HTTPTransport):
    def __init__(self, seconds: float) -> None:
        # HTTPTransport takes no network backend, and its pool is all the state it has.
        self._pool = httpcore.ConnectionPool(
            ssl_context=httpx.create_ssl_context(), network_backend=_Backend(time.monotonic() + seconds)
        )


class _Backend(httpcore.SyncBackend):
    """Connects to the very address it checked, so a second DNS answer changes nothing."""

    def __init__(self, deadline: float) -> None:
        self._deadline = deadline

    def connect_tcp(self, host: str, port: int, *args: Any, **options: Any) -> httpcore.NetworkStream:
        addresses = permitted_addresses(host, port)
        while True:
            seconds = _time_left(self._deadline) / min(len(addresses), 3)
            try:
                return _Stream(super().connect_tcp(addresses.pop(0), port, seconds), self._deadline)
            except (httpcore.ConnectError, httpcore.ConnectTimeout):
                if not addresses:
                    raise


class _Stream(httpcore.NetworkStream):
    def __init__(self, stream: httpcore.NetworkStream, deadline: float) -> None:
        self._stream = stream
        self._deadline = deadline

    def read(self, max_bytes: int, timeout: float | None = None) -> bytes:
        return self._stream.read(max_bytes, _time_left(self._deadline))

    def write(self, buffer: bytes, timeout: float | None = None) -> None:
        self._stream.write(buffer, _time_left(self._deadline))

    def start_tls(
        self, ssl_context: ssl.SSLContext, server_hostname: str | None = None, timeout: float | None = None
    ) -> httpcore.NetworkStream:
        secured = self._stream.start_tls(ssl_context, server_hostname, _time_left(self._deadline))
        return _Stream(secured, self._deadline)

    def close(self) -> None:
        self._stream.close()

    def get_extra_info(self, info: str) -> Any:
        return self._stream.get_extra_info(info)


def _time_left(deadline: float) -> float:
    if (left := deadline - time.monotonic()) <= 0:
        raise httpcore.ReadTimeout("The time limit has passed.")
    return left
