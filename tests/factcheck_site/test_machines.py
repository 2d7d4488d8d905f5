"""What several machines must agree on: the secret key, the storage, the broker and the schema."""

import json
import sqlite3
import threading
from contextlib import closing

import pytest
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.test import Client
from django.utils import timezone

from factcheck_site import machines
from factcheck_site.home import secret_key
from factcheck_site.models import SigningKey
from jobs.database import COPIES_KEPT, prepare_database, schema_lock
from jobs.errors import UserError
from jobs.models import Worker, worker_name
from tests.support.database import description
from tests.support.release import ROOT
from tests.support.stack import Installation


@pytest.fixture
def start_web_server(use_storage, settings, monkeypatch, db):
    def start(home, key=""):
        use_storage(home)
        monkeypatch.setenv("FACTCHECK_SECRET_KEY", key)
        settings.SECRET_KEY = key or secret_key(settings.FACTCHECK_HOME)
        machines.agree_on_secret_key()

    return start


def test_a_sign_in_holds_on_a_second_web_server(start_web_server, admin_user, settings):
    client = Client()
    start_web_server("first")
    client.force_login(admin_user)
    start_web_server("second")
    assert client.get("/api/v1/me/").status_code == 200
    assert secret_key(settings.FACTCHECK_HOME) == settings.SECRET_KEY
    assert list(machines.disagreements()) == []


def test_a_given_key_is_never_stored_and_another_is_noticed(start_web_server, monkeypatch, caplog):
    start_web_server("first", "a key that the admin chose")
    assert SigningKey.objects.get().made == ""
    start_web_server("second", "another key")
    assert "sign-ins do not carry over" in caplog.text
    monkeypatch.setenv("FACTCHECK_SECRET_KEY", "a key that the admin chose")
    assert list(machines.disagreements()) == [machines.OTHER_KEY]


def test_a_worker_with_another_storage_or_broker_is_named(use_storage, db, settings):
    use_storage("worker", "folder")
    machines.leave_mark()
    Worker.objects.create(name=worker_name(), queue="checks", seen_at=timezone.now())
    assert list(machines.disagreements()) == []
    settings.CELERY_BROKER_URL = "redis://127.0.0.1:1/0"
    assert "the same CELERY_BROKER_URL" in next(machines.disagreements())
    use_storage("web")
    assert "the same FACTCHECK_STORAGE" in next(machines.disagreements())


def test_one_process_at_a_time_may_migrate(transactional_db):
    def prepare():
        prepare_database()
        connection.close()

    other = threading.Thread(target=prepare)
    with schema_lock():
        other.start()
        other.join(1)
        assert other.is_alive()
    other.join()


def test_an_empty_database_gets_what_replaying_every_migration_gives(db, installation):
    """The tests' own database was made by `migrate`."""
    installation.environment["PYTHONPATH"] = str(ROOT)
    code = (
        "import json, jobs.database as ours, tests.support.database as tables; "
        "ours.prepare_database(); print(json.dumps(tables.description()))"
    )
    made = json.loads(installation.run("shell", "--no-imports", "-c", code).stdout)
    assert "annotations_answer" in made
    assert made == description()


def test_an_older_release_leaves_a_newer_database_alone(db):
    MigrationRecorder(connection).record_applied("corpus", "9999_from_the_future")
    with pytest.raises(UserError, match=r"newer Factcheck \(corpus.9999_from_the_future\)"):
        prepare_database()


@pytest.mark.stack
def test_sqlite_is_copied_before_it_is_upgraded(tmp_path):
    installed = Installation(tmp_path)
    installed.environment["DATABASE_URL"] = ""
    installed.run("migrate", "auth", "0011", "--skip-checks")
    copies = installed.home / "before-upgrade"
    copies.mkdir()
    for day in range(1, COPIES_KEPT + 1):
        (copies / f"2001010{day}-000000-schema-{day}.sqlite3").touch()

    assert str(copies) in installed.run("doctor", "--only", "database").stderr
    *older, newest = sorted(copies.iterdir())
    assert [copy.name[:8] for copy in older] == ["20010102", "20010103"]
    with closing(sqlite3.connect(newest)) as copy:
        latest = "SELECT max(name) FROM django_migrations WHERE app = 'auth'"
        assert copy.execute(latest).fetchone()[0].startswith("0011")
