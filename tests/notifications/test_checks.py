import pytest

from corpus.articles import store_article
from corpus.drafts import ArticleDraft, SentenceDraft
from corpus.models import Article, CheckRequest
from jobs.models import Queue
from tests.support.notices import find_supported, write_story


@pytest.fixture
def finish(work, run_jobs):
    def run(article):
        find_supported(article)
        run_jobs(Queue.CHECKS)
        work()

    return run


def test_whoever_asked_hears_once_when_a_check_has_finished(
    project, owner, reviewer, inbox, hook, work, finish, later
):
    reviewer.email = "reviewer@desk.example"
    reviewer.save()
    article = write_story(project, "Tea & <sleep>", by=owner)
    work()
    assert (inbox, hook.requests) == ([], [])
    finish(article)
    [mail], [event] = inbox, hook.events()
    assert (mail.recipients, mail["Subject"]) == ([owner.email], "Ready: “Tea & <sleep>”")
    assert "“Tea & <sleep>”" in mail.get_content()
    assert (event["type"], event["data"]["sign_off"]["ready"]) == ("check.finished", True)
    later()
    assert (len(inbox), len(hook.requests)) == (1, 1)


def test_a_check_that_needs_no_work_finishes_too(project, owner, inbox, work):
    store_article(project, ArticleDraft((SentenceDraft("We walked home."),)), added_by=owner)
    work()
    assert "No claim was found" in inbox[0].get_content()


def test_nothing_is_sent_of_a_confidential_check(project, owner, inbox, hook, work, finish):
    article = write_story(project, by=owner)
    work()
    Article.objects.update(is_confidential=True)
    finish(article)
    assert (inbox, hook.requests, CheckRequest.objects.count()) == ([], [], 0)


def test_with_neither_channel_nothing_piles_up(project, owner, later):
    write_story(project, by=owner)
    later()
    assert not CheckRequest.objects.exists()
