import hashlib
import json
import threading
import zipfile
from datetime import UTC, datetime
from pathlib import Path

import pytest
from django.apps import apps
from django.contrib.auth.models import User
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command
from django.db import IntegrityError, connection
from django.db.models import JSONField, Value
from django.test import Client
from django.utils import timezone

from annotations.models import Item
from corpus.models import Project, Sentence
from corpus.search import containing
from factcheck_site.backups.archive import stored_files
from factcheck_site.backups.making import back_up
from factcheck_site.machines import agree_on_secret_key
from jobs.models import Job, Worker
from tests.support.newsroom import build_newsroom
from tests.support.stack import Installation
from verification.models import ModelVersion, StoredDataset
from verification.registry.model_files import local_folder, store_folder

FIRST_RELEASE = Path(__file__).parents[1] / "fixtures" / "backup-format-1.zip"
AWKWARD = {"text": "😀 “café”\t\\N\r\n\u2028%s", "numbers": [0.1, 2**53 + 1], "none": None}


@pytest.fixture
def site(transactional_db, use_storage, tmp_path):
    """A newsroom with a row in nearly every table, a model, an upload and awkward values."""
    use_storage("old")
    room = build_newsroom()
    (tmp_path / "model").mkdir()
    (tmp_path / "model" / "weights").write_bytes(b"\0weights")
    room.version.storage_folder = store_folder(tmp_path / "model")
    room.version.save()
    room.admin.groups.add(room.group)
    room.project.library_uploads.create(name=AWKWARD["text"], content=bytes(range(256)))
    Job.objects.create(kind="json null", arguments=AWKWARD, result=Value(None, JSONField()))
    room.deleted_id = Job.objects.create(kind="deleted", state="failed").pk
    Job.objects.filter(kind="deleted").delete()
    return room


@pytest.fixture
def small_site(transactional_db, use_storage, project, tmp_path):
    use_storage("home")
    default_storage.save("uploads/one", ContentFile(b"an upload" * 100))
    call_command("backup", tmp_path / "site.zip")
    return tmp_path / "site.zip"


def everything():
    rows = {
        model._meta.label: list(model._base_manager.order_by("pk").values())
        for model in apps.get_models(include_auto_created=True)
    }
    return rows, {name: read(name) for name in stored_files()}


def read(name):
    with default_storage.open(name) as file:
        return file.read()


def members(archive):
    with zipfile.ZipFile(archive) as opened:
        return {name: opened.read(name) for name in opened.namelist()}


def write_archive(path, contents):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in contents.items():
            archive.writestr(name, content)


def edit(path, change):
    contents = members(path)
    manifest = json.loads(contents["manifest.json"])
    change(manifest, contents)
    write_archive(path, contents | {"manifest.json": json.dumps(manifest)})


def test_a_restore_brings_back_everything_into_another_storage(
    site, use_storage, settings, client_of, tmp_path
):
    agree_on_secret_key()
    signed_in, before = client_of(site.admin), everything()
    call_command("backup", tmp_path)
    [archive] = tmp_path.glob("factcheck-*.zip")
    assert archive.stat().st_mode & 0o077 == 0

    use_storage("new", "s3")
    settings.SECRET_KEY = "the new home's own key"
    User.objects.create_user("later")
    default_storage.save("uploads/later", ContentFile(b"later"))
    with pytest.raises(CommandError, match="already holds data"):
        call_command("restore", archive)
    call_command("restore", archive, "--replace")

    assert everything() == before
    item = Item.objects.earliest("pk")
    assert item in containing(Item.objects.all(), item.sentence.text, ["sentence__text"])
    Sentence.objects.filter(pk=item.sentence_id).update(text="Indexed after the restore.")
    assert item in containing(Item.objects.all(), "indexed", ["sentence__text"])
    assert Job.objects.filter(kind="json null", result__isnull=False).exists()
    assert (local_folder(site.version) / "weights").read_bytes() == b"\0weights"
    assert Job.objects.create(kind="next", fingerprint="same").pk > site.deleted_id
    with pytest.raises(IntegrityError):  # A partial constraint.
        Job.objects.create(kind="next", fingerprint="same")
    agree_on_secret_key()
    assert signed_in.get("/api/v1/me/").status_code == 200
    assert Client(headers={"Authorization": f"Bearer {site.token}"}).get("/api/v1/me/").json()


@pytest.mark.stack
def test_a_site_moves_from_one_kind_of_database_to_the_other_and_back(site, tmp_path):
    """With PostgreSQL for the tests, this goes to SQLite, and from there to PostgreSQL."""
    before = everything()
    call_command("backup", tmp_path / "there.zip")
    on_sqlite = Installation(tmp_path, FACTCHECK_TIME_ZONE="Asia/Kathmandu")
    on_sqlite.environment["DATABASE_URL"] = ""
    on_sqlite.run("restore", "there.zip")
    assert on_sqlite.run("backup", "back.zip").stdout == "back.zip\n"
    call_command("restore", tmp_path / "back.zip", "--replace")
    assert everything() == before
    assert Job.objects.create(kind="next", fingerprint="new").pk > site.deleted_id


def test_a_backup_of_a_busy_site_is_of_one_moment(small_site, project):
    def change(stage):
        if stage == "files":
            default_storage.delete("uploads/one")
        else:
            project.memberships.create(user=User.objects.create_user("late"))
        connection.close()

    waiting = {"files", "tables"}

    def meanwhile(progress):
        if progress.stage in waiting:
            waiting.remove(progress.stage)
            writer = threading.Thread(target=change, args=[progress.stage])
            writer.start()
            writer.join()

    manifest, _ = back_up(small_site, meanwhile)
    assert User.objects.count() == 2
    assert [manifest.tables[name].rows for name in ("auth.user", "corpus.membership")] == [1, 1]
    assert manifest.files == {}


def cut_short(path):
    path.write_bytes(path.read_bytes()[:-200])


def flip_a_byte(path):
    path.write_bytes(path.read_bytes().replace(b"an upload", b"an uplord", 1))


def escaping(name):
    def change(manifest, contents):
        manifest["files"][name] = hashlib.sha256(b"out").hexdigest()
        contents[f"storage/{name}"] = b"out"

    return lambda path: edit(path, change)


def lose_the_users(manifest, contents):
    manifest["tables"]["auth.user"]["rows"] = 0
    contents["tables/auth.user.jsonl"] = b""


def test_a_bad_archive_is_named_and_changes_nothing(small_site, tmp_path):
    default_storage.delete("uploads/one")
    User.objects.create_user("later")
    good, before = small_site.read_bytes(), everything()
    newer = {"corpus": "9999_from_the_future"}
    for spoil, message in [
        (cut_short, "cut short"),
        (flip_a_byte, "damaged"),
        (lambda path: path.write_text("notes"), "not a backup"),
        (lambda path: path.unlink(), "Cannot read"),
        (lambda path: edit(path, lambda _, it: it.pop("storage/uploads/one")), "damaged"),
        (lambda path: edit(path, lambda it, _: it.update(format=2)), "newer Factcheck"),
        (lambda path: edit(path, lambda it, _: it["migrations"].update(newer)), "newer Factcheck"),
        (escaping("uploads/../../escaped"), "no name for a stored file"),
        (escaping(f"{tmp_path}/escaped"), "no name for a stored file"),
        (lambda path: edit(path, lose_the_users), "failed while checking the references"),
    ]:
        small_site.write_bytes(good)
        spoil(small_site)
        with pytest.raises(CommandError, match=message):
            call_command("restore", small_site, "--replace")
        assert everything() == before
    assert not list(tmp_path.rglob("escaped"))


def test_nothing_is_restored_under_running_workers(small_site):
    Worker.objects.create(name="busy", queue="checks", seen_at=timezone.now())
    with pytest.raises(CommandError, match="Stop `factcheck serve`"):
        call_command("restore", small_site, "--replace")


def test_a_backup_that_fails_leaves_the_earlier_one(small_site, tmp_path):
    def interrupt(progress):
        raise KeyboardInterrupt

    earlier = small_site.read_bytes()
    with pytest.raises(KeyboardInterrupt):
        back_up(small_site, interrupt)
    assert small_site.read_bytes() == earlier
    assert not list(tmp_path.glob("*.partial"))

    (tmp_path / "notes.txt").write_text("notes")
    with pytest.raises(CommandError, match="is not a backup"):
        call_command("backup", tmp_path / "notes.txt")
    with pytest.raises(CommandError, match=r"Cannot write .* No such file"):
        call_command("backup", tmp_path / "absent" / "site.zip")


def test_a_backup_from_a_machine_with_the_wrong_storage_says_so(small_site):
    version = ModelVersion.objects.create(task="spans", storage_folder="models/elsewhere")
    with pytest.raises(CommandError, match=f"without the files of model #{version.pk}"):
        call_command("backup", small_site)


def test_format_1_opens_and_is_migrated_forward(transactional_db, use_storage, tmp_path):
    """Written out by hand, so that it stays what the first release wrote. Never change it."""
    use_storage("home")
    user = {
        "id": 7,
        "password": "!",
        "last_login": None,
        "is_superuser": True,
        "username": "ada",
        "first_name": "",
        "last_name": "",
        "email": "",
        "is_staff": True,
        "is_active": True,
        "date_joined": "2026-03-29T01:30:00.123456+00:00",
    }
    dataset = {"id": 1, "name": "stsb", "storage_folder": "datasets/abc"}
    rows = {"auth.user": user, "verification.storeddataset": dataset}
    ours = ("jobs", "corpus", "annotations", "verification", "factcheck_site", "sessions")
    manifest = {
        "format": 1,
        "release": "0.1.0",
        "created_at": "2026-12-01T00:00:00+00:00",
        # Behind even for the first release, so that there is always something to migrate.
        "migrations": dict.fromkeys(ours, "0001_initial")
        | {
            "auth": "0011_update_proxy_permissions",
            "contenttypes": "0002_remove_content_type_name",
        },
        "tables": {
            label: {"columns": list(row), "rows": 1, "last_id": 9} for label, row in rows.items()
        },
        "files": {"datasets/abc/train.csv": hashlib.sha256(b"a,b,5").hexdigest()},
    }
    contents = {
        f"tables/{it}.jsonl": json.dumps([*row.values()]) + "\n" for it, row in rows.items()
    }
    contents |= {"manifest.json": json.dumps(manifest), "storage/datasets/abc/train.csv": "a,b,5"}
    write_archive(tmp_path / "first.zip", contents)

    call_command("restore", tmp_path / "first.zip")
    assert User.objects.get().date_joined == datetime(2026, 3, 29, 1, 30, 0, 123456, UTC)
    assert read(f"{StoredDataset.objects.get().storage_folder}/train.csv") == b"a,b,5"
    assert StoredDataset.objects.create(name="next").pk == 10
    call_command("migrate", "--check")


def test_a_whole_site_from_the_first_release_is_restored(transactional_db, use_storage, client_of):
    """The first release wrote this archive, with rows in all our tables. Never make it again."""
    use_storage("home")
    call_command("restore", FIRST_RELEASE)
    call_command("migrate", "--check")

    manifest = json.loads(members(FIRST_RELEASE)["manifest.json"])
    held = {label: table["rows"] for label, table in manifest["tables"].items()}
    held["jobs.worker"] = 0
    # The upgrade lists each rated abstract's passages as evidence.
    held["annotations.evidence"] += Item.objects.filter(abstract__passages__isnull=False).count()
    # It also lists the starters that the release did not have.
    held["verification.modelversion"] += ModelVersion.objects.filter(task="judge").count()
    for label in ("auth.permission", "contenttypes.contenttype"):  # A later release adds to these.
        assert apps.get_model(label).objects.count() >= held.pop(label)
    rows = {label.lower(): len(found) for label, found in everything()[0].items()}
    assert {label: rows[label] for label in held} == held
    assert set(stored_files()) == set(manifest["files"])

    assert Job.objects.get(kind="json null").arguments == AWKWARD
    project = Project.objects.get(name="The quokka desk")
    assert bytes(project.library_uploads.get(name=AWKWARD["text"]).content) == bytes(range(256))
    version = ModelVersion.objects.exclude(storage_folder="").get()
    assert (local_folder(version) / "weights").read_bytes() == b"\0weights"
    client, api = client_of(User.objects.get(username="admin")), f"/api/v1/projects/{project.slug}"
    assert "Psst-answer" in client.get(f"{api}/items/").text
    assert "Valley survey" in client.get(f"{api}/claims/").text


def test_a_missing_folder_does_not_become_a_file_that_each_backup_replaces(small_site, tmp_path):
    nightly = tmp_path / "nightly"
    with pytest.raises(CommandError, match="nightly/ is not a folder"):
        call_command("backup", f"{nightly}/")
    assert not nightly.exists()

    small_site.rename(nightly)
    earlier = nightly.read_bytes()
    with pytest.raises(CommandError, match="nightly is not a folder"):
        call_command("backup", nightly)
    assert nightly.read_bytes() == earlier
