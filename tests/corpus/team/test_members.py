from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.db import connection
from django.urls import reverse

from annotations.models import Answer
from corpus.models import Article, Role
from corpus.projects import create_project
from corpus.team.invitations import invite
from corpus.team.members import remove_member
from jobs.errors import UserError


def url_of(route, user):
    membership = user.memberships.get()
    return reverse(route, args=[membership.project.slug, membership.pk])


def test_an_admin_changes_a_role(client_of, owner, annotator):
    client, url = client_of(owner), url_of("team:set_role", annotator)
    client.post(url, {"role": "reviewer"})
    assert "Choose a role" in client.post(url, {"role": "king"}, follow=True).text
    assert annotator.memberships.get().role == Role.REVIEWER


def test_removing_a_person_ends_their_access_and_keeps_their_answers(
    project, client_of, owner, annotator
):
    sentence = Article.objects.create(project=project).sentences.create(position=0, text="Heat.")
    citation = sentence.citations.create(start=0, end=4, url="https://doi.org/10.5555/1")
    item = project.items.create(kind="spans", sentence=sentence, citation=citation)
    item.answers.create(user=annotator, content={"claims": [], "no_paper": True})
    client, url = client_of(owner), url_of("team:remove", annotator)
    assert "Remove annotator?" in client.get(url).text
    client.post(url)
    assert Answer.objects.get().user == annotator
    items = reverse("quality:items", args=[project.slug])
    assert client_of(annotator).get(items).status_code == 404


@pytest.mark.parametrize("route", ["team:set_role", "team:remove"])
def test_the_last_admin_cannot_go_until_there_is_another(route, project, client_of, owner, join):
    other = join("other", Role.ADMIN)
    other.is_active = False
    other.save()
    client, url = client_of(owner), url_of(route, owner)
    assert "without an admin" in client.post(url, {"role": "reviewer"}, follow=True).text
    assert owner.memberships.get().role == Role.ADMIN

    other.is_active = True
    other.save()
    assert client.post(url, {"role": "reviewer"}).url == reverse("home")
    assert project.memberships.get(role=Role.ADMIN).user == other


def test_two_admins_cannot_leave_at_the_same_moment(transactional_db, project, join):
    join("other", Role.ADMIN)
    together = Barrier(2)

    def leaves(membership):
        together.wait()
        try:
            remove_member(membership)
        except UserError:
            return False
        finally:
            connection.close()
        return True

    with ThreadPoolExecutor(2) as pool:
        assert sorted(pool.map(leaves, project.memberships.all())) == [False, True]
    assert project.memberships.count() == 1


def test_only_this_projects_admins_manage_its_team(project, client_of, owner, reviewer, outsider):
    invite(project, owner, role=Role.ADMIN, days=1)
    elsewhere = create_project("Climate desk", outsider)
    for route, ids in {
        "team:members": [],
        "team:settings": [],
        "team:set_role": [reviewer.memberships.get().pk],
        "team:remove": [reviewer.memberships.get().pk],
        "team:revoke": [project.invitations.get().pk],
    }.items():
        url, data = reverse(route, args=[project.slug, *ids]), {"role": "admin", "days": 1}
        assert client_of(reviewer).post(url, data).status_code == 403
        assert client_of(outsider).post(url, data).status_code == 404
        if ids:
            through_their_own = reverse(route, args=[elsewhere.slug, *ids])
            assert client_of(outsider).post(through_their_own, data).status_code == 404
