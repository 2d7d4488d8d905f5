"""The reviewer's lists, and the screen on which an item is decided."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme, urlencode
from django.views.decorators.http import require_POST, require_safe

from annotations.answers.comments import comments_on, remarks_on
from annotations.errors import AnnotationError
from annotations.items.dependents import reviewed_verdicts
from annotations.models import Item, Lease
from annotations.paging import page_of, tally
from annotations.quality.listing import around_link
from annotations.queue import qualification
from annotations.queue.presenting import Json, present_suggestion, question
from annotations.review import items as item_reviews
from annotations.workbench.comparison import Comparison
from annotations.workbench.endpoints import endpoint, item_of, page_settings, whole_number
from corpus.access import ProjectRequest, project_view
from corpus.files.problems import counted
from corpus.models import Project, Role
from jobs.errors import UserError

PAGE_SIZE = 50


@project_view(Role.REVIEWER)
@require_safe
def queue(request: ProjectRequest) -> HttpResponse:
    project = request.project
    lists = {
        "disputes": item_reviews.items_in_review(project),
        "comments": project.items.filter(has_comment=True, carried_to=None).order_by("pk"),
        "gold": project.items.filter(is_gold=True, carried_to=None).order_by("pk"),
    }
    shown = request.GET.get("show", "")
    shown = shown if shown in lists else "disputes"
    items = (
        lists[shown]
        .select_related("sentence", "citation", "claim")
        .prefetch_related("answers__user", "remarks__user")
    )
    page = page_of(items, PAGE_SIZE, request.GET.get("page"))
    context: Json = {
        "shown": shown,
        "counts": {name: tally(listed) for name, listed in lists.items()},
        "page": page,
        "rows": [(item, comments_on(item), *around_link(item)) for item in page],
        "round_items": qualification.round_items(project),
    }
    if shown == "gold":
        context |= _qualification_context(project)
    return render(request, "workbench/review_queue.html", context)


def _qualification_context(project: Project) -> Json:
    results = project.qualifications.select_related("user").order_by("-finished_at")
    missed = project.items.filter(pk__in={pk for each in results for pk in each.wrong_items})
    wrong = missed.select_related("sentence", "claim").order_by("pk")
    next_items = qualification.items_for_next_round(project)
    return {
        "results": [
            (
                each,
                qualification.has_passed(project, each),
                (each.size or 0) - len(each.wrong_items),
                [item for item in wrong if item.pk in each.wrong_items],
            )
            for each in results
        ],
        "round_size": qualification.ROUND_SIZE,
        "next_items": next_items,
        "seen": qualification.listing_of(next_items),
    }


@project_view(Role.REVIEWER)
@require_safe
def screen(request: ProjectRequest, item_id: int) -> HttpResponse:
    item = item_of(request, item_id)
    # Read first, so that an answer which comes in while the page is built makes it stale.
    seen = item_reviews.answers_version(item)
    comparison = Comparison(item)
    # A dispute is between people, and the model's view is not laid over it.
    suggestion = None if item.dispute else present_suggestion(item, item.suggestion)
    settings = page_settings(request) | {
        "task": question(item) | {"suggestion": suggestion, "is_disputed": bool(item.dispute)},
        "choices": comparison.choices(),
        "start": comparison.starting_point(),
        "seen": seen,
        "decide": _url(request, "workbench:decide", item),
    }
    context = {
        "item": item,
        "settings": settings,
        "columns": comparison.columns(),
        "history": comparison.history(),
        "skips": item.leases.filter(state=Lease.State.SKIPPED, comment="").select_related("user"),
        "remarks": remarks_on(item),
        "decided": reviewed_verdicts(item) if item.kind == Item.Kind.SPANS else [],
        "siblings": item_reviews.siblings_of(item).exclude(state=Item.State.RETIRED),
        "following": item_reviews.next_in_review(item),
        "return_to": return_to(request),
    }
    return render(request, "workbench/review.html", context)


@endpoint(Role.REVIEWER)
def decide(request: ProjectRequest, body: Json, item_id: int) -> Json:
    item = item_of(request, item_id)
    content, note, seen = body.get("content"), body.get("note", ""), whole_number(body, "seen")
    item_reviews.review(item, request.user, content, note, seen=seen)
    messages.success(request, f"Your decision on item {item.pk} is saved.")
    # Only someone who is working through the disputes is led on to the next.
    following = item_reviews.next_in_review(item) if item.dispute else item
    if following:
        onward = _url(request, "workbench:review", following)
    else:
        onward = reverse("workbench:review_queue", args=[request.project.slug])
    return {"go_to": return_to(request) or onward}


@project_view(Role.REVIEWER)
@require_POST
def gold(request: ProjectRequest, item_id: int) -> HttpResponse:
    item = item_of(request, item_id)
    had_round = request.project.round_items.exists()
    try:
        item_reviews.set_gold(item, request.POST.get("gold") == "yes", seen=_seen(request))
    except AnnotationError as error:
        messages.error(request, str(error))
    if had_round and not request.project.round_items.exists():
        messages.warning(request, "That closed the qualification round. Open another under Review.")
    return redirect(_url(request, "workbench:review", item))


@project_view(Role.REVIEWER)
@require_POST
def dismiss(request: ProjectRequest, item_id: int) -> HttpResponse:
    item = item_of(request, item_id)
    try:
        item_reviews.dismiss_comments(item, seen=_seen(request))
    except AnnotationError as error:
        messages.error(request, str(error))
    return redirect(return_to(request) or _url(request, "workbench:review", item))


def _seen(request: ProjectRequest) -> int | None:
    seen = request.POST.get("seen", "")
    return int(seen[:18]) if seen.isdecimal() else None


@project_view(Role.REVIEWER)
@require_POST
def open_round(request: ProjectRequest) -> HttpResponse:
    try:
        items = qualification.open_round(request.project, seen=request.POST.get("seen"))
    except UserError as error:
        messages.error(request, str(error))
    else:
        messages.success(request, f"A round of {counted(len(items), 'item')} is open.")
    return _to_gold_list(request)


@project_view(Role.REVIEWER)
@require_POST
def retake(request: ProjectRequest, result_id: int) -> HttpResponse:
    result = get_object_or_404(request.project.qualifications, pk=result_id)
    qualification.allow_retake(result)
    messages.success(request, f"{result.user} can take the round again.")
    return _to_gold_list(request)


def _to_gold_list(request: ProjectRequest) -> HttpResponse:
    return redirect(
        reverse("workbench:review_queue", args=[request.project.slug], query={"show": "gold"})
    )


def return_to(request: ProjectRequest) -> str:
    """The page of this site that sent the reviewer here, if any."""
    url = request.GET.get("next", "")
    return url if url.startswith("/") and url_has_allowed_host_and_scheme(url, None) else ""


def _url(request: ProjectRequest, route: str, item: Item) -> str:
    url, back = reverse(route, args=[request.project.slug, item.pk]), return_to(request)
    return f"{url}?{urlencode({'next': back})}" if back else url
