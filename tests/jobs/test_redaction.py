import logging

import pytest

from corpus.models import Role
from corpus.team.invitations import invite
from factcheck_site.first_admin import setup_path
from factcheck_site.tokens import issue_token
from jobs.errors import UserError
from jobs.models import Job, Queue
from jobs.redaction import redact
from jobs.running import execute


@pytest.mark.parametrize(
    ("text", "redacted"),
    [
        ("GET /efetch?id=7&api_key=k1&db=pubmed", "GET /efetch?id=7&api_key=[hidden]&db=pubmed"),
        ("postgres://ada:p@ss@db.example/news", "postgres://ada:[hidden]@db.example/news"),
        ("redis://:pw@queue.example:6379/0", "redis://:[hidden]@queue.example:6379/0"),
        ("user=ada password=pw port=5432", "user=ada password=[hidden] port=5432"),
        (f"/sign-in/?next=%2Fjoin%2F{'a' * 43}%2F", "/sign-in/?next=%2Fjoin%2F[hidden]%2F"),
        ("https://news.example:8443/join/letters?by=ada@news.example", None),
    ],
)
def test_a_secret_is_known_by_its_shape(text, redacted):
    assert redact(text) == (redacted or text)


def test_a_password_that_is_a_common_word_does_not_spoil_messages(monkeypatch):
    monkeypatch.setenv("DATABASE_URL", "postgres://ada:factcheck@db.example/news")
    assert redact("Run factcheck serve.") == "Run factcheck serve."


@pytest.fixture
def secrets(monkeypatch, settings, project, owner):
    """Each secret, and a way in which an error could quote it."""
    monkeypatch.setenv("FACTCHECK_BRAVE_API_KEY", "brave/key+0123456")
    monkeypatch.setenv("DATABASE_URL", "postgres://ada:long%20database-word@db.example/news")
    monkeypatch.setenv("CELERY_BROKER_URL", "redis://:long-broker-word@queue.example/0")
    invitation = invite(project, owner, role=Role.ADMIN, days=1)
    bare = ["brave/key+0123456", "brave%2Fkey%2B0123456", "long database-word", "long-broker-word"]
    bare += [settings.SECRET_KEY, issue_token(owner, "Script")]
    links = {invitation: f"/join/{invitation}/", setup_path().split("/")[2]: setup_path()}
    return {secret: f"({secret})" for secret in bare} | links


@pytest.mark.parametrize("name", ["django.request", "celery.app.trace", "urllib3.util.retry"])
def test_no_log_holds_a_secret_in_its_message_or_its_traceback(secrets, caplog, name):
    caplog.set_level(logging.DEBUG, name)
    for quoted in secrets.values():
        error = RuntimeError("Refused")
        error.__cause__ = OSError(quoted)
        logging.getLogger(name).debug("Sent %(what)r", {"what": quoted}, exc_info=error)
    assert caplog.text.count("[hidden]") == 2 * len(secrets)
    assert [secret for secret in secrets if secret in caplog.text] == []


@pytest.mark.parametrize("kind", [UserError, RuntimeError])
def test_a_jobs_error_holds_no_secret(secrets, kind):
    def fail(attempt):
        raise kind(" ".join(secrets.values()))

    execute(Job.objects.create(kind="fail", queue=Queue.INTAKE).pk, fail)
    error = Job.objects.get(kind="fail").error
    assert error.count("[hidden]") == len(secrets)
    assert [secret for secret in secrets if secret in error] == []
