"""Following RSS and Atom feeds, so that new articles arrive by themselves."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from io import BytesIO

import feedparser
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Count, Q, QuerySet
from django.utils import timezone

from corpus import limits
from corpus.articles import store_article
from corpus.bulk import batches
from corpus.confidential import asking_about
from corpus.http import Client, FetchError, Reply, UnavailableError
from corpus.links import url_key
from corpus.links.urls import web_url
from corpus.models import Feed, FeedEntry, Project
from corpus.reading import read_url
from corpus.text import one_line
from jobs.errors import UserError
from jobs.kinds import job
from jobs.models import Job, Queue
from jobs.running import Attempt

POLL_EVERY = timedelta(minutes=30)
MAX_ATTEMPTS = 5


@dataclass(frozen=True)
class Listing:
    title: str
    # The date of each story's last change as the feed gives it, by the story's URL.
    stories: dict[str, str]


@transaction.atomic
def follow_feed(project: Project, url: str) -> Feed:
    wanted = Feed(url=url)
    try:
        wanted.clean()
    except ValidationError as error:
        raise UserError(error.messages[0]) from None
    if project.feeds.count() >= limits.MAX_FEEDS:
        raise UserError(f"A project can follow {limits.MAX_FEEDS} feeds. Remove one first.")
    feed, is_new = project.feeds.get_or_create(url=wanted.url)
    if not is_new:
        raise UserError("The project follows this feed already.")
    poll_feed.enqueue(feed_id=feed.pk)
    return feed


def feeds_with_counts(project: Project) -> QuerySet[Feed]:
    return project.feeds.order_by("pk").annotate(
        stored=Count("entries", filter=Q(entries__state=FeedEntry.State.STORED)),
        waiting=Count("entries", filter=Q(entries__state=FeedEntry.State.WAITING)),
    )


def set_paused(feed: Feed, is_paused: bool) -> None:
    Feed.objects.filter(pk=feed.pk).update(is_paused=is_paused)
    feed.is_paused = is_paused


def due_feeds() -> QuerySet[Feed]:
    is_time = Q(polled_at=None) | Q(polled_at__lte=timezone.now() - POLL_EVERY)
    return Feed.objects.filter(is_time, is_paused=False)


def unfinished_job(feeds: Sequence[Feed]) -> Job | None:
    """A job at work on one of these feeds, for showing progress."""
    unfinished = Job.objects.filter(state__in=Job.UNFINISHED, kind__startswith="corpus.")
    return unfinished.filter(arguments__feed_id__in=[feed.pk for feed in feeds]).first()


def poll(feed: Feed) -> None:
    """Note which stories are new or changed. A failure is recorded on the feed."""
    row = Feed.objects.filter(pk=feed.pk)
    # The next poll is the retry. Meanwhile a feed that hangs must not hold up people's checks.
    client = Client(conditions=feed.conditions or {}, retries=False)
    try:
        with asking_about():
            reply = client.get(feed.url, lambda reply: reply)
        listing = Listing(feed.title, {}) if reply.is_unchanged else parse_feed(reply)
    except UserError as error:
        remedy = " If this lasts, check the address." if isinstance(error, FetchError) else ""
        row.update(polled_at=timezone.now(), error=f"{error}{remedy}")
        return
    with transaction.atomic():
        if row.update(polled_at=timezone.now(), error="", title=listing.title):
            is_whole = _note_stories(feed, listing.stories)
            if not reply.is_unchanged:
                row.update(conditions=reply.conditions if is_whole else None)


def parse_feed(reply: Reply) -> Listing:
    try:
        # A file object, because feedparser would take bytes for a path to open.
        parsed = feedparser.parse(BytesIO(reply.body), sanitize_html=False)
    except (ValueError, LookupError, OverflowError, RecursionError):
        parsed = {}
    if not parsed.get("version"):
        raise UserError(
            "This address is not an RSS or Atom feed. Look for the site's RSS link, and use that."
        )
    stories = {}
    for entry in parsed.entries:
        link = entry.get("feedburner_origlink") or entry.get("link") or ""
        if url := web_url(link, reply.url):
            # RSS has only `pubDate`, which feedparser calls `published`.
            stories[url] = one_line(dict(entry).get("updated") or entry.get("published") or "")
    return Listing(one_line(parsed.feed.get("title") or ""), stories)


def _note_stories(feed: Feed, stories: dict[str, str]) -> bool:
    """False if some had to be left for the next poll."""
    listed = {url_key(url): (url, revision) for url, revision in stories.items()}
    seen = {
        row
        for keys in batches(listed)
        for row in feed.entries.filter(key__in=keys).values_list("key", "revision")
    }
    changed = [key for key, (_, revision) in listed.items() if (key, revision) not in seen]
    for key in changed[: limits.MAX_ARTICLES_PER_POLL]:
        url, revision = listed[key]
        fresh = {"url": url, "revision": revision, "state": FeedEntry.State.WAITING, "attempts": 0}
        feed.entries.update_or_create(key=key, defaults=fresh | {"error": ""})
    feed.entries.filter(state=FeedEntry.State.FAILED, attempts__lt=MAX_ATTEMPTS).update(
        state=FeedEntry.State.WAITING
    )
    return len(changed) <= limits.MAX_ARTICLES_PER_POLL


def try_again(entries: QuerySet[FeedEntry]) -> None:
    """Give stories that could not be read their attempts back."""
    failed = entries.filter(state=FeedEntry.State.FAILED).exclude(error="")
    failed.update(state=FeedEntry.State.WAITING, attempts=0)


def waiting_entries(feed_id: int) -> QuerySet[FeedEntry]:
    entries = FeedEntry.objects.filter(feed=feed_id, feed__is_paused=False)
    return entries.filter(state=FeedEntry.State.WAITING).order_by("pk")


def read_entry(entry: FeedEntry) -> None:
    """Store an entry's page. One that is down, or not there yet, is tried at the next polls."""
    row = FeedEntry.objects.filter(pk=entry.pk)
    # Only `try_again` leaves an error with no attempt. Then a host that just failed is asked too.
    is_asked_for = bool(entry.error) and not entry.attempts
    # Marked first, so that a page which brings the worker down cannot block the feed for good.
    row.update(state=FeedEntry.State.FAILED, attempts=entry.attempts + 1, error="")
    try:
        with asking_about():
            draft = read_url(entry.url, rests=not is_asked_for)
        store_article(entry.feed.project, draft)
    except UserError as error:
        # A feed often lists a story a little before its page is published.
        is_early = isinstance(error, FetchError) and error.status == 404
        may_pass = is_early or isinstance(error, UnavailableError)
        row.update(error=str(error), attempts=entry.attempts + 1 if may_pass else MAX_ATTEMPTS)
    else:
        row.update(state=FeedEntry.State.STORED, error="")


@job(Queue.INTAKE, name="corpus.tasks.poll_feed")
def poll_feed(attempt: Attempt, *, feed_id: int) -> None:
    if feed := Feed.objects.filter(pk=feed_id).first():
        poll(feed)
        read_feed_entry.enqueue(feed_id=feed_id)


@job(Queue.INTAKE, name="corpus.tasks.read_feed_entry")
def read_feed_entry(attempt: Attempt, *, feed_id: int) -> None:
    if entry := waiting_entries(feed_id).first():
        read_entry(entry)
        read_feed_entry.enqueue(feed_id=feed_id)
