"""A small HTTP server on loopback, which the fakes build on."""

import json
import threading
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Incoming:
    method: str
    path: str
    headers: object
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


@dataclass
class Response:
    body: bytes | str | dict | list = b""
    status: int = 200
    headers: dict = field(default_factory=dict)


class Drop(Exception):
    """Raised by a fake to close the connection without an answer."""


class _Server(ThreadingHTTPServer):
    request_queue_size = 64

    def handle_error(self, request, client_address):
        """Clients are killed on purpose here, so a broken connection is no news."""


class Loopback:
    def __init__(self):
        self.received = []
        self.faults = []
        fake = self

        class Handler(BaseHTTPRequestHandler):
            protocol_version = "HTTP/1.1"
            disable_nagle_algorithm = True

            def serve(self):
                length = int(self.headers.get("Content-Length") or 0)
                request = Incoming(self.command, self.path, self.headers, self.rfile.read(length))
                try:
                    if len(request.body) < length:
                        raise Drop
                    fake.received.append(request)
                    response = fake.respond(request)
                except Drop:
                    self.close_connection = True
                    return
                except Exception as error:
                    fake.faults.append(repr(error))
                    response = Response({"error": {"message": repr(error)}}, 400)
                body, kind = response.body, "text/html"
                if isinstance(body, dict | list):
                    body, kind = json.dumps(body), "application/json"
                body = body.encode() if isinstance(body, str) else body
                self.send_response(response.status)
                for name, value in ({"Content-Type": kind, "Content-Length": len(body)} | response.headers).items():
                    self.send_header(name, str(value))
                self.end_headers()
                self.wfile.write(body * (self.command != "HEAD"))
                self.close_connection |= int(response.headers.get("Content-Length", 0)) > len(body)

            do_GET = do_POST = do_HEAD = do_PUT = do_PATCH = do_DELETE = do_PROPFIND = serve

            def log_message(self, *_):
                pass

        self._server = _Server(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def respond(self, request):
        raise NotImplementedError

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()
        assert not self.faults, self.faults


class Site(Loopback):
    """Serves `pages`, a mapping from path to response."""

    def __init__(self):
        super().__init__()
        self.pages = {}

    def add_article(self, path, title, *paragraphs):
        body = "".join(f"<p>{paragraph}</p>" for paragraph in paragraphs)
        html = f"<html><head><title>{title}</title></head><body><nav>Menu</nav><article>{body}</article></body></html>"
        self.pages[path] = Response(html)
        return self.url + path

    def respond(self, request):
        page = self.pages.get(request.path.partition("?")[0], Response("Not found", 404))
        return page(request) if callable(page) else page
