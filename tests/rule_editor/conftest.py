import json
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest


class ScriptedModel(BaseHTTPRequestHandler):
    """An OpenAI-compatible server. Gives `replies` in turn, and the last for ever. A number is a status."""

    def do_POST(self):
        server = self.server
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.asked.append(body | {"path": self.path, "key": self.headers["Authorization"]})
        reply = server.replies[min(len(server.asked), len(server.replies)) - 1]
        if body.keys() & {"max_tokens", "temperature"}:  # as OpenAI's reasoning models do
            reply = 400
        self.send_response(reply if isinstance(reply, int) else 200)
        self.end_headers()
        answer = {"choices": [{"message": {"content": reply}}]}
        self.wfile.write(reply if isinstance(reply, bytes) else json.dumps(answer).encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def language_model(monkeypatch):
    with HTTPServer(("127.0.0.1", 0), ScriptedModel) as server:
        server.asked, server.replies = [], []
        monkeypatch.setenv("CLAUDETTE_RULES_ENDPOINT", f"http://127.0.0.1:{server.server_port}/v1/")
        monkeypatch.setenv("CLAUDETTE_RULES_KEY", "secret-key")
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()
