"""A mail server on loopback, which the site is set to use."""

import email
import email.policy
import threading
from socketserver import StreamRequestHandler, ThreadingTCPServer

import pytest


class Conversation(StreamRequestHandler):
    def handle(self):
        if self.server.manner == "hangs":
            self.rfile.read()  # until the client gives up
            return
        self.wfile.write(b"220 Ready\r\n")
        for line in self.rfile:
            verb = line[:4].upper()
            refused = verb == {"refuses": b"RCPT", "refuses the text": b"DATA"}.get(self.server.manner)
            if verb == b"DATA" and not refused:
                self.wfile.write(b"354 Go on\r\n")
                message = b"".join(iter(self.rfile.readline, b".\r\n"))
                self.server.received.append(email.message_from_bytes(message, policy=email.policy.default))
            self.wfile.write(
                b"550 No\r\n" if refused else b"221 Bye\r\n" if verb == b"QUIT" else b"250 OK\r\n"
            )


@pytest.fixture
def mail_server(settings):
    """Its `manner` is "accepts", "refuses", "refuses the text" or "hangs". `received` has what it took."""
    with ThreadingTCPServer(("127.0.0.1", 0), Conversation) as server:
        server.manner, server.received = "accepts", []
        settings.SENDS_EMAIL, settings.EMAIL_TIMEOUT = True, 1
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT = server.server_address
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()
