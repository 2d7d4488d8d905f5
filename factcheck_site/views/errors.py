import sys

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.log import log_response
from django.views import defaults

from jobs.errors import PASSING_DATABASE_ERRORS

RETRY_AFTER_SECONDS = 5


def server_error(request: HttpRequest) -> HttpResponse:
    """Django calls this while it handles the exception, even one from a middleware."""
    if not isinstance(error := sys.exception(), PASSING_DATABASE_ERRORS):
        return defaults.server_error(request)
    response = _database_down(request)
    # In place of Django's traceback, which every request would repeat while the outage lasts.
    log_response("The database does not answer: %s", str(error), response=response, request=request)
    return response


def _database_down(request: HttpRequest) -> HttpResponse:
    headers = {"Retry-After": str(RETRY_AFTER_SECONDS)}
    if request.path_info.startswith("/api/") or request.content_type == "application/json":
        body = {"error": "The database does not answer.", "code": "database_down"}
        return JsonResponse(body, status=503, headers=headers)
    # Without the request, whose user and project would be read from the database.
    return HttpResponse(render_to_string("503.html"), status=503, headers=headers)
