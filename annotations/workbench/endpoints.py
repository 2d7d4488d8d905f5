"""What the workbench's pages and their JSON endpoints share."""

import json
from collections.abc import Callable
from functools import wraps
from typing import Any

from django.db.models import QuerySet
from django.http import Http404, HttpResponseBase, JsonResponse
from django.urls import reverse
from django.views.decorators.http import require_POST

from annotations.errors import AnnotationError
from annotations.models import Item
from annotations.queue.presenting import Json
from corpus.access import ProjectRequest, View, project_view
from corpus.models import Role

LARGEST_ID = 2**63 - 1
_WITH_SENTENCE = Item.objects.select_related("sentence")
_OUTLINES = _WITH_SENTENCE.only(
    "project", "kind", "citation", "sentence__article", "sentence__position", "sentence__text"
)


def endpoint(needs: Role) -> Callable[[Callable[..., Json]], View]:
    """A POST that takes a JSON object as `body`, and gives one or `{"error", "code"}`."""

    def decorate(function: Callable[..., Json]) -> View:
        @wraps(function)
        def view(request: ProjectRequest, **kwargs: Any) -> HttpResponseBase:
            # A tab may outlive its sign-in, and must not send its work under the next person's.
            if request.headers.get("X-User", str(request.user.pk)) != str(request.user.pk):
                return JsonResponse({"error": "Somebody else is signed in now."}, status=401)
            try:
                return JsonResponse(function(request, _body(request), **kwargs))
            except AnnotationError as error:
                return JsonResponse({"error": str(error), "code": error.code}, status=error.status)

        return project_view(needs)(require_POST(view))

    return decorate


def _body(request: ProjectRequest) -> Json:
    try:
        body = json.loads(request.body) if request.content_type == "application/json" else None
    except (ValueError, RecursionError):
        body = None
    if not isinstance(body, dict):
        raise AnnotationError("Send a JSON object, with the content type application/json.")
    return body


def whole_number(body: Json, name: str) -> int | None:
    value = body.get(name)
    if value is not None and (type(value) is not int or not 0 <= value <= LARGEST_ID):
        raise AnnotationError(f"“{name}” must be a whole number.")
    return value


def item_of(request: ProjectRequest, item_id: int) -> Item:
    return _among(_WITH_SENTENCE, request, item_id)


def item_to_lock(request: ProjectRequest, item_id: int) -> Item:
    """Enough of an item to check an answer to it. The rest is read under the lock."""
    return _among(_OUTLINES, request, item_id)


def _among(items: QuerySet[Item], request: ProjectRequest, item_id: int) -> Item:
    found = list(items.filter(pk=item_id)) if item_id <= LARGEST_ID else []
    if not found or found[0].project_id != request.project.pk:
        raise Http404
    found[0].project = request.project
    return found[0]


def page_settings(request: ProjectRequest) -> Json:
    project = request.project
    return {
        "user": request.user.pk,
        "base": reverse("workbench:annotate", args=[project.slug]),
        # Names this person's drafts in the browser. Ids alone recur when a database is replaced.
        "store": f"factcheck:{project.pk}-{project.created_at.timestamp():.0f}:{request.user.pk}",
    }
