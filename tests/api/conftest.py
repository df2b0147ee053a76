import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.api.clients import ApiClient
from tests.support.factories import make_workspace


@pytest.fixture
def api(workspace):
    return ApiClient(workspace)


@pytest.fixture
def other_api(db):
    return ApiClient(make_workspace())


@pytest.fixture
def receiver(monkeypatch):
    """A client's own server, on the allow-list. It answers with its `statuses` in turn, and then 200."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            server.received.append((dict(self.headers), body))
            self.answer(b"")

        def do_GET(self):
            self.answer(server.page)

        def answer(self, body):
            self.send_response(server.statuses.pop(0) if server.statuses else 200)
            self.send_header("Location", server.url)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.received, server.statuses, server.page = [], [], b""
        server.url = f"http://127.0.0.1:{server.server_port}/"
        server.events = lambda: [json.loads(body) for _, body in server.received]
        monkeypatch.setenv("CLAUDETTE_FETCH_ALLOWED_HOSTS", f"127.0.0.1:{server.server_port}")
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()
