import re

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_POST

from corpus import feeds
from corpus.access import ProjectRequest, project_view
from corpus.feeds import poll_feed, read_feed_entry
from corpus.models import FeedEntry, Role
from jobs.errors import UserError


@require_http_methods(["GET", "HEAD", "POST"])
@project_view(Role.ADMIN)
def feed_list(request: ProjectRequest) -> HttpResponse:
    url, error = request.POST.get("url", ""), ""
    if request.method == "POST":
        try:
            feeds.follow_feed(request.project, url)
        except UserError as refusal:
            error = str(refusal)
        else:
            return redirect("corpus:feeds", request.project.slug)
    listed = list(feeds.feeds_with_counts(request.project))
    failures = FeedEntry.objects.filter(feed__in=listed, state=FeedEntry.State.FAILED)
    job = feeds.unfinished_job(listed)
    context = {
        "feeds": listed,
        "failures": failures.exclude(error="").order_by("-pk")[:20],
        "most_attempts": feeds.MAX_ATTEMPTS,
        "job": job,
        "minutes": feeds.POLL_EVERY.seconds // 60,
        "url": url,
        "error": error,
    }
    return render(request, "corpus/feeds.html", context, status=400 if error else 200)


@require_POST
@project_view(Role.ADMIN)
def change_feed(request: ProjectRequest, feed_id: int) -> HttpResponse:
    feed = get_object_or_404(request.project.feeds, pk=feed_id)
    match request.POST.get("action"):
        case "poll":
            poll_feed.enqueue(feed_id=feed.pk)
        case "retry" if re.fullmatch(r"[0-9]{1,18}", entry := request.POST.get("entry", "")):
            feeds.try_again(feed.entries.filter(pk=int(entry)))
            read_feed_entry.enqueue(feed_id=feed.pk)
        case "pause" | "resume" as action:
            feeds.set_paused(feed, action == "pause")
        case "remove":
            feed.delete()
            messages.success(request, f"“{feed}” is no longer followed. Its articles stay.")
    return redirect("corpus:feeds", request.project.slug)
