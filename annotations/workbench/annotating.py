"""The annotator's page. It is one shell, and its items come and go as JSON."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from annotations.answers import annotating
from annotations.errors import AnnotationError
from annotations.models import Answer
from annotations.queue import ordering
from annotations.queue.leases import ITEMS_IN_HAND
from annotations.queue.presenting import Json, present, present_queue
from annotations.workbench.endpoints import (
    endpoint,
    item_of,
    item_to_lock,
    page_settings,
    whole_number,
)
from corpus.access import ProjectRequest, project_view
from corpus.models import Role


@project_view(Role.ANNOTATOR)
@require_safe
def workbench(request: ProjectRequest, item_id: int | None = None) -> HttpResponse:
    settings = page_settings(request) | {
        "item": None if item_id is None else item_of(request, item_id).pk,
        "answered": _answered(request),
    }
    return render(request, "workbench/annotate.html", {"settings": settings})


def _answered(request: ProjectRequest) -> int:
    mine = Answer.objects.filter(user=request.user, item__project=request.project)
    return mine.filter(kind=Answer.Kind.ANNOTATION, item__carried_to=None).count()


@endpoint(Role.ANNOTATOR)
def next_tasks(request: ProjectRequest, body: Json) -> Json:
    return _top_up(request, *_checked_wish(body))


def _checked_wish(wish: object) -> tuple[str | None, list[Any]]:
    """The `kind` of task that is wanted, and `have`: the items that the page has loaded already."""
    if isinstance(wish, dict):
        kind, have = wish.get("kind"), wish.get("have", [])
        if kind in (None, *ordering.ALL_KINDS) and isinstance(have, list):
            return kind, have
    raise AnnotationError("“kind” is “spans”, “rating” or null, and “have” is a list of ids.")


def _top_up(request: ProjectRequest, kind: str | None, have: list[Any]) -> Json:
    return present_queue(request.project, request.user, kind, ITEMS_IN_HAND, have)


@endpoint(Role.ANNOTATOR)
def previous_task(request: ProjectRequest, body: Json) -> Json:
    item = annotating.previous_item(request.project, request.user, whole_number(body, "before"))
    return {"task": item and present(item, request.user)}


@endpoint(Role.ANNOTATOR)
def open_task(request: ProjectRequest, body: Json, item_id: int) -> Json:
    return {"task": present(item_of(request, item_id), request.user)}


@endpoint(Role.ANNOTATOR)
def draft(request: ProjectRequest, body: Json, item_id: int) -> Json:
    item = item_to_lock(request, item_id)
    annotating.save_draft(item, request.user, body.get("content"), body.get("comment", ""))
    return {}


@endpoint(Role.ANNOTATOR)
def answer(request: ProjectRequest, body: Json, item_id: int) -> Json:
    """A first answer, or with `revision` a change to it. `next` asks for tasks in the same trip."""
    item, user = item_to_lock(request, item_id), request.user
    wish = _checked_wish(body["next"]) if "next" in body else None
    content, comment = body.get("content"), body.get("comment", "")
    if revision := whole_number(body, "revision"):
        stored = annotating.change(item, user, content, comment, revision=revision)
    else:
        stored = annotating.submit(item, user, content, comment, body.get("seconds"))
    # A page that sends an earlier page's answer cannot tell whether its tally includes that one.
    tally = {"answered": _answered(request)} if body.get("recount") else {}
    return (
        {"revision": stored.revision} | tally | ({"next": _top_up(request, *wish)} if wish else {})
    )


@endpoint(Role.ANNOTATOR)
def skip(request: ProjectRequest, body: Json, item_id: int) -> Json:
    annotating.skip(item_to_lock(request, item_id), request.user, body.get("comment", ""))
    return {}


@endpoint(Role.ANNOTATOR)
def unskip(request: ProjectRequest, body: Json) -> Json:
    return {"restored": ordering.restore_skipped(request.project, request.user)}
