import re
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.test import Client

from factcheck_site.models import ApiToken
from factcheck_site.tokens import issue_token


def ask_who(secret, scheme="Bearer"):
    return Client().get("/api/v1/me/", headers={"Authorization": f"{scheme} {secret}"})


def test_a_token_is_shown_once_stored_hashed_and_works_until_revoked(owner, client_of):
    browser = client_of(owner)
    page = browser.post("/account/tokens/", {"name": "Nightly <b>report"})
    secret = re.search(r"fct_[\w-]+", page.text)[0]
    assert "no-store" in page["Cache-Control"]
    assert secret not in str(ApiToken.objects.values().get())
    later = browser.get("/account/").text
    assert secret not in later
    assert "Nightly &lt;b&gt;report" in later
    assert "Never used" in later

    assert (
        ask_who(secret).json()["username"] == ask_who(secret, "token").json()["username"] == "owner"
    )
    assert "Last used" in browser.get("/account/").text
    browser.post(f"/account/tokens/{ApiToken.objects.get().pk}/revoke/")
    refused = ask_who(secret)
    assert (refused.status_code, refused["WWW-Authenticate"]) == (401, "Bearer")
    assert "wrong or revoked" in refused.json()["error"]


@pytest.mark.parametrize("name", ["", "\0", "x" * 101, "Taken"])
def test_a_token_needs_a_name_of_its_own(owner, client_of, name):
    issue_token(owner, "Taken")
    assert (
        "notice error"
        in client_of(owner).post("/account/tokens/", {"name": name}, follow=True).text
    )
    assert ApiToken.objects.count() == 1


def test_a_disabled_accounts_token_stops_working(owner):
    secret = issue_token(owner, "Script")
    owner.is_active = False
    owner.save()
    assert ask_who(secret).status_code == 401
    call_command("token", "owner", revoke="Script")
    assert not ApiToken.objects.exists()


def test_a_site_admin_revokes_anybodys_token_and_sees_no_digest(owner, admin_client):
    lost, kept = issue_token(owner, "Lost"), issue_token(owner, "Kept")
    token, listing = ApiToken.objects.get(name="Lost"), "/admin/factcheck_site/apitoken/"
    assert token.digest not in admin_client.get(f"{listing}{token.pk}/change/").text
    done = admin_client.post(
        listing, {"action": "revoke", "_selected_action": token.pk}, follow=True
    )
    assert "Revoked 1 token." in done.text
    assert [ask_who(secret).status_code for secret in (lost, kept)] == [401, 200]


def test_the_command_prints_only_the_token_and_can_revoke_it(owner):
    printed = StringIO()
    call_command("token", "owner", name="Cron", stdout=printed)
    assert ask_who(printed.getvalue().strip()).status_code == 200
    call_command("token", "owner", revoke="Cron")
    assert ask_who(printed.getvalue().strip()).status_code == 401
    with pytest.raises(CommandError, match="No active account is named “nobody”"):
        call_command("token", "nobody")


def test_a_session_reads_freely_but_writes_only_with_the_csrf_token(project, owner):
    browser = Client(enforce_csrf_checks=True)
    browser.force_login(owner)
    new = "/api/v1/projects/", {"name": "Climate"}, "application/json"
    assert browser.get("/api/v1/me/").json()["is_admin"]
    assert "CSRF" in browser.post(*new).json()["error"]
    browser.get("/account/")
    headers = {"X-CSRFToken": browser.cookies["csrftoken"].value}
    assert browser.post(*new, headers=headers).status_code == 201
