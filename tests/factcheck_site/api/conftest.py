from uuid import uuid4

import pytest
from django.core.cache import cache
from rest_framework.test import APIClient

from factcheck_site.tokens import issue_token


class Api(APIClient):
    """Sends JSON, and takes a path with no leading slash as one inside the `project` fixture."""

    def __init__(self):
        super().__init__(enforce_csrf_checks=True)
        self.default_format = "json"

    def generic(self, method, path, *arguments, **options):
        inside = "" if path.startswith("/") else "/projects/health-desk/"
        return super().generic(method, f"/api/v1{inside}{path}", *arguments, **options)


@pytest.fixture
def api_of(sealed):
    cache.clear()

    def with_token(user):
        client = Api()
        client.credentials(HTTP_AUTHORIZATION=f"Bearer {issue_token(user, uuid4().hex)}")
        return client

    return with_token


@pytest.fixture
def api(api_of, project, owner):
    return api_of(owner)
