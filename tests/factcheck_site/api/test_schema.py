"""The schema, and schemathesis's search for a request that breaks the server or the schema."""

import os
from collections import Counter, defaultdict
from itertools import product

import pytest
import schemathesis
from django.contrib.auth.models import Permission
from django.core.signals import request_finished, request_started
from django.db import close_old_connections, transaction
from drf_spectacular.validation import validate_schema
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import (
    content_type_conformance,
    response_schema_conformance,
    status_code_conformance,
)

from annotations.answers.annotating import hold
from factcheck_site.wsgi import application
from tests.support.builders import answer
from tests.support.newsroom import objects_by_resource
from tests.support.routes import CONTENT, all_routes, api_body

EXAMPLES = int(os.environ.get("FACTCHECK_FUZZ_EXAMPLES", "6"))
SEED = int(os.environ.get("FACTCHECK_FUZZ_SEED", "1"))
CHECKS = [
    not_a_server_error,
    status_code_conformance,
    content_type_conformance,
    response_schema_conformance,
]


def test_the_schema_is_valid(client):
    """The test of `check --deploy` fails on any warning from making it."""
    validate_schema(client.get("/api/v1/schema/").json())


def test_the_schema_needs_no_sign_in_and_says_who_may_call_what(client):
    paths = client.get("/api/v1/schema/").json()["paths"]
    assert "reviewer role" in paths["/api/v1/projects/{slug}/checks/"]["post"]["description"]


def test_the_browsable_page_uses_only_our_own_files(client_of, owner):
    page = client_of(owner).get("/api/v1/").text
    assert "swagger-ui-bundle.js" in page
    assert not any(mark in page for mark in ("//cdn", "https://", "<style", "<script>"))


@pytest.fixture
def schema(room):
    """The app in this process, on the test's own connection, so that requests can be undone."""
    of_lists = Permission.objects.filter(codename__regex="researchdomain|crediblesource")
    room.admin.user_permissions.set(of_lists)
    hold(room.skipped, room.admin)
    answer(room.blind, room.admin, CONTENT)
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    yield schemathesis.openapi.from_wsgi("/api/v1/schema/", application)
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


def real_paths(operation, room):
    """The values of each path parameter that lead to our objects."""
    real = {"slug": [room.project.slug], "name": ["beyond_belief"]}
    if "{id}" in operation.path:
        resource = operation.path.split("/{id}")[0].rpartition("/")[2]
        answerable = {"tasks": [room.skipped, room.blind, room.half_rated]}
        real["id"] = [each.pk for each in (objects_by_resource(room) | answerable)[resource]]
    if "{about_id}" in operation.path:
        real |= {"id": [room.about.sentence.article_id], "about_id": [room.about.pk]}
    return {name: values for name, values in real.items() if f"{{{name}}}" in operation.path}


def fuzz(operation, mode, room):
    """The statuses of generated requests, each of which must pass every check."""
    statuses, sent = Counter(), set()
    route = next(each for each in all_routes() if each.schema_path == operation.path)
    sensible = api_body(route.name.removeprefix("api:"), operation.method.lower(), room)

    real = real_paths(operation, room)
    paths = [dict(zip(real, values, strict=True)) for values in product(*real.values())]

    def send(case):
        # Each request is undone, so the same one again would get the same reply.
        if (request := repr((case.path_parameters, case.query, case.body))) in sent:
            return
        sent.add(request)
        with transaction.atomic():
            response = case.call(headers={"Authorization": f"Bearer {room.token}"})
            transaction.set_rollback(True)
        statuses[response.status_code] += 1
        case.validate_response(response, checks=CHECKS)

    if not (operation.body or operation.query):
        for path in paths:
            send(operation.Case(path_parameters=path))
        return statuses

    @seed(SEED)
    @settings(
        max_examples=EXAMPLES,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(
        operation.as_strategy(generation_mode=mode, path_parameters=paths[0]),
        st.sampled_from(paths),
    )
    def run(case, path):
        case.path_parameters = path
        send(case)
        # Chance seldom finds a real project, URL or answer, and so would stop at the first rule.
        if isinstance(case.body, dict) and case.media_type == "application/json" and sensible:
            case.body |= sensible
            send(case)
        elif operation.method == "get" and "project" in sensible:
            case.query = {**(case.query or {}), "project": room.project.slug}
            send(case)

    run()
    return statuses


def test_schemathesis_finds_no_server_error_and_no_reply_that_breaks_the_schema(schema, room):
    statuses = defaultdict(Counter)
    for found in schema.get_all_operations():
        operation = found.ok()
        modes = [GenerationMode.POSITIVE]
        if operation.body or operation.query:
            modes.append(GenerationMode.NEGATIVE)
        for mode in modes:
            statuses[operation.label] += fuzz(operation, mode, room)
    assert [label for label, seen in statuses.items() if set(seen) <= {401, 403, 404}] == []
    succeeded = [label for label, seen in statuses.items() if min(seen) < 300]
    assert len(succeeded) > 0.9 * len(statuses)
