import pytest
from django.urls import reverse

from corpus.models import Membership, Project, Role
from corpus.projects import create_project

SETTINGS = {
    "name": "Science desk",
    "guidelines": "Mark the shortest claim.",
    "review_threshold": 0.7,
    "claims": "all",
    "detection_threshold": 0.75,
    "overlap": 2,
    "queue_order": "uncertainty",
    "lease_minutes": 10,
    "blind_percent": 25,
    "pass_percent": 80,
}


@pytest.fixture
def url(project):
    return reverse("team:settings", args=[project.slug])


def test_settings_are_saved_and_the_address_stays(url, client_of, owner):
    assert client_of(owner).post(url, SETTINGS).url == url
    assert Project.objects.values(*SETTINGS).get() == SETTINGS


@pytest.mark.parametrize(
    "fault",
    [
        {"name": "Climate desk"},
        {"name": " "},
        {"overlap": 0},
        {"detection_threshold": 90},
        {"detection_threshold": "nan"},
        {"lease_minutes": 0},
        {"lease_minutes": 10**6},
        {"blind_percent": 101},
        {"pass_percent": -1},
    ],
)
def test_a_bad_setting_is_named_and_nothing_typed_is_lost(fault, url, project, client_of, owner):
    create_project("Climate desk")
    page = client_of(owner).post(url, SETTINGS | fault)
    assert page.context["form"].errors.keys() == fault.keys()
    assert SETTINGS["guidelines"] in page.text
    project.refresh_from_db()
    assert project.guidelines == ""


def test_django_admin_creates_and_changes_projects(admin_client, admin_user):
    admin_client.post(reverse("admin:corpus_project_add"), SETTINGS)
    project = Project.objects.get(slug="science-desk", memberships__user=admin_user)
    change = reverse("admin:corpus_project_change", args=[project.pk])
    admin_client.post(change, SETTINGS | {"overlap": 3})
    assert Project.objects.get().overlap == 3
    assert "Science desk" in admin_client.get(reverse("admin:corpus_project_changelist")).text


def test_django_admin_keeps_the_last_admin(admin_client, project, owner, join):
    pk = owner.memberships.get().pk
    for action, data in [("change", {"role": "annotator"}), ("delete", {"post": "yes"})]:
        page = admin_client.post(reverse(f"admin:corpus_membership_{action}", args=[pk]), data)
        assert "without an admin" in page.text

    other = join("other", Role.ADMIN).memberships.get().pk
    listing = reverse("admin:corpus_membership_changelist")
    delete = {"action": "delete_selected", "post": "yes"}
    both = admin_client.post(listing, delete | {"_selected_action": [pk, other]})
    assert "without an admin" in both.text
    admin_client.post(listing, delete | {"_selected_action": [pk]})
    assert Membership.objects.get().pk == other
