import pytest

from tests.support.newsroom import RECIPE
from verification.models import TrainingRun
from verification.registry.versions import active_version


@pytest.fixture
def api(api_of, room):
    return api_of(room.admin)


def test_a_run_is_checked_launched_cancelled_and_resumed(api, room):
    wanted = {"recipe": RECIPE.name, "project": room.project.slug, "epochs": 2}
    [problem] = api.post("/training-runs/check/", wanted).json()["problems"]
    assert api.post("/training-runs/", wanted).json()["error"] == problem
    assert TrainingRun.objects.count() == 1

    run = api.post("/training-runs/", wanted | {"dataset": "beyond_belief"}).json()
    assert (run["recipe"]["settings"]["epochs"], run["use_answers"]) == (2, True)
    path = f"/training-runs/{run['id']}/"
    assert api.post(f"{path}resume/").status_code == 400
    assert api.post(f"{path}cancel/").json()["job"]["state"] == "cancelled"
    assert api.post(f"{path}resume/").json()["job"]["state"] == "queued"
    assert api.get("/training-runs/?task=support").json()["count"] == 0
    assert api.get(f"/training-runs/?project={room.project.slug}").json()["count"] == 2


def test_only_the_sites_admin_names_files_or_trains_for_the_whole_site(api, room):
    wanted = {"recipe": RECIPE.name, "dataset": "beyond_belief"}
    assert list(api.post("/training-runs/", wanted).json()["fields"]) == ["project"]
    with_a_path = wanted | {"project": room.project.slug, "encoder": "./encoder"}
    assert "site's admin" in api.post("/training-runs/check/", with_a_path).json()["error"]


def test_a_worse_version_needs_confirming_and_can_be_rolled_back(api, room):
    scope, path = {"project": room.project.slug}, f"/model-versions/{room.version.pk}/"
    before = active_version("spans", room.project)
    job = api.post(f"{path}comparison/", scope).json()["job"]
    room.version.comparisons.create(
        baseline=before, project=room.project, data="it", figures={"all": {"better": "a"}}
    )
    found = api.get(f"{path}comparison/", scope).json()
    assert (found["job"]["id"], found["comparison"]["is_worse"]) == (job["id"], True)

    assert api.post(f"{path}activate/", scope).json()["code"] == "worse_model"
    active = api.post(f"{path}activate/", scope | {"confirmed": True}).json()["active"]
    assert active["spans"]["version"]["name"] == str(room.version)
    api.post("/model-versions/roll-back/", scope | {"task": "spans"})
    assert active_version("spans", room.project) == before
