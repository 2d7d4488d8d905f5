from dataclasses import replace

import pytest
from django.urls import reverse

from corpus import http, limits, tasks
from corpus.feeds import MAX_ATTEMPTS, follow_feed, poll_feed, read_entry, try_again
from corpus.models import Article, Citation, Feed, FeedEntry
from tests.support.replay import Record, Response

STORY = '<p>Tea <a href="https://pubmed.gov/11">helps</a>.</p>'
MONDAY = "Mon, 06 Jan 2025 08:00:00 GMT"


def rss(*paths):
    items = "".join(f"<item><link>{path}</link></item>" for path in paths)
    return Response(f'<rss version="2.0"><channel><title>Daily</title>{items}</channel></rss>')


def atom(path, updated):
    entry = f'<entry><link href="{path}"/><updated>{updated}</updated></entry>'
    return Response(f'<feed xmlns="http://www.w3.org/2005/Atom">{entry}</feed>')


def with_tag(feed):
    """A site that answers “not changed” to those who have its tag."""
    tagged = replace(feed, headers={"ETag": '"7"', "Last-Modified": MONDAY})
    return lambda asked: Response(status=304) if "If-None-Match" in asked.headers else tagged


@pytest.fixture
def poll_again(run_jobs, services):
    def poll():
        Feed.objects.update(polled_at=None)
        tasks.poll_feeds.enqueue()
        run_jobs("intake")

    return poll


def test_new_stories_arrive_resolved_and_are_fetched_once(project, server, services, poll_again):
    services.hold(Record(pmid="11"))
    server.on("/tea", Response(STORY))
    server.on("/milk", Response("<p>Milk is white.</p>"))
    follow_feed(project, server.on("/feed", rss("/tea"), rss("/milk", "/tea?utm_source=x")))
    poll_again()
    assert Citation.objects.get().state == "resolved"
    poll_again()
    assert (Article.objects.count(), Feed.objects.get().title) == (2, "Daily")
    assert [request.path for request in server.requests].count("/tea") == 1


def test_an_updated_entry_becomes_a_new_version(project, server, poll_again):
    server.on("/tea", Response(STORY), Response(STORY.replace("helps", "harms")))
    follow_feed(project, server.on("/feed", atom("/tea", "2025-01-01"), atom("/tea", "2025-01-02")))
    poll_again()
    poll_again()
    assert Article.objects.get(replaced_by=None).version == 2


def test_a_failed_story_does_not_stop_the_rest_and_is_retried_if_its_site_was_down(
    project, server, poll_again
):
    server.on("/down", *[Response(status=503)] * 3, Response("<p>Back.</p>"))
    server.on("/gone", Response(status=410))
    server.on("/tea", Response(STORY))
    follow_feed(project, server.on("/feed", rss("/down", "/gone", "/tea", "file:///story")))
    poll_again()
    assert Article.objects.count() == 1
    poll_again()
    assert Article.objects.count() == 2
    assert "HTTP 410" in FeedEntry.objects.get(state="failed").error
    assert [request.path for request in server.requests].count("/gone") == 1


def test_a_feeds_links_cannot_reach_private_addresses(project, server, services, poll_again):
    follow_feed(project, server.on("/feed", rss(f"{services.doi.url}/story")))
    poll_again()
    assert "private address" in FeedEntry.objects.get().error
    assert services.doi.requests == []


def test_a_long_feed_is_taken_over_several_polls(project, server, poll_again, monkeypatch):
    monkeypatch.setattr(limits, "MAX_ARTICLES_PER_POLL", 2)
    follow_feed(project, server.on("/feed", with_tag(rss("/a", "/b", "/c"))))
    poll_again()
    assert FeedEntry.objects.count() == 2
    poll_again()
    assert FeedEntry.objects.count() == 3


def test_only_due_feeds_are_polled(project, server, run_jobs):
    follow_feed(project, server.on("/feed", rss()))
    Feed.objects.create(project=project, url=f"{server.url}/paused", is_paused=True)
    run_jobs("intake")
    tasks.poll_feeds.enqueue()
    run_jobs("intake")
    assert [request.path for request in server.requests] == ["/feed"]


def test_the_page_follows_a_feed_and_shows_its_error(project, owner, client_of, server, run_jobs):
    client, page = client_of(owner), reverse("corpus:feeds", args=[project.slug])
    assert "No feeds yet" in client.get(page).text
    url = server.on("/feed", Response("<html><p>A home page</p></html>"))
    assert "No worker is running" in client.post(page, {"url": url}, follow=True).text
    run_jobs("intake")
    text = client.get(page).text
    assert "Last poll" in text
    assert "not an RSS or Atom feed" in text
    assert "follows this feed already" in client.post(page, {"url": url}).text
    assert client.post(page, {"url": "feed\0"}).status_code == 400


def test_a_feed_can_be_paused_resumed_polled_and_removed(project, owner, client_of):
    feed = Feed.objects.create(project=project, url="https://news.example/rss")

    def do(action):
        url = reverse("corpus:change_feed", args=[project.slug, feed.pk])
        client_of(owner).post(url, {"action": action})
        return list(Feed.objects.values_list("is_paused", flat=True))

    assert [do("pause"), do("resume"), do("poll"), do("remove")] == [[True], [False], [False], []]
    assert poll_feed.latest(feed_id=feed.pk)


def test_feeds_are_for_the_projects_admins(project, reviewer, outsider, client_of):
    feed = Feed.objects.create(project=project, url="https://news.example/rss")
    for url in (
        reverse("corpus:feeds", args=[project.slug]),
        reverse("corpus:change_feed", args=[project.slug, feed.pk]),
    ):
        assert client_of(reviewer).post(url).status_code == 403
        assert client_of(outsider).post(url).status_code == 404


def test_an_rss_story_with_a_new_date_becomes_a_new_version(project, server, poll_again):
    def dated(date):
        return Response(rss("/tea").body.replace("</item>", f"<pubDate>{date}</pubDate></item>"))

    server.on("/tea", Response(STORY), Response(STORY.replace("helps", "harms")))
    follow_feed(project, server.on("/feed", dated(MONDAY), dated(MONDAY.replace("08:", "09:"))))
    for _ in range(3):
        poll_again()
    assert Article.objects.get(replaced_by=None).version == 2
    assert [request.path for request in server.requests].count("/tea") == 2


def test_an_unchanged_feed_is_not_sent_again_and_its_early_story_is_read(
    project, server, poll_again
):
    server.on("/tea", Response(status=404), Response(STORY))
    follow_feed(project, server.on("/feed", with_tag(rss("/tea"))))
    for _ in range(3):
        poll_again()
    last = server.requests[-1].headers
    assert (last["If-None-Match"], last["If-Modified-Since"]) == ('"7"', MONDAY)
    assert (Article.objects.count(), *Feed.objects.values_list("title", "error")) == (
        1,
        ("Daily", ""),
    )


def test_a_story_that_was_given_up_is_read_at_a_button(
    project, server, poll_again, owner, client_of, run_jobs
):
    server.on("/tea", *[Response(status=404)] * MAX_ATTEMPTS, Response(STORY))
    feed = follow_feed(project, server.on("/feed", rss("/tea")))
    for _ in range(MAX_ATTEMPTS + 1):
        poll_again()
    client, entry = client_of(owner), FeedEntry.objects.get(state="failed")
    assert "Try again" in client.get(reverse("corpus:feeds", args=[project.slug])).text
    for _ in range(2):
        url = reverse("corpus:change_feed", args=[project.slug, feed.pk])
        client.post(url, {"action": "retry", "entry": entry.pk})
        run_jobs("intake")
    assert Article.objects.count() == 1
    assert [request.path for request in server.requests].count("/tea") == MAX_ATTEMPTS + 1


def test_a_feed_that_hangs_is_asked_once_and_says_so(project, server, poll_again, monkeypatch):
    monkeypatch.setattr(http, "SILENCE_SECONDS", 0.2)
    follow_feed(project, server.on("/feed", Response(hangs=True)))
    poll_again()
    assert "did not answer in time" in Feed.objects.get().error
    assert len(server.requests) == 1


@pytest.mark.parametrize("url", ["not a url", "https://not a url", "ftp://news.example/rss"])
def test_admin_refuses_a_feed_that_is_no_web_address(project, admin_client, url):
    reply = admin_client.post(reverse("admin:corpus_feed_add"), {"project": project.pk, "url": url})
    assert "It starts with http:// or https://" in reply.text
    assert not Feed.objects.exists()


def test_the_button_asks_a_site_that_has_only_just_failed(project, server, poll_again, run_jobs):
    server.on("/tea", *[Response(status=429)] * 3, Response(STORY))
    feed = follow_feed(project, server.on("/feed", rss("/tea")))
    run_jobs("intake")
    try_again(feed.entries.all())
    read_entry(feed.entries.get(state="waiting"))
    assert Article.objects.count() == 1
