import re
from concurrent.futures import ThreadPoolExecutor

from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test import Client
from django.urls import reverse

from corpus.feeds import follow_feed
from corpus.models import Role
from corpus.team.invitations import invite
from factcheck_site import repeats
from factcheck_site.models import Receipt
from tests.support.forms import OpenForm

ACCOUNT = {
    "username": "newcomer",
    "password1": "a long pass phrase",
    "password2": "a long pass phrase",
}


def test_two_sign_ups_at_once_make_one_account_and_sign_both_in(transactional_db, project, owner):
    url = reverse("team:join", args=[invite(project, owner, role=Role.ANNOTATOR, days=1)])
    form = OpenForm(Client(), url, "username")

    def click(_):
        client = Client(enforce_csrf_checks=True)
        client.cookies["csrftoken"] = form.client.cookies["csrftoken"].value
        reply = client.post(url, form.fields | ACCOUNT, follow=True)
        connection.close()
        return reply.request["PATH_INFO"], reply.wsgi_request.user.username

    with ThreadPoolExecutor(2) as pool:
        landed = set(pool.map(click, range(2)))
    assert landed == {(reverse("workbench:annotate", args=[project.slug]), "newcomer")}
    assert User.objects.filter(username="newcomer").count() == 1


def test_a_secret_is_shown_to_both_clicks_and_is_not_stored(owner, client_of):
    form = OpenForm(client_of(owner), reverse("account"), "/tokens/")
    pages = [form.client.post(form.url, form.fields | {"name": "cron"}).text for _ in range(2)]
    [secret] = {re.search(r"fct_[\w-]+", page)[0] for page in pages}
    assert secret.encode() not in bytes(Receipt.objects.get().reply)
    assert form.client.get(form.url).url == reverse("account")


def test_going_back_to_press_a_button_again_after_another_does_it_again(project, owner, client_of):
    feed = follow_feed(project, "https://news.example/feed")
    form = OpenForm(client_of(owner), reverse("corpus:feeds", args=[project.slug]), "action")
    for action in ("pause", "resume", "pause"):
        form.send(action=action)
    feed.refresh_from_db()
    assert feed.is_paused


def test_another_file_from_the_same_page_is_another_upload(project, owner, client_of):
    form = OpenForm(client_of(owner), reverse("evidence:library", args=[project.slug]), "file")
    for text in (b"Pike eat perch.", b"Pike eat perch.", b"Pike eat roach."):
        form.send(file=SimpleUploadedFile("notes.txt", text))
    stored = project.library_uploads.order_by("pk")
    assert [bytes(each.content) for each in stored] == [b"Pike eat perch.", b"Pike eat roach."]


def test_a_key_belongs_to_its_caller_and_waits_for_the_first(
    project, owner, join, client_of, monkeypatch
):
    def invite_as(client):
        url = reverse("api:invitations-list", args=[project.slug])
        body = {"role": "annotator", "days": 1}
        return client.post(url, body, "application/json", headers={"Idempotency-Key": "1"})

    ours, theirs = client_of(owner), client_of(join("deputy", Role.ADMIN))
    first, other, again = (invite_as(each).json()["link"] for each in (ours, theirs, ours))
    assert first == again != other
    Receipt.objects.update(reply=None)
    monkeypatch.setattr(repeats, "LONGEST_WAIT_SECONDS", 0)
    assert invite_as(ours).json()["code"] == "in_progress"
    Receipt.objects.update(created_at="2020-01-01T00:00Z")
    assert (invite_as(ours).status_code, Receipt.objects.count()) == (201, 1)


def test_the_address_of_a_button_explains_itself(owner, client_of):
    reply = client_of(owner).get(reverse("demo"))
    assert (reply.status_code, "belongs to a button" in reply.text) == (405, True)
