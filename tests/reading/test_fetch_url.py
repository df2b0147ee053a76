"""The guard meets only this file's own loopback server, a mock resolver and a mock connector."""

import gzip
import socket
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from claudette.reading import ReadError, extract, limits
from claudette.reading.addresses import ALLOWED_HOSTS_VARIABLE, is_public
from claudette.reading.fetching import fetch

TERMS = b"We may close your account."


class Site(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.visits.append(self.path)
        status, headers, body = {
            "/terms": (200, {}, TERMS),
            "/packed": (200, {"Content-Encoding": "gzip"}, gzip.compress(TERMS)),
            "/members": (
                200,
                {"Content-Encoding": "gzip"},
                gzip.compress(TERMS[:9]) + gzip.compress(TERMS[9:]),
            ),
            "/half": (200, {"Content-Encoding": "gzip"}, gzip.compress(TERMS)[:-12]),
            "/cyrillic": (200, {"Content-Type": "text/plain; charset=koi8-r"}, "Плата 5".encode("koi8-r")),
            "/bomb": (200, {"Content-Encoding": "gzip"}, gzip.compress(bytes(100_000))),
            "/cut": (200, {"Content-Length": "999"}, TERMS),
            "/moved": (302, {"Location": "/terms"}, b""),
            "/loop": (302, {"Location": "/loop"}, b""),
            "/inward": (302, {"Location": f"http://localhost:{self.server.server_port}/terms"}, b""),
            "/ftp": (302, {"Location": f"ftp://127.0.0.1:{self.server.server_port}/terms"}, b""),
            "/wall": (403, {}, b""),
            "/drip": (200, {}, b""),
        }.get(self.path, (404, {}, b""))
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body)
        with suppress(OSError):
            while self.path == "/drip":
                self.wfile.write(b".")
                time.sleep(0.05)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def site(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Site) as server:
        server.visits, server.url = [], f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setenv(ALLOWED_HOSTS_VARIABLE, f"127.0.0.1:{server.server_port}")
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def code_of(url):
    with pytest.raises(ReadError) as caught:
        fetch(url)
    return caught.value.code


@pytest.mark.parametrize("path", ["/terms", "/packed", "/moved"])
def test_an_allowed_host_is_fetched(site, path):
    assert fetch(site.url + path).data == TERMS


def test_a_private_address_is_refused_by_default(site, monkeypatch):
    monkeypatch.delenv(ALLOWED_HOSTS_VARIABLE)

    assert code_of(f"{site.url}/terms") == "private_address"
    assert site.visits == []


def test_every_hop_is_checked(site):
    assert code_of(f"{site.url}/inward") == "private_address"
    assert site.visits == ["/inward"]


@pytest.mark.parametrize(
    ("path", "code"),
    [
        ("/loop", "fetch_failed"),
        ("/cut", "fetch_failed"),
        ("/missing", "fetch_failed"),
        ("/wall", "bot_wall"),
        ("/ftp", "bad_url"),
        ("/bomb", "too_large"),
        ("/drip", "timeout"),
    ],
)
def test_a_fetch_that_fails_says_why(site, monkeypatch, path, code):
    monkeypatch.setattr(limits.BYTES, "most", 10_000)
    if path == "/drip":
        monkeypatch.setattr(limits, "FETCH_SECONDS", 0.4)

    assert code_of(site.url + path) == code


@pytest.fixture
def connections(monkeypatch):
    """Nothing is resolved or opened: the name is public at first and private after."""
    answers, tried = iter(["93.184.216.34", "10.0.0.1"]), []

    def connect(address, *arguments, **options):
        tried.append(address)
        raise ConnectionRefusedError

    monkeypatch.setattr(socket, "getaddrinfo", lambda host, port, **_: [(0, 0, 0, "", (next(answers), port))])
    monkeypatch.setattr(socket, "create_connection", connect)
    return tried


def test_it_connects_to_the_address_that_it_checked(connections):
    assert [code_of("http://terms.example/"), code_of("http://terms.example/")] == [
        "fetch_failed",
        "private_address",
    ]
    assert connections == [("93.184.216.34", 80)]


@pytest.mark.parametrize("url", ["", "terms", "file:///terms.txt", "http://", "http://a.example:99999/"])
def test_what_is_no_web_address(connections, url):
    assert (code_of(url), connections) == ("bad_url", [])


def test_which_addresses_are_public():
    private = "127.0.0.1 0.0.0.0 10.1.2.3 100.64.0.1 169.254.1.1 192.168.0.1 224.0.0.1 ::1 :: fe80::1 fd00::1"
    wrapped = "::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1:: fec0::1"

    assert not any(map(is_public, f"{private} {wrapped}".split()))
    assert all(map(is_public, ["93.184.216.34", "2606:2800:220:1::1", "64:ff9b::5db8:d822"]))


def test_gzip_is_read_to_its_last_member_or_not_at_all(site):
    assert fetch(f"{site.url}/members").data == TERMS
    assert code_of(f"{site.url}/half") == "fetch_failed"


def test_the_servers_charset_stays_with_the_bytes(site):
    assert extract(fetch(f"{site.url}/cyrillic")).text == "Плата 5"
