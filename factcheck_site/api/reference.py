"""The schema, the page for browsing it, and the answer to a path that is not in it."""

from functools import cache
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, JsonResponse
from django.views.decorators.csrf import csrf_exempt
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.views import SpectacularSwaggerSplitView
from rest_framework.authentication import SessionAuthentication
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView


@cache
def openapi_schema() -> Any:
    return SchemaGenerator().get_schema(public=True)  # type: ignore[no-untyped-call]


class Schema(APIView):
    authentication_classes = ()
    permission_classes = ()
    schema = None

    def get(self, request: Request) -> Response:
        return Response(openapi_schema())


class Browser(SpectacularSwaggerSplitView):
    authentication_classes = [SessionAuthentication]
    throttle_classes = ()
    template_name = "site/api.html"
    url_name = "api:schema"


@csrf_exempt
@login_not_required
def unknown_path(request: HttpRequest) -> JsonResponse:
    error = "The API has no such path. Each ends with a slash, and /api/v1/schema/ lists them."
    return JsonResponse({"error": error, "code": "not_found"}, status=404)
