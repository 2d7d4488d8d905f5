import re
from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from corpus.models import Invitation, Role
from corpus.team.forms import SignUpForm
from corpus.team.invitations import accept, sign_up
from jobs.errors import UserError

PASSWORD = "a long enough phrase"
ACCOUNT = {"username": "noor", "password1": PASSWORD, "password2": PASSWORD}


@pytest.fixture
def team_url(project):
    return reverse("team:members", args=[project.slug])


@pytest.fixture
def link(team_url, client_of, owner):
    page = client_of(owner).post(team_url, {"role": "reviewer", "days": 7, "note": "Noor"})
    return re.search(r'value="http://testserver(/join/[^"]+)"', page.text)[1]


def test_a_new_person_creates_an_account_and_joins_with_the_role(link, project, client):
    assert project.name in client.get(link).text
    assert client.post(link, ACCOUNT).url == project.get_absolute_url()
    membership = project.memberships.get(user__username="noor")
    assert (membership.role, membership.user.is_staff) == (Role.REVIEWER, False)
    assert client.get(reverse("quality:items", args=[project.slug])).status_code == 200


def test_a_signed_in_person_joins_only_by_confirming(link, project, client_of, outsider):
    client = client_of(outsider)
    assert "Join as outsider" in client.get(link).text
    assert not outsider.memberships.exists()
    client.post(link)
    assert project.memberships.get(user=outsider).role == Role.REVIEWER


def test_the_token_is_neither_stored_nor_shown_again(link, team_url, client_of, owner):
    token = link.split("/")[2]
    assert token not in str(Invitation.objects.values().get())
    page = client_of(owner).get(team_url).text
    assert "Noor" in page
    assert token not in page


def test_a_link_works_once(link, client):
    client.post(link, ACCOUNT)
    second = Client().post(link, ACCOUNT | {"username": "sam"})
    assert (second.status_code, "used already" in second.text) == (410, True)
    assert not User.objects.filter(username="sam").exists()


def test_the_loser_of_a_race_for_a_link_gets_no_account(link, outsider):
    seen_by_both = Invitation.objects.get()
    accept(Invitation.objects.get(), outsider)
    with pytest.raises(UserError, match="used already"):
        sign_up(seen_by_both, SignUpForm(ACCOUNT))
    assert not User.objects.filter(username="noor").exists()


def test_a_link_expires(link, client):
    invitation = Invitation.objects.get()
    assert abs(invitation.expires_at - timezone.now() - timedelta(days=7)) < timedelta(hours=1)
    Invitation.objects.update(expires_at=timezone.now())
    assert "has expired" in client.post(link, ACCOUNT).text
    assert not User.objects.filter(username="noor").exists()


def test_a_revoked_link_stops_working(link, project, client, client_of, owner):
    client_of(owner).post(reverse("team:revoke", args=[project.slug, Invitation.objects.get().pk]))
    assert "was revoked" in client.post(link, ACCOUNT).text
    assert not User.objects.filter(username="noor").exists()


def test_a_cut_off_link_names_no_project(link, project, client):
    page = client.get(link[:-5] + "/")
    assert page.status_code == 404
    assert "whole link" in page.text
    assert project.name not in page.text


@pytest.mark.parametrize("fault", [{"username": "OWNER"}, {"password1": "1", "password2": "1"}])
def test_a_refused_account_leaves_the_link_usable(fault, link, client):
    assert "errorlist" in client.post(link, ACCOUNT | fault).text
    assert client.post(link, ACCOUNT).status_code == 302


def test_a_member_who_opens_a_link_keeps_their_role_and_leaves_it_unused(link, client_of, owner):
    client_of(owner).post(link)
    assert owner.memberships.get().role == Role.ADMIN
    assert Invitation.objects.usable().count() == 1


def test_links_die_with_their_makers_admin_role(link, project, client_of, owner, join):
    other = join("other", Role.ADMIN)
    client_of(other).post(reverse("team:remove", args=[project.slug, owner.memberships.get().pk]))
    assert client_of(owner).post(link).status_code == 410
