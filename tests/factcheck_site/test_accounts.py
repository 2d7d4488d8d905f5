from django.contrib.auth.models import User
from django.urls import reverse

from corpus.models import Citation, Project
from factcheck_site.first_admin import setup_path

ADMIN = {"username": "chief", "password1": "slow-green-kettle", "password2": "slow-green-kettle"}


def test_the_setup_link_creates_the_admin_once(db, client):
    link = setup_path()
    assert client.post(link, ADMIN).url == reverse("home")
    assert User.objects.get().is_superuser
    assert setup_path() is None

    User.objects.update(is_superuser=False)
    client.post(link, ADMIN | {"username": "second"})
    assert User.objects.count() == 1


def test_a_guessed_setup_link_creates_nobody(db, client):
    client.post(reverse("setup", args=["0" * 32]), ADMIN)
    assert not User.objects.exists()


def test_sign_in_points_to_the_link_until_there_is_an_admin(db, client):
    assert b"no admin yet" in client.get(reverse("login")).content
    User.objects.create_superuser("chief")
    assert b"no admin yet" not in client.get(reverse("login")).content


def test_the_empty_home_page_offers_a_demo_that_needs_no_service(admin_client):
    assert b"Open the demo" in admin_client.get("/").content
    for _ in range(2):
        page = admin_client.post(reverse("demo"), follow=True)
    assert b"fictional" in page.content
    assert Project.objects.get().articles.count() == 1
    assert set(Citation.objects.values_list("state", flat=True)) == {Citation.State.RESOLVED}


def test_only_admins_create_projects(owner, annotator, client_of):
    assert client_of(annotator).post(reverse("new_project"), {"name": "Mine"}).status_code == 403
    assert client_of(owner).post(reverse("new_project"), {"name": "New"}).url == "/projects/new-2/"
    taken = client_of(owner).post(reverse("new_project"), {"name": "New"})
    assert b"exists already" in taken.content
