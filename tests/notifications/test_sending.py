import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse
from django.utils import timezone

from corpus.models import Article
from notifications import outbox, webhooks
from notifications.mailing import MAILS_AN_HOUR
from notifications.models import Delivery, Webhook
from notifications.payloads import article_data
from notifications.sending import RETRY_WAITS
from notifications.tasks import deliver
from tests.support.forms import OpenForm
from tests.support.replay import Response, redirect_to


@pytest.fixture
def post(project, work):
    """Send news of a notice on these stories, or on a new one."""

    def run(*articles):
        listed = articles or [project.articles.create(title="Tea", digest=timezone.now())]
        data = {
            "notice": {"kind": "retracted"},
            "paper": {"title": "Tea and sleep"},
            "article_count": len(listed),
            "articles": [article_data(each) for each in listed],
        }
        outbox.post(project, Delivery.Event.NOTICE, data)
        deliver.enqueue()
        work()

    return run


def test_a_failing_webhook_is_tried_again_and_the_mail_is_not(hook, inbox, post, later):
    hook.on("/hook", Response(status=503), Response(status=404), Response(status=204))
    post()
    assert Delivery.objects.get(user=None).due_at > timezone.now()
    for _ in range(3):
        later()
    assert (len(hook.requests), len(inbox)) == (3, 1)
    assert len({(each.headers["Webhook-Id"], each.body) for each in hook.requests}) == 1
    assert set(Delivery.objects.values_list("state", "error")) == {("sent", "")}


def test_one_that_is_given_up_says_why_and_can_be_sent_again(
    project, owner, hook, post, later, work, client_of
):
    hook.on("/hook", Response(status=500))
    post()
    with pytest.raises(CommandError):
        call_command("doctor", "--only", "mail")
    for _ in range(len(RETRY_WAITS) + 1):
        later()
    assert (len(hook.requests), Delivery.objects.get().state) == (len(RETRY_WAITS) + 1, "failed")
    client, page = client_of(owner), reverse("notifications:channels", args=[project.slug])
    assert "HTTP 500" in client.get(page).text
    hook.on("/hook", Response())
    OpenForm(client, page, f"/{Delivery.objects.get().pk}/").send()
    work()
    assert Delivery.objects.get().state == "sent"


def test_refused_mail_is_tried_again_and_holds_up_nobody_else(smtp, inbox, reviewer, post, later):
    reviewer.email = "reviewer@desk.example"
    reviewer.save()
    smtp.refused_addresses.add("owner@desk.example")
    post()
    assert [mail.recipients for mail in inbox] == [[reviewer.email]]
    smtp.refused_addresses.clear()
    later()
    assert inbox[1].recipients == ["owner@desk.example"]


def test_much_news_comes_as_one_mail(inbox, post, later):
    for _ in range(MAILS_AN_HOUR + 3):
        post()
    assert len(inbox) == MAILS_AN_HOUR
    Delivery.objects.filter(state="sent").delete()
    later()
    assert inbox[-1]["Subject"].startswith("3 notices")


def test_somebody_who_has_left_gets_no_waiting_mail(project, smtp, inbox, post, later):
    smtp.is_full = True
    post()
    smtp.is_full = False
    project.memberships.all().delete()
    later()
    assert (inbox, Delivery.objects.count()) == ([], 0)


def test_a_story_marked_confidential_meanwhile_is_left_out(project, hook, post, later):
    secret, public = (project.articles.create(title=name, digest=name) for name in "AB")
    hook.on("/hook", Response(status=400))
    post(secret)
    post(secret, public)
    Article.objects.filter(pk=secret.pk).update(is_confidential=True)
    hook.requests.clear()
    later()
    [event] = hook.events()
    assert (event["data"]["articles"], event["data"]["article_count"]) == (
        [article_data(public)],
        1,
    )


@pytest.mark.parametrize(("is_offline", "why"), [(False, "private address"), (True, "offline")])
def test_a_private_host_is_reached_only_if_trusted(hook, settings, post, later, is_offline, why):
    settings.OFFLINE, settings.TRUSTED_PRIVATE_HOSTS = is_offline, []
    post()
    assert why in Delivery.objects.get().error
    assert hook.requests == []
    settings.TRUSTED_PRIVATE_HOSTS = [hook.host]
    later()
    assert Delivery.objects.get().state == "sent"


def test_a_redirect_is_not_followed(hook, post):
    hook.on("/hook", redirect_to(hook.on("/elsewhere", Response())))
    post()
    assert [each.path for each in hook.requests] == ["/hook"]
    assert "HTTP 302" in Delivery.objects.get().error


def test_an_admin_sets_up_tests_and_removes_the_webhook(project, owner, server, work, client_of):
    client, page = client_of(owner), reverse("notifications:channels", args=[project.slug])
    assert "starts with https://" in OpenForm(client, page, "url").send(url="cms.example").text
    saved = OpenForm(client, page, "url").send(url=server.on("/hook", Response()))
    secret = webhooks.webhook_of(project).secret
    assert secret in saved.text
    assert secret not in client.get(page).text

    OpenForm(client, page, "/test/").send()
    work()
    assert b'"webhook.test"' in server.requests[0].body
    OpenForm(client, page, "url").send(new_secret="")
    assert webhooks.webhook_of(project).secret != secret
    OpenForm(client, page, "url").send(remove="")
    assert not Webhook.objects.exists()


def test_changing_ones_address_takes_the_password(owner, client_of):
    owner.set_password("a long enough phrase")
    owner.save()
    form = OpenForm(client_of(owner), reverse("notifications:mail"), "email")
    assert "not your password" in form.send(email="new@desk.example", password="guess").text
    form.send(email="new@desk.example", password="a long enough phrase")
    owner.refresh_from_db()
    assert owner.email == "new@desk.example"
