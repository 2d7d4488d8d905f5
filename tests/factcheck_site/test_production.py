"""The settings of docs/security.md, on a real server."""

import socket
from urllib.parse import urlsplit

import pytest
import requests
from django.test import Client

from tests.support.stack import wait_for

HOST = "factcheck.example.org"
THROUGH_PROXY = {"Host": HOST, "X-Forwarded-Proto": "https"}
INVITATION = "Zq7" * 14


@pytest.fixture
def production(installation):
    installation.environment |= {"FACTCHECK_HOSTS": HOST, "FACTCHECK_HTTPS": "true"}
    return installation


def test_the_deployment_check_finds_nothing_with_nothing_silenced(production):
    assert "no issues (0 silenced)" in production.run("check", "--deploy").stdout


@pytest.mark.stack
def test_only_a_probe_is_answered_by_plain_http_and_the_log_holds_no_secret_path(production):
    def get(path, headers):
        url = production.url + path
        return requests.get(url, headers=headers, allow_redirects=False, timeout=60)

    production.environment["FACTCHECK_LOG_LEVEL"] = "DEBUG"
    production.serve("--workers")
    assert get("/healthz", {"Host": "web:8000"}).json()["status"] == "ok"
    assert get("/sign-in/", {"Host": HOST}).headers["Location"] == f"https://{HOST}/sign-in/"
    assert production.setup_link.startswith(f"https://{HOST}/setup/")
    page = get(urlsplit(production.setup_link).path, THROUGH_PROXY)
    assert "max-age=31536000" in page.headers["Strict-Transport-Security"]
    assert "Secure" in page.headers["Set-Cookie"]

    # Gunicorn quotes a request line that it cannot read.
    with socket.create_connection(("127.0.0.1", urlsplit(production.url).port)) as connection:
        connection.sendall(f"GET /join/{INVITATION}/\r\n\r\n".encode())
        wait_for(lambda: "/join/" in production.log, "gunicorn's complaint", 30)
    assert INVITATION not in production.log


def test_error_pages_have_the_policy_too(db, monkeypatch, caplog):
    monkeypatch.setattr("corpus.team.invitations.find_invitation", lambda token: 1 / 0)
    client = Client(raise_request_exception=False, enforce_csrf_checks=True)
    pages = [
        client.get("/", headers={"Host": "unknown.example"}),
        client.post("/sign-in/"),
        client.get("/nowhere/"),
        client.get(f"/join/{INVITATION}/"),
    ]
    assert [page.status_code for page in pages] == [400, 403, 404, 500]
    for page in pages:
        policy = page["Content-Security-Policy"]
        assert {"default-src 'none'", "script-src 'self'"} <= set(policy.split("; "))
        assert "unsafe" not in policy
        assert page["Cross-Origin-Resource-Policy"] == "same-origin"
    assert "Internal Server Error: /join/[hidden]/" in caplog.text
