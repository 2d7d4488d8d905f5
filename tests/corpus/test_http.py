import gzip
import logging

import pytest

from corpus import http
from corpus.http import Client, FetchError, UnavailableError
from tests.support.replay import ReplayServer, Response, redirect_to

UNPACED = {"per_second": float("inf")}


def fetch(url, params=None, **policy):
    return Client(**UNPACED | policy).get(url, lambda reply: reply.body, params)


@pytest.fixture
def private(server):
    """A second loopback server of our own, which is not trusted."""
    other = ReplayServer()
    other.on("/", Response("secret"))
    yield other
    other.stop()


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_a_private_address_is_not_reached(private, host):
    with pytest.raises(FetchError, match=r"private address.*FACTCHECK_TRUSTED_PRIVATE_HOSTS"):
        fetch(f"http://{host}:{private.server_port}/")
    assert private.requests == []


def test_a_redirect_does_not_reach_a_private_address_even_from_a_service(server, private):
    url = server.on("/away", redirect_to(private.url))
    for policy in ({}, {"base_url": server.url}):
        with pytest.raises(FetchError, match="private address"):
            fetch(url, **policy)
    assert private.requests == []


def test_a_services_own_address_may_be_private(private):
    assert fetch(private.url, base_url=private.url) == b"secret"


def test_offline_nothing_is_sent(server, settings):
    settings.OFFLINE = True
    with pytest.raises(FetchError, match="FACTCHECK_OFFLINE"):
        fetch(server.url)
    assert server.requests == []


@pytest.mark.parametrize("url", ["file:///story.html", "story", "http://", "http://[", ""])
def test_only_web_addresses_are_fetched(server, url):
    with pytest.raises(FetchError, match="not a web address"):
        fetch(url)


def test_redirects_carry_cookies_and_have_an_end(server):
    server.on("/story", lambda request: Response(request.headers["Cookie"]))
    gate = Response(status=303, headers={"Location": "/story", "Set-Cookie": "seen=1"})
    assert fetch(server.on("/gate", gate)) == b"seen=1"
    with pytest.raises(FetchError, match="redirects more than"):
        fetch(server.on("/loop", redirect_to("/loop")))


def test_a_redirect_to_an_address_in_raw_utf8_keeps_its_letters(server):
    url = server.on("/moved", redirect_to("/café".encode().decode("latin-1")))
    reply = Client(**UNPACED).get(url, lambda reply: reply, stop_at=lambda to: True)
    assert reply.location == f"{server.url}/café"


def test_the_size_cap_counts_unpacked_bytes(server):
    packed = Response(gzip.compress(bytes(2**21)), headers={"Content-Encoding": "gzip"})
    assert len(fetch(server.on("/big", packed))) == 2**21
    with pytest.raises(FetchError, match="limit of 1 MB"):
        fetch(f"{server.url}/big", max_bytes=2**20)


def test_transient_faults_are_retried_as_late_as_the_server_asks(server):
    limited = Response(status=429, headers={"Retry-After": "7"})
    assert fetch(server.on("/", limited, Response(status=503), Response("ok"))) == b"ok"
    assert [wait for wait in server.waits if wait] == [7, http.RETRY_WAITS[1]]


@pytest.mark.parametrize("when", ["600", "Fri, 01 Jan 2100 00:00:00 GMT"])
def test_a_long_retry_after_is_not_waited_for(server, when):
    with pytest.raises(UnavailableError, match="limiting requests"):
        fetch(server.on("/", Response(status=429, headers={"Retry-After": when})))
    assert len(server.requests) == 1


def test_a_retry_after_that_is_no_time_gets_the_usual_wait(server):
    limited = Response(status=429, headers={"Retry-After": "soon"})
    assert fetch(server.on("/", limited, Response("ok"))) == b"ok"
    assert [wait for wait in server.waits if wait] == [http.RETRY_WAITS[0]]


def test_a_refusal_is_not_retried(server):
    with pytest.raises(FetchError, match="HTTP 403") as caught:
        fetch(server.on("/", Response(status=403)))
    assert (type(caught.value), len(server.requests)) == (FetchError, 1)


def test_a_reply_that_is_cut_short_is_fetched_again(server):
    cut = Response("ha", headers={"Content-Length": 100})
    assert fetch(server.on("/", cut, Response("whole"))) == b"whole"


def test_silence_and_endless_downloads_time_out(server, monkeypatch):
    monkeypatch.setattr(http, "DOWNLOAD_SECONDS", -1)
    with pytest.raises(UnavailableError, match="in time"):
        fetch(server.on("/endless", Response("drip")))
    monkeypatch.setattr(http, "SILENCE_SECONDS", 0.05)
    with pytest.raises(UnavailableError, match="in time"):
        fetch(server.on("/silent", Response(hangs=True)))


def test_requests_to_one_host_are_spaced(server):
    url = server.on("/", Response("ok"))
    for _ in range(3):
        fetch(url, per_second=1 / 1000)
    assert [round(wait / 1000) for wait in server.waits] == [0, 1, 2]


def test_a_host_that_is_down_rests_and_then_is_asked_again(server, monkeypatch):
    url = server.on("/", *[Response(status=429)] * 3, Response("back"))
    for _ in range(5):
        with pytest.raises(UnavailableError):
            fetch(url, rests=True)
    assert len(server.requests) == 3

    monkeypatch.setattr(http._hosts[server.host], "_resting_until", 0)
    assert fetch(url, rests=True) == b"back"


def test_one_broken_record_does_not_rest_a_host(server):
    with pytest.raises(UnavailableError):
        fetch(server.on("/broken", Response(status=500)), rests=True)
    assert fetch(server.on("/fine", Response("ok")), rests=True) == b"ok"


def test_keys_appear_in_no_log_and_no_message(server, caplog):
    caplog.set_level(logging.DEBUG)
    with pytest.raises(FetchError) as caught:
        fetch(server.on("/", Response("api-key s3cret", 429)), {"api_key": "s3cret"})
    assert server.requests[0].query == {"api_key": "s3cret"}
    assert "api_key=" in caplog.text
    assert "s3cret" not in caplog.text + str(caught.value)
