"""A web site on loopback, and a resolver that knows no other."""

import socket
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Site(ThreadingHTTPServer):
    """`pages` maps a path to a body, to (status, headers, body), or to a function of the request.

    A body is text, bytes or an iterator of bytes.
    """

    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.pages, self.log = {}, []

    @property
    def paths(self):
        return [path for path, _ in self.log]

    def handle_error(self, request, client_address):
        """Clients hang up on purpose."""


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        self.server.log.append((self.path, time.monotonic()))
        answer = self.server.pages.get(self.path, (404, {}, "gone"))
        answer = answer(self) if callable(answer) else answer
        status, headers, body = answer if isinstance(answer, tuple) else (200, {}, answer)
        body = body.encode() if isinstance(body, str) else body
        self.send_response(status)
        whole = isinstance(body, bytes)
        framing = {"Content-Length": len(body)} if whole else {"Connection": "close"}
        for name, value in {**framing, **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        with suppress(OSError):
            for piece in [body] if whole else body:
                self.wfile.write(piece)

    def do_POST(self):
        self.body = self.rfile.read(int(self.headers["Content-Length"]))
        self.do_GET()

    def log_message(self, *_):
        pass


@contextmanager
def serving():
    with Site() as site:
        threading.Thread(target=site.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield site
        finally:
            site.shutdown()


def confine(monkeypatch, *sites):
    """Let sockets reach these sites only, so that even a broken guard sends nothing elsewhere."""
    lookup, ports = socket.getaddrinfo, {site.server_port for site in sites}

    def only_the_sites(host, port, *arguments, **options):
        if host not in ("127.0.0.1", "localhost") or port not in (None, *ports):
            raise socket.gaierror(socket.EAI_NONAME, "not one of the test's sites")
        return lookup("127.0.0.1", port, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", only_the_sites)
    monkeypatch.setattr("tartui.web.client.getproxies", dict)
