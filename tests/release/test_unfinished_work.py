"""Models that the release trained, and work that it left unfinished, in a home that is upgraded."""

import json
import pickle
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import asdict
from pathlib import Path

import pytest

from tests.support.release import losses
from tests.support.stack import Installation, wait_for


@pytest.fixture(scope="module")
def site(release, tmp_path_factory):
    """On SQLite and the embedded broker, which then holds the release's own message."""
    folder = tmp_path_factory.mktemp("left")
    installation = Installation(folder, FACTCHECK_INT8="false", FACTCHECK_INT8_FOLDER=str(folder))
    installation.environment |= {"DATABASE_URL": "", "CELERY_BROKER_URL": ""}
    done = subprocess.run(
        [sys.executable, Path(__file__).with_name("leave_work.py")],
        env=installation.environment | {"PYTHONPATH": str(release)},
        cwd=folder,
        capture_output=True,
        text=True,
    )
    assert done.stdout.splitlines()[-1:] == [str(release)], done.stderr
    yield installation
    installation.close()


def run_of(site, number):
    with closing(sqlite3.connect(site.home / "factcheck.sqlite3", timeout=60)) as database:
        database.row_factory = sqlite3.Row
        return database.execute(
            "SELECT log, curve, version_id, state, error FROM verification_trainingrun AS run "
            "LEFT JOIN jobs_job AS job ON job.id = job_id WHERE run.id = ?",
            [number],
        ).fetchone()


def rounded(prediction):
    return json.loads(json.dumps(asdict(prediction)), parse_float=lambda it: round(float(it), 3))


def test_its_models_predict_as_they_did(site, settings):
    from verification.registry import serving

    settings.INT8 = False
    stored = pickle.loads((site.folder / "predictions.pickle").read_bytes())
    assert set(stored) == {"spans", "support", "stance", "strength"}
    for task, (folder, examples, before) in stored.items():
        now = serving.load(task, folder).predict(examples)
        assert list(losses([*map(rounded, before)], [*map(rounded, now)], task)) == []


def test_its_interrupted_run_goes_on_from_the_checkpoint(site):
    assert run_of(site, 2)["version_id"] is None
    site.run("train", "--resume", 2)
    run = run_of(site, 2)
    assert [point["epoch"] for point in json.loads(run["curve"])] == [1, 2]
    assert "Resumed from the checkpoint" in run["log"]
    assert "Not compared" not in run["log"]
    assert run["version_id"]


def test_its_queued_job_is_done_by_a_worker(site):
    assert run_of(site, 3)["state"] == "queued"
    site.start("worker", "training")
    wait_for(lambda: run_of(site, 3)["state"] not in ("queued", "running"), "the job")
    run = run_of(site, 3)
    assert (run["state"], run["error"]) == ("succeeded", "")
    assert run["version_id"]
