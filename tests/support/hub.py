"""A model hub on this machine, which can be told to misbehave."""

import re
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread


class Hub(ThreadingHTTPServer):
    """Serves `files` by their names. Each answer stops halfway until `go_on` is set."""

    def __init__(self, files):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.files, self.asked, self.address = files, [], f"http://127.0.0.1:{self.server_port}"
        self.budget = 10**9  # bytes, after which it drops every connection
        self.takes_ranges = True
        self.go_on = Event()
        self.go_on.set()
        Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *details):
        self.go_on.set()
        self.shutdown()
        super().__exit__(*details)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        hub = self.server
        start = int(re.sub(r"\D", "", self.headers["Range"] or "0")) if hub.takes_ranges else 0
        hub.asked.append((self.path, start))
        if (data := hub.files.get(self.path.rpartition("/")[2])) is None:
            self.send_error(404)
            return
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", str(len(data) - start))
        self.end_headers()
        sent = data[start:][: hub.budget]
        hub.budget -= len(sent)
        self.wfile.write(sent[: len(sent) // 2])
        hub.go_on.wait()
        self.wfile.write(sent[len(sent) // 2 :])

    def log_message(self, *arguments):
        pass
