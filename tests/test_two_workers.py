"""Three machines, each with a home of its own, that share only PostgreSQL, Redis and S3."""

import psycopg
import pytest
import requests

from ml import hub
from ml.recipes.encoders import TINY_RANKER
from tests.support.public_data import write_public_data
from tests.support.stack import Installation, fresh_database_url, wait_for

pytestmark = [
    pytest.mark.stack,
    pytest.mark.machines,
    pytest.mark.models,
    pytest.mark.needs("running servers"),
]

MAKE_ADMIN = """
from django.contrib.auth.models import User
from corpus.projects import create_project
from factcheck_site.tokens import issue_token
admin = User.objects.create_superuser("chief")
create_project("Desk", admin, blind_percent=0)
print(issue_token(admin, "tests"))
"""
ROWS = "text,url,anchor\nA trial found that oats ease cramp.,https://doi.org/10.5555/o,trial\n"


@pytest.fixture
def machine(tmp_path, s3):
    shared = s3.environment | {
        "DATABASE_URL": fresh_database_url(),
        "FACTCHECK_STORAGE": f"s3://{s3.BUCKET}/machines",
        "FACTCHECK_INT8": "false",
    }
    made = []

    def make(name, **own):
        (tmp_path / name).mkdir()
        own["FACTCHECK_ENCODERS"] = str(tmp_path / name / "encoders")
        made.append(Installation(tmp_path / name, **shared | own))
        return made[-1]

    yield make
    for each in made:
        each.close()
    assert not any("Traceback" in each.log for each in made if each.server)


def test_one_machine_trains_a_model_and_another_serves_it(machine, tmp_path):
    web, trainer, checker = machine("web"), machine("trainer"), machine("checker")
    # Only the trainer has the encoder. It lacks the starter's, which spares a slow comparison.
    encoder = trainer.folder / "encoders" / TINY_RANKER
    encoder.parent.mkdir(parents=True)
    encoder.symlink_to(hub.locate(TINY_RANKER))
    # All at once, on a database that has no tables yet.
    trainer.start("worker", "training")
    checker.start("worker", "intake", "checks")
    web.serve("--workers")
    assert not any(map(web.worker_pids, ("intake", "checks", "training")))
    token = web.run("shell", "--no-imports", "-c", MAKE_ADMIN).stdout.strip()

    def api(path, method="GET", **body):
        headers = {"Authorization": f"Bearer {token}"}
        url = f"{web.url}/api/v1/{path}/"
        answer = requests.request(method, url, headers=headers, timeout=120, **body)
        assert answer.ok, answer.text
        return answer.json()

    def succeeded(path):
        found = api(path)
        assert found["job"]["state"] != "failed", found["job"]["error"]
        return found["job"]["state"] == "succeeded" and found

    def suggesting_models():
        with psycopg.connect(web.environment["DATABASE_URL"]) as database:
            return database.execute("SELECT model_version FROM annotations_suggestion").fetchall()

    checker.run("fetch_dataset", "beyond_belief", "--from", write_public_data(tmp_path / "data"))
    tiny = {"recipe": "spans-cpu-baseline", "encoder": TINY_RANKER, "epochs": 1}
    run = api("training-runs", "POST", json=tiny | {"dataset": "beyond_belief"})
    version = wait_for(lambda: succeeded(f"training-runs/{run['id']}"), "the run", 400)["version"]
    active = api(f"model-versions/{version}/activate", "POST", json={"confirmed": True})["active"]

    upload = api("projects/desk/imports", "POST", files={"file": ("oats.csv", ROWS)})
    api(f"projects/desk/imports/{upload['id']}/start", "POST", json={})
    wait_for(lambda: succeeded(f"projects/desk/imports/{upload['id']}"), "the import")
    assert wait_for(suggesting_models, "a suggestion") == [(active["spans"]["version"]["name"],)]
    assert len(list(checker.home.glob("model-copies/*/card.json"))) == 1
    assert not list(web.home.glob("model-copies/*/card.json"))
    assert not list(tmp_path.glob("*/home/storage"))

    assert "every running worker" in web.run("doctor", "--only", "workers").stdout
    apart = machine("apart", FACTCHECK_STORAGE="").run("doctor", "--only", "workers", check=False)
    assert apart.returncode == 1
    assert "the same FACTCHECK_STORAGE" in apart.stdout
