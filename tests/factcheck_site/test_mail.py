import re

import pytest
from django.contrib.auth.models import User
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.test import Client
from django.urls import reverse

from factcheck_site.addresses import mail_server, site_address
from jobs.redaction import redact
from tests.support.builders import configure
from tests.support.mail import SITE, smtp

__all__ = ["smtp"]

PASSWORD = "a long enough phrase"
NOOR = "noor@desk.example"


def path_in(mail):
    return re.search(rf"{SITE}(/\S+)", mail.get_content())[1]


@pytest.fixture
def invite(project, owner, client_of):
    page = reverse("team:members", args=[project.slug])
    return lambda email: client_of(owner).post(
        page, {"role": "reviewer", "days": 7, "email": email}
    )


@pytest.fixture
def noor(db):
    return User.objects.create_user("noor", NOOR, "forgotten long ago")


def test_an_invitation_is_mailed_and_lets_its_reader_in(smtp, project, invite, client):
    configure(project, name="Desk & <co>\nBcc: other@desk.example")
    assert f"mailed to {NOOR}" in invite(NOOR).text
    [mail] = smtp.messages
    assert mail.recipients == [NOOR]
    assert mail["Subject"].strip() == "Join “Desk & <co> Bcc: other@desk.example” on Factcheck"
    account = {"username": "noor", "email": NOOR, "password1": PASSWORD, "password2": PASSWORD}
    client.post(path_in(mail), account)
    assert project.memberships.get(role="reviewer").user.email == NOOR


def test_an_invitation_that_cannot_be_mailed_is_still_shown(smtp, invite):
    smtp.refused_addresses.add(NOOR)
    page = invite(NOOR).text
    assert "refused the address (SMTP 550)" in page
    assert f"{SITE}/join/" in page


def test_the_api_says_that_a_site_with_no_mail_sent_none(project, owner, client_of):
    body = {"role": "reviewer", "days": 7, "email": NOOR}
    url = reverse("api:invitations-list", args=[project.slug])
    made = client_of(owner).post(url, body, "application/json").json()
    assert not made["is_mailed"]
    assert "FACTCHECK_SMTP_URL" in made["mail_error"]
    assert made["link"].startswith("http://testserver/join/")


def test_a_forgotten_password_is_reset_by_a_link_that_works_once(smtp, noor, client):
    client.post(reverse("forgot_password"), {"email": NOOR.upper()})
    [mail] = smtp.messages
    link = path_in(mail)
    assert redact(link).endswith("/[hidden]/")
    client.post(client.get(link).url, {"new_password1": PASSWORD, "new_password2": PASSWORD})
    noor.refresh_from_db()
    assert noor.check_password(PASSWORD)
    assert "This link does not work" in Client().get(link).text


def test_the_page_does_not_tell_which_addresses_have_accounts(smtp, noor):
    smtp.is_full = True
    known, unknown = (
        Client().post(reverse("forgot_password"), {"email": email}, follow=True)
        for email in (NOOR, "nobody@desk.example")
    )
    assert all("If an account has that address" in reply.text for reply in (known, unknown))


def test_requests_for_a_link_are_limited(smtp, noor, client, settings):
    replies = [client.post(reverse("forgot_password"), {"email": NOOR}) for _ in range(8)]
    assert len(smtp.messages) == settings.AXES_FAILURE_LIMIT - 1
    assert (replies[-1].status_code, "Too many tries" in replies[-1].text) == (429, True)


def test_with_no_mail_the_page_says_whom_to_ask(noor, client):
    assert "ask its admin" in client.post(reverse("forgot_password"), {"email": NOOR}).text


def test_the_doctor_tries_the_mail_server(smtp, db, capsys):
    call_command("doctor", "--only", "mail")
    assert "127.0.0.1 answers" in capsys.readouterr().out
    assert smtp.messages == []


def test_the_mail_servers_address_is_read():
    read = mail_server("smtp+tls://me%40desk:p%2Fw@mail.example:587", site_address(f"{SITE}/"))
    assert (read["EMAIL_HOST_USER"], read["EMAIL_HOST_PASSWORD"]) == ("me@desk", "p/w")
    assert (read["EMAIL_PORT"], read["EMAIL_USE_TLS"]) == (587, True)


@pytest.mark.parametrize(
    ("url", "site", "named"),
    [
        ("smtp://me:hush/hush@mail.example:25", SITE, "Percent-encode"),
        ("smtp://mail.example:25", "", "needs FACTCHECK_SITE_URL"),
        ("", "factcheck.example", "FACTCHECK_SITE_URL must be"),
    ],
)
def test_a_bad_setting_is_named(url, site, named):
    with pytest.raises(ImproperlyConfigured, match=named) as raised:
        mail_server(url, site_address(site))
    assert "hush" not in str(raised.value)
