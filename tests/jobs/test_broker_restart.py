import os
import subprocess
import sys

import pytest

from benchmarks.servers import Redis
from tests.support.stack import wait_for

WORKER = """
import time
from pathlib import Path

import django
import factcheck_site

django.setup()
from jobs.database import prepare_database
from jobs.kinds import job
from jobs.models import Queue
from jobs.worker import run_worker

@job(Queue.TRAINING)
def first(attempt):
    Path("first").touch()
    while not Path("broker-is-down").exists():
        time.sleep(0.05)
    second.enqueue()

@job(Queue.TRAINING)
def second(attempt):
    Path("second").touch()

prepare_database()
first.enqueue()
run_worker([Queue.TRAINING])
"""


@pytest.mark.machines
@pytest.mark.needs("redis")
def test_a_worker_takes_jobs_again_after_the_broker_died_during_one(tmp_path):
    log = tmp_path / "worker.log"
    with Redis() as broker, log.open("w") as output:
        environment = os.environ | {
            "DJANGO_SETTINGS_MODULE": "factcheck_site.settings",
            "FACTCHECK_HOME": str(tmp_path),
            "FACTCHECK_JOB_LOST_AFTER_SECONDS": "3",
            "DATABASE_URL": "",
            "CELERY_BROKER_URL": broker.url,
        }
        worker = subprocess.Popen(
            [sys.executable, "-c", WORKER], env=environment, cwd=tmp_path, stderr=output
        )
        try:
            wait_for((tmp_path / "first").exists, "the first job")
            broker.crash()
            (tmp_path / "broker-is-down").touch()
            wait_for(lambda: "Couldn't ack" in log.read_text(), "the failed acknowledgement")
            broker.start()
            wait_for((tmp_path / "second").exists, "the job whose message the broker refused")
        finally:
            worker.kill()
            worker.wait()
