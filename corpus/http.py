"""The one way out to the network: timeouts, size caps, pacing, retries and the address guard."""

import re
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from email.message import Message
from time import sleep
from typing import TypeVar
from urllib.parse import urljoin, urlsplit

import requests
import urllib3
from django.conf import settings
from requests_hardened.ip_filter import InvalidIPAddress  # type: ignore[import-untyped]
from requests_hardened.ip_filter_adapter import IPFilterAdapter  # type: ignore[import-untyped]

from corpus import limits
from jobs.clearance import Clearance, current_clearance
from jobs.errors import UserError

T = TypeVar("T")

CONNECT_SECONDS = 5.0
SILENCE_SECONDS = 15.0
DOWNLOAD_SECONDS = 60.0
RETRY_WAITS = (1.0, 3.0)
LONGEST_RETRY_AFTER = 30.0
REST_SECONDS = 60.0

_TRANSIENT_STATUSES = {408, 425, 429, *range(500, 600)}
_CONDITIONS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}
_CONDITION_VALUE = re.compile("[!-~][ -~]{0,300}")


class FetchError(UserError):
    """Asking again would not help. No message holds a query string, where keys travel."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


class UnavailableError(FetchError):
    """The host may answer later."""

    retry_after = 0.0


class BadReplyError(ValueError):
    """Raised by a parser for a reply that has status 200 but is no answer. It is retried."""


@dataclass(frozen=True)
class Reply:
    url: str
    body: bytes = b""
    charset: str = ""
    # Where a redirect that was not followed leads.
    location: str = ""
    # The request headers that ask for this page only if it has changed since.
    conditions: Mapping[str, str] = field(default_factory=dict)
    is_unchanged: bool = False


class _Host:
    """What this process knows of one host: when it may be asked next, and whether it is down."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._free_at = 0.0
        self._resting_until = 0.0
        self._failure: UnavailableError | None = None

    def wait_turn(self, interval: float) -> None:
        with self._lock:
            now = time.monotonic()
            turn = max(now, self._free_at)
            self._free_at = turn + interval
        sleep(turn - now)

    def fail_if_resting(self) -> None:
        if self._failure and time.monotonic() < self._resting_until:
            raise UnavailableError(str(self._failure), self._failure.status)

    def note_failure(self, error: UnavailableError) -> None:
        # One record can break a healthy server, so an error reply alone takes two in a row.
        if self._failure or error.status in (None, 429) or error.retry_after:
            self._resting_until = time.monotonic() + max(REST_SECONDS, min(error.retry_after, 3600))
        self._failure = error

    def note_success(self) -> None:
        self._failure = None


_hosts: dict[str, _Host] = {}


@dataclass(frozen=True)
class Client:
    """A policy for requests.

    A service's `base_url` is the operator's own setting, so its host may be private. `rests` makes
    a host that just failed fail at once for a while, instead of costing retries for each link.
    """

    name: str = ""
    base_url: str = ""
    per_second: float = 4
    max_bytes: int = limits.MAX_PAGE_BYTES
    rests: bool = False
    # These may hold a key, so they go to the service alone, and not to where it redirects.
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    # An earlier reply's `conditions`.
    conditions: Mapping[str, str] = field(default_factory=dict)
    retries: bool = True
    # Seconds to wait for a connection, and then for each part of the reply, in place of the usual.
    timeout: float | None = None
    # These concern the page asked for, so they are not retried and do not rest the host.
    final_statuses: tuple[int, ...] = ()

    def get(
        self,
        url: str,
        parse: Callable[[Reply], T],
        params: Mapping[str, str] | None = None,
        *,
        stop_at: Callable[[str], object] = lambda url: False,
    ) -> T:
        """Fetch and parse, with retries. A redirect to a URL that `stop_at` accepts ends there."""
        check_way_out()
        waits = iter(RETRY_WAITS if self.retries else ())
        asked: list[_Host] = []
        while True:
            asked.clear()
            try:
                result = self._parsed(self._follow(url, params, stop_at, asked), parse)
            except UnavailableError as error:
                if not asked:
                    raise
                wait = next(waits, None)
                if wait is None or error.retry_after > LONGEST_RETRY_AFTER:
                    asked[0].note_failure(error)
                    raise
                sleep(max(wait, error.retry_after))
            else:
                asked[0].note_success()
                return result

    def post(self, url: str, body: bytes, headers: Mapping[str, str]) -> None:
        """Send once, following no redirect. An offline site still reaches its trusted hosts."""
        if settings.OFFLINE and not self._trusts(url):
            raise FetchError(
                f"Factcheck is set to work offline. If {self._name(url)} is your own server, add "
                f"{_origin(url)} to FACTCHECK_TRUSTED_PRIVATE_HOSTS."
            )
        with (
            self._session(url, even_offline=True) as session,
            session.post(
                url, body, headers=headers, timeout=self._timeout, stream=True
            ) as response,
        ):
            self._check_status(url, response)

    @property
    def _timeout(self) -> float | tuple[float, float]:
        return self.timeout or (CONNECT_SECONDS, SILENCE_SECONDS)

    def _parsed(self, reply: Reply, parse: Callable[[Reply], T]) -> T:
        try:
            return parse(reply)
        except BadReplyError as error:
            raise UnavailableError(f"{self._name(reply.url)} sent {error}.", 200) from None

    def _follow(
        self,
        url: str,
        params: Mapping[str, str] | None,
        stop_at: Callable[[str], object],
        asked: list[_Host],
    ) -> Reply:
        """Follow redirects, guarding each step. `asked` is left holding the last host asked."""
        cookies = requests.cookies.RequestsCookieJar()
        for _ in range(limits.MAX_REDIRECTS + 1):
            host = _hosts.setdefault(_origin(url), _Host())
            asked.clear()
            if self.rests:
                host.fail_if_resting()
            asked.append(host)
            host.wait_turn(1 / self.per_second)
            reply = self._request(url, params, cookies)
            if not reply.location or stop_at(reply.location):
                return reply
            url, params = reply.location, None
        raise FetchError(f"{self._name(url)} redirects more than {limits.MAX_REDIRECTS} times.")

    def _request(
        self,
        url: str,
        params: Mapping[str, str] | None,
        cookies: requests.cookies.RequestsCookieJar,
    ) -> Reply:
        with self._session(url) as session:
            session.cookies = cookies
            session.headers.update(self.headers if self._is_service(url) else {})
            session.headers.update(self.conditions)
            with session.get(url, params=params, timeout=self._timeout, stream=True) as response:
                return self._read(url, response)

    @contextmanager
    def _session(self, url: str, *, even_offline: bool = False) -> Iterator[requests.Session]:
        """A guarded session, whose failures become this module's errors."""
        name = self._name(url)
        try:
            with _Session(guarded=not self._trusts(url), even_offline=even_offline) as session:
                yield session
        except InvalidIPAddress:
            raise FetchError(
                f"{name} is a private address, which links may not reach. If it is your own "
                f"server, add {_origin(url)} to FACTCHECK_TRUSTED_PRIVATE_HOSTS."
            ) from None
        except (requests.Timeout, urllib3.exceptions.ReadTimeoutError):
            raise UnavailableError(f"{name} did not answer in time.") from None
        except requests.exceptions.SSLError:
            raise UnavailableError(f"No secure connection to {name} could be made.") from None
        except ValueError:
            raise FetchError(f"The address at {name} is not valid.") from None
        except (OSError, urllib3.exceptions.HTTPError):
            raise UnavailableError(f"{name} could not be reached.") from None

    def _check_status(self, url: str, response: requests.Response) -> None:
        name, status = self._name(url), response.status_code
        if status in _TRANSIENT_STATUSES and status not in self.final_statuses:
            trouble = "is limiting requests" if status == 429 else "has a fault"
            error = UnavailableError(f"{name} {trouble} (HTTP {status}).", status)
            with suppress(urllib3.exceptions.InvalidHeader, ValueError):
                error.retry_after = urllib3.Retry().get_retry_after(response.raw) or 0.0
            raise error
        if status >= 300:
            trouble = "has no such page" if status in (404, 410) else "refused the request"
            raise FetchError(f"{name} {trouble} (HTTP {status}).", status)

    def _read(self, url: str, response: requests.Response) -> Reply:
        name = self._name(url)
        if location := requests.sessions.SessionRedirectMixin().get_redirect_target(response):
            return Reply(url, location=urljoin(url, location))
        if response.status_code == 304 and self.conditions:
            return Reply(url, is_unchanged=True)
        self._check_status(url, response)

        body, deadline = bytearray(), time.monotonic() + DOWNLOAD_SECONDS
        # read1 returns what has come so far, so a server that drips bytes still meets the deadline.
        while chunk := response.raw.read1(2**16, decode_content=True):
            body += chunk
            if len(body) > self.max_bytes:
                megabytes = self.max_bytes // limits.MEGABYTE
                raise FetchError(f"{name} sent more than the limit of {megabytes} MB.")
            if time.monotonic() > deadline:
                raise UnavailableError(f"{name} did not answer in time.")
        header = Message()
        header["Content-Type"] = response.headers.get("Content-Type", "")
        conditions = {
            asked: value
            for given, asked in _CONDITIONS.items()
            if _CONDITION_VALUE.fullmatch(value := response.headers.get(given, ""))
        }
        return Reply(url, bytes(body), header.get_content_charset(""), conditions=conditions)

    def _is_service(self, url: str) -> bool:
        return bool(self.base_url) and _origin(url) == _origin(self.base_url)

    def _trusts(self, url: str) -> bool:
        trusted = {host.strip().lower() for host in settings.TRUSTED_PRIVATE_HOSTS}
        return self._is_service(url) or _origin(url) in trusted

    def _name(self, url: str) -> str:
        return self.name if self._is_service(url) else _origin(url).rpartition(":")[0]


def check_way_out(*, even_offline: bool = False) -> None:
    """Raises unless the work in hand may send a request."""
    if current_clearance() is Clearance.CONFIDENTIAL:
        raise FetchError("A confidential check fetches nothing, since that would give it away.")
    if current_clearance() is Clearance.UNDECLARED:
        raise RuntimeError(
            "This request does not say what it is about. Make it within "
            "corpus.confidential.asking_about(its articles, citations or papers)"
        )
    if settings.OFFLINE and not even_offline:
        raise FetchError(
            "Factcheck is set to work offline. Unset FACTCHECK_OFFLINE to fetch from the web."
        )


class _Session(requests.Session):
    def __init__(self, *, guarded: bool, even_offline: bool = False) -> None:
        # Here too, so that no new kind of request can go round it.
        check_way_out(even_offline=even_offline)
        super().__init__()
        contact = f" (mailto:{settings.CONTACT_EMAIL})" if settings.CONTACT_EMAIL else ""
        self.headers["User-Agent"] = f"Factcheck/0.1{contact}"
        if guarded:
            # These connect to the very address that they checked, so DNS cannot answer twice.
            self.mount("http://", IPFilterAdapter(is_https_proto=False))
            self.mount("https://", IPFilterAdapter(is_https_proto=True))

    def get_redirect_target(self, resp: requests.Response) -> None:
        """Leave redirects to the client: requests would read their bodies with no size cap."""


def _origin(url: str) -> str:
    """`host:port`, read by the parser that will make the connection."""
    with suppress(ValueError):
        parts = urllib3.util.parse_url(url)
        if parts.scheme in ("http", "https") and parts.host and urlsplit(url).hostname:
            return f"{parts.host}:{parts.port or (443 if parts.scheme == 'https' else 80)}"
    raise FetchError("That is not a web address. Give one that starts with http:// or https://.")
