"""What admins do in two tabs, with two clicks, or to work that is under way."""

import pytest
from django.contrib.auth.models import User
from django.urls import reverse
from playwright.sync_api import expect

from corpus.evidence import add_documents
from corpus.models import Role
from corpus.projects import create_project
from corpus.team.invitations import invite
from jobs.models import Job
from ml.cards import Card
from tests.support.forms import OpenForm
from tests.support.newsroom import RECIPE
from tests.support.pages import assert_accessible
from verification.models import ModelVersion
from verification.registry.versions import activate, active_version, starter
from verification.training.launching import resume


def press(page, name):
    page.get_by_role("button", name=name).click()


@pytest.mark.browser
def test_two_admins_save_settings_from_pages_that_were_open_together(project, owner, join, page_of):
    pages = first, second, third = [
        page_of(user) for user in (owner, join("deputy", Role.ADMIN), owner)
    ]
    for page in pages:
        page.goto(reverse("team:settings", args=[project.slug]))
    for page, label, text in [
        (first, "Guidelines", "No hedges.\nNo names."),
        (second, "Minutes", "5"),
    ]:
        page.get_by_label(label).fill(text)
        press(page, "Save settings")
        expect(page.get_by_text("The settings are saved.")).to_be_visible()
    expect(second.get_by_label("Guidelines")).to_have_value("No hedges.\nNo names.")

    third.get_by_label("Guidelines").fill("Keep hedges.")
    press(third, "Save settings")
    expect(third.get_by_text("Somebody changed this to “No hedges.")).to_be_visible()
    press(third, "Save settings")
    expect(third.get_by_text("The settings are saved.")).to_be_visible()
    project.refresh_from_db()
    assert (project.guidelines, project.lease_minutes) == ("Keep hedges.", 5)


@pytest.mark.browser
def test_a_version_goes_live_where_its_button_says_and_rolls_back_once(project, owner, page_of):
    other = create_project("Science desk", owner)
    card = Card(RECIPE.task, RECIPE, 1, "digest", {"strict_f1": 0.5}).to_dict()
    old, new = (
        ModelVersion.objects.create(task="spans", project=project, stored_card=card) for _ in "ab"
    )
    activate(old, other, owner)
    page = page_of(owner)
    page.goto(reverse("admin:verification_modelversion_change", args=[new.pk]))
    page.get_by_label("Use in").get_by_role("link", name="Science desk").click()
    press(page, "Activate in Science desk")
    expect(page.get_by_text("is active in Science desk")).to_be_visible()
    assert (active_version("spans", project), active_version("spans", other)) == (
        starter("spans"),
        new,
    )
    page.get_by_role("button", name="Roll back").dblclick(delay=30)
    expect(page.get_by_role("button", name="Activate in Science desk")).to_be_visible()
    assert active_version("spans", other) == old


@pytest.mark.browser
def test_a_double_click_joins_once_and_one_of_two_uploads_is_removed(
    project, owner, new_page, live_server
):
    for fish in ("Pike", "Perch"):
        rows = f"title,text\n{fish} diet,{fish} eat fry.\n{fish} range,{fish} live in lakes.\n"
        add_documents(project, rows.encode(), "export.csv")
    page = new_page(base_url=live_server.url)
    page.goto(reverse("team:join", args=[invite(project, owner, role=Role.REVIEWER, days=1)]))
    page.get_by_label("Username").fill("newcomer")
    for field in page.locator("[type=password]").all():
        field.fill("a long pass phrase")
    page.get_by_role("button", name="Create account and join").dblclick(delay=30)
    page.get_by_role("link", name="Evidence", exact=True).click()

    page.get_by_role("link", name="Pike diet").click()
    page.get_by_role("link", name="Remove all 2 from that file").click()
    expect(page.get_by_role("heading", name="Remove 2 documents?")).to_be_visible()
    assert_accessible(page)
    assert project.library_documents.count() == 4
    press(page, "Remove all 2")
    expect(page.get_by_text("Removed 2 documents")).to_be_visible()
    assert {each.title for each in project.library_documents.all()} == {"Perch diet", "Perch range"}


def test_a_stale_page_of_admin_does_not_bring_an_account_back(room, client_of):
    url = reverse("admin:auth_user_change", args=[room.admin.pk])
    form = OpenForm(client_of(room.site_admin), url, "username")
    User.objects.filter(pk=room.admin.pk).update(is_active=False, last_login="2030-01-01T00:00Z")
    room.admin.groups.add(room.group)
    form.send(first_name="Ada")
    saved = User.objects.values_list("first_name", "is_active", "groups", "last_login__year")
    assert saved.get(pk=room.admin.pk) == ("Ada", False, room.group.pk, 2030)


@pytest.mark.parametrize("loss", [{"is_active": False}, {"is_superuser": False}])
def test_an_invitation_ends_with_its_makers_standing(project, client, loss):
    maker = User.objects.create_superuser("maker")
    url = reverse("team:join", args=[invite(project, maker, role=Role.ADMIN, days=1)])
    form = OpenForm(client, url, "username")
    User.objects.filter(pk=maker.pk).update(**loss)
    reply = form.send(
        username="new", password1="a long pass phrase", password2="a long pass phrase"
    )
    assert (reply.status_code, "no longer an admin" in reply.text) == (410, True)
    assert not User.objects.filter(username="new").exists()


def test_a_failed_training_job_is_retried_as_resume_does_it_and_only_once(room, client_of):
    failed, client = room.run.job, client_of(room.site_admin)
    Job.objects.filter(pk=failed.pk).update(state="failed")

    def retry():
        chosen = {"action": "retry", "_selected_action": failed.pk}
        return client.post(reverse("admin:jobs_job_changelist"), chosen, follow=True).text

    assert "is being tried again" in retry()
    room.run.refresh_from_db()
    assert (room.run.job.state, room.run.job.arguments) == ("queued", failed.arguments)
    Job.objects.filter(pk=room.run.job_id).update(state="running")
    assert "has been tried again already" in retry()
    assert Job.objects.filter(kind=failed.kind).count() == 2


def test_unfinished_work_is_not_deleted_and_the_page_says_why(room, client_of):
    room.run.refresh_from_db()
    resume(room.run)
    client = client_of(room.site_admin)
    for model, row in [("verification_trainingrun", room.run), ("jobs_job", room.run.job)]:
        chosen = {"post": "yes", "action": "delete_selected", "_selected_action": row.pk}
        for url in (
            reverse(f"admin:{model}_delete", args=[row.pk]),
            reverse(f"admin:{model}_changelist"),
        ):
            page = client.post(url, chosen).text
            assert ("Cancel it first" in page, "permission" in page) == (True, False)
        row.refresh_from_db()


def test_a_hidden_size_of_nothing_is_found_before_the_launch(room, client_of):
    typed = {"recipe": RECIPE.name, "dataset": "beyond_belief", "settings": "hidden_size=0"}
    url = reverse("admin:verification_trainingrun_add")
    page = client_of(room.site_admin).post(url, typed | {"launch": ""})
    assert "hidden_size is 0" in page.text
