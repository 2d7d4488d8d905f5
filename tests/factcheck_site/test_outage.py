import pytest
from django.db import OperationalError, connection


def refuse(*_):
    raise OperationalError("connection refused")


@pytest.fixture
def visitor(project, owner, client_of):
    client = client_of(owner)
    client.raise_request_exception = False
    with connection.execute_wrapper(refuse):
        yield client


def test_a_page_says_that_the_database_is_down(visitor):
    page = visitor.get("/")
    assert page.status_code == 503
    assert "<h1>The database does not answer</h1>" in page.text


def test_the_api_says_so_too_and_when_to_try_again(visitor):
    reply = visitor.get("/api/v1/projects/")
    assert (reply.status_code, reply.json()["code"]) == (503, "database_down")
    assert int(reply["Retry-After"]) > 0
