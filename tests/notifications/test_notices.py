import base64
import hashlib
import hmac
from dataclasses import replace

import pytest
from django.contrib.auth.models import User
from django.urls import reverse

from corpus.models import Article, NoticeChange, Paper
from corpus.projects import create_project
from corpus.signals import papers_changed
from notifications.models import Delivery, MailChoice
from tests.support import uncited
from tests.support.mail import SITE
from tests.support.notices import (
    CLAIM,
    REINSTATEMENT,
    RETRACTION,
    TEA,
    find_supported,
    publish_notices,
    warnings_on,
    write_story,
)


@pytest.fixture
def retract(services, work):
    def run(*later_notices):
        publish_notices(services, RETRACTION, *later_notices)
        work()

    return run


def test_a_retraction_reaches_mail_and_webhook_once_each(story, inbox, hook, retract, later):
    retract()
    retract()
    later()
    page = SITE + reverse("verification:article", args=[story.project.slug, story.pk])
    [mail], [event] = inbox, hook.events()
    assert mail.recipients == ["owner@desk.example"]
    assert mail["Subject"] == "Retraction: “Tea and sleep”"
    assert all(part in mail.get_content() for part in (CLAIM, page, "doi.org/10.5555/retraction"))
    assert (event["type"], event["data"]["paper"]["doi"]) == ("paper.notice", TEA.doi)
    assert event["data"]["notice"]["date"] == "2030-03-09"
    [listed] = event["data"]["articles"]
    assert (listed["page"], listed["claims"][0]["text"]) == (page, CLAIM)


def test_the_webhook_is_signed(story, hook, retract):
    retract()
    [request] = hook.requests
    signed = f"{request.headers['webhook-id']}.{request.headers['webhook-timestamp']}."
    key = base64.b64decode(hook.secret.removeprefix("whsec_"))
    digest = hmac.new(key, signed.encode() + request.body, hashlib.sha256).digest()
    assert request.headers["webhook-signature"] == f"v1,{base64.b64encode(digest).decode()}"


def test_a_reinstatement_is_news_too_but_a_correction_is_not(story, inbox, retract):
    retract()
    retract(REINSTATEMENT)
    retract(REINSTATEMENT, ("correction", 2032))
    assert [mail["Subject"].split(":")[0] for mail in inbox] == ["Retraction", "Reinstatement"]
    assert Paper.objects.get().notice == "corrected"


def test_a_story_that_only_has_the_paper_as_evidence_is_named(project, hook, retract):
    detection = uncited.detect(uncited.make_story(project))
    uncited.find_evidence(detection, scores=(5, 1), url=f"https://doi.org/{TEA.doi}")
    retract()
    [listed] = hook.events()[0]["data"]["articles"]
    assert [claim["text"] for claim in listed["claims"]] == [
        str(uncited.verdict_of(detection).claim)
    ]


def test_with_neither_channel_it_shows_on_the_pages(
    story, project, retract, client_of, reviewer, annotator, outsider
):
    pages = {
        reverse("home"): "New notices on papers",
        reverse("verification:articles", args=[project.slug]): "Paper retracted",
        reverse("notifications:notices", args=[project.slug]): story.title,
    }
    client = client_of(reviewer)
    assert not any(words in client.get(url).text for url, words in pages.items())
    retract()
    assert all(words in client.get(url).text for url, words in pages.items())
    assert not any(TEA.title in client_of(user).get("/").text for user in (annotator, outsider))
    assert not Delivery.objects.exists()


def test_mail_goes_to_reviewers_and_admins_who_want_it(
    story, inbox, retract, reviewer, annotator, outsider, owner
):
    for user in User.objects.all():
        user.email = f"{user}@desk.example"
        user.save()
    MailChoice.objects.create(user=owner, notices=False)
    retract()
    assert [mail.recipients for mail in inbox] == [["reviewer@desk.example"]]


def test_each_project_hears_only_of_its_own_stories(story, hook, work, retract, outsider):
    rival = create_project("Rival desk", outsider)
    theirs = write_story(rival, "Their scoop")
    work()
    retract()
    assert rival.alerts.get().articles.get() == theirs
    [event] = hook.events()
    assert [each["title"] for each in event["data"]["articles"]] == [story.title]


def test_a_notice_whose_signal_was_lost_still_flags_and_is_sent(
    story, inbox, retract, later, monkeypatch
):
    monkeypatch.setattr(papers_changed, "send", lambda *_, **__: None)
    retract()
    assert (warnings_on(story), inbox, NoticeChange.objects.count()) == ([], [], 1)
    later()
    assert (len(warnings_on(story)), len(inbox)) == (1, 1)


def test_a_confidential_story_is_flagged_but_in_no_message(
    story, project, inbox, hook, work, retract
):
    secret = write_story(project, "Embargoed scoop")
    work()
    Article.objects.filter(pk=find_supported(secret).pk).update(is_confidential=True)
    retract()
    assert warnings_on(secret)
    assert set(project.alerts.get().articles.all()) == {story, secret}
    [event] = hook.events()
    assert event["data"]["article_count"] == 1
    assert "Embargoed" not in f"{event} {inbox[0].get_content()}"


@pytest.mark.parametrize(
    "title",
    [
        "Tea\r\nBcc: other@desk.example\r\n\r\n.\r\nSleep",
        "=?utf-8?b?SGVsbG8=?= tea",
        "<b>Tea</b> & {{ home }} {% now 'Y' %} 茶\u2028%s",
    ],
)
def test_text_stays_text_in_mail(story, inbox, hook, services, work, title):
    Paper.objects.update(title=title)
    Article.objects.update(title=title * 40)
    publish_notices(services, RETRACTION, record=replace(TEA, title=title))
    work()
    [mail], line = inbox, " ".join(title.split())
    assert (mail.recipients, mail["Bcc"]) == (["owner@desk.example"], None)
    assert mail["Subject"].strip() == f"Retraction: “{line}”"
    assert mail.get_content_type() == "text/plain"
    assert f"“{line}”" in mail.get_content().splitlines()
    assert hook.events()[0]["data"]["paper"]["title"] == title
