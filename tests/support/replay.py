"""A loopback HTTP server that plays back given replies, and stands in for the paper services.

Import the fixtures that you need into a conftest or a test module:

    from tests.support.replay import server, services

    server.on("/story", Response("<p>…</p>"))
    services.hold(Record(pmid="1", abstract="Tea helps."), at=["pubmed"])
"""

import socket
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit

import pytest

from corpus import http
from tests.support.records import ANSWERS, Record

__all__ = ["Record", "ReplayServer", "Response", "redirect_to", "server", "services"]


@dataclass(frozen=True)
class Request:
    path: str
    query: dict
    headers: dict
    body: bytes = b""


@dataclass(frozen=True)
class Response:
    body: bytes | str = b""
    status: int = 200
    headers: dict = field(default_factory=dict)
    # Send nothing at all until the server stops.
    hangs: bool = False


def redirect_to(url):
    return Response(status=302, headers={"Location": url})


class ReplayServer(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.host = f"127.0.0.1:{self.server_port}"
        self.url = f"http://{self.host}"
        self.requests = []
        self.stopped = threading.Event()
        self._routes = {}
        threading.Thread(target=self.serve_forever, args=[0.005], daemon=True).start()

    def on(self, prefix, *responses):
        """Answer paths under `prefix` with these in turn, and with the last ever after.

        Each is a Response, or a function from a Request to one. Returns the prefix's URL.
        """
        self._routes[prefix] = list(responses)
        return self.url + prefix

    def answer(self, request):
        self.requests.append(request)
        prefixes = [prefix for prefix in self._routes if request.path.startswith(prefix)]
        if not prefixes:
            return Response("Not found", 404)
        waiting = self._routes[max(prefixes, key=len)]
        response = waiting.pop(0) if len(waiting) > 1 else waiting[0]
        return response(request) if callable(response) else response

    def stop(self):
        self.stopped.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        parts = urlsplit(self.path)
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        query = dict(parse_qsl(parts.query, True))
        request = Request(unquote(parts.path), query, self.headers, sent)
        response = self.server.answer(request)
        if response.hangs:
            self.server.stopped.wait()
            return
        body = response.body.encode() if isinstance(response.body, str) else response.body
        with suppress(ConnectionError):
            self.send_response(response.status)
            for name, value in {"Content-Length": len(body), **response.headers}.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(body)

    def do_POST(self):
        self.do_GET()

    def log_message(self, *arguments):
        pass


class FakeService(ReplayServer):
    """Answers as one paper service does, from the records that it holds."""

    def __init__(self, name):
        super().__init__()
        self.name = name
        self.records = []
        self.on("/", self.as_usual)

    def as_usual(self, request):
        body = ANSWERS[self.name](request, self.records)
        return Response("Resource not found.", 404) if body is None else Response(body)


class PaperServices:
    def __init__(self):
        self.all = {name: FakeService(name) for name in ANSWERS}
        self.pubmed, self.europepmc, self.crossref, self.openalex = self.all.values()
        self.doi = ReplayServer()

    @property
    def settings(self):
        """Settings that point at these servers. With FACTCHECK_ before, they are variables."""
        servers = self.all | {"doi": self.doi}
        return {f"{name.upper()}_URL": f"{each.url}/" for name, each in servers.items()}

    @property
    def request_count(self):
        return sum(len(service.requests) for service in self.all.values())

    def hold(self, *records, at=tuple(ANSWERS)):
        for name in at:
            self.all[name].records += records

    def stop(self):
        for each in [*self.all.values(), self.doi]:
            each.stop()


@pytest.fixture
def server(settings, monkeypatch):
    """A site that links may reach. Factcheck goes online, to loopback only and with no waits."""
    look_up = socket.getaddrinfo

    def loopback_only(host, *arguments, **options):
        assert host in ("127.0.0.1", "localhost"), f"A test tried to reach {host}."
        return look_up(host, *arguments, **options)

    monkeypatch.setattr(socket, "getaddrinfo", loopback_only)
    monkeypatch.setattr(http, "_hosts", {})
    site = ReplayServer()
    # The pauses that the client asked for, in seconds.
    site.waits = []
    monkeypatch.setattr(http, "sleep", site.waits.append)
    settings.OFFLINE = False
    settings.TRUSTED_PRIVATE_HOSTS = [site.host]
    yield site
    site.stop()


@pytest.fixture
def services(server, settings):
    """The four paper services and doi.org, holding nothing yet."""
    fakes = PaperServices()
    for name, url in fakes.settings.items():
        setattr(settings, name, url)
    yield fakes
    fakes.stop()
