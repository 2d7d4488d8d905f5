"""Models and data sets on their way from one machine to another, and a disk that fills up."""

import resource
from contextlib import contextmanager
from datetime import timedelta

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from factcheck_site.home import storage_at
from jobs.errors import UserError
from jobs.models import Job, Queue
from jobs.storage import stored_under
from ml import hub
from ml.cards import Card
from ml.progress import ignore_progress
from ml.recipes import RECIPES
from ml.recipes.encoders import TINY_RANKER
from tests.support.public_data import write_public_data
from verification import tasks
from verification.models import ModelVersion, TrainingRun
from verification.registry import stored_folders
from verification.registry.dataset_files import data_folder, fetch_public_data, is_fetched
from verification.registry.model_files import local_folder, store_folder
from verification.registry.versions import activate, active_version, starter
from verification.training import launching, running
from verification.training.checkpoints import drop_needless_checkpoints, work_folder

FILES = {"card.json": b"{}", "encoder/weights": b"w" * 3_000_000}


def contents(folder):
    files = filter(lambda path: path.is_file(), folder.rglob("*"))
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


@contextmanager
def files_limited_to(size):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.fixture
def store_version(make_version, tmp_path):
    for name, content in FILES.items():
        (tmp_path / "model" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "model" / name).write_bytes(content)

    def store():
        version = make_version()
        version.storage_folder = store_folder(tmp_path / "model")
        version.save()
        return version

    return store


def tiny_run(**changes):
    recipe = RECIPES["support-cpu"].to_dict() | {"encoder": TINY_RANKER, "epochs": 1} | changes
    return TrainingRun(task="support", stored_recipe=recipe, dataset="beyond_belief")


@pytest.mark.parametrize("place", ["folder", "s3"])
def test_a_model_is_copied_once_and_dropped_when_it_is_deleted(
    use_storage, store_version, place, django_capture_on_commit_callbacks
):
    use_storage("trainer", place)
    version, twin = store_version(), store_version()
    use_storage("checker", place)
    copy = local_folder(version)
    assert contents(copy) == FILES
    default_storage.delete(f"{version.storage_folder}/card.json")
    assert local_folder(version) == copy

    with django_capture_on_commit_callbacks(execute=True):
        version.delete()
    local_folder(starter("spans"))
    assert not copy.exists()
    assert all(name.startswith(twin.storage_folder) for name in stored_under("models"))
    assert contents(local_folder(twin)) == FILES


@pytest.mark.parametrize("place", ["home", "s3"])
def test_what_a_killed_worker_half_stored_is_deleted_later(
    use_storage, store_version, tmp_path, monkeypatch, place
):
    use_storage("trainer", place)
    tasks.clear_storage.function(None)
    store_version()
    store_folder(tmp_path / "model")  # Whole, and perhaps another database's.
    default_storage.delete(stored_folders.listing_of(store_version().storage_folder))
    default_storage.save("models/notes/mine.txt", ContentFile(b"mine"))
    kept = set(stored_under("models"))
    half = default_storage.save(f"models/{'0' * 64}/encoder/weights", ContentFile(b"w"))

    tasks.clear_storage.function(None)
    assert set(stored_under("models")) == kept | {half}
    monkeypatch.setattr(stored_folders, "ABANDONED_AFTER", timedelta(minutes=-1))
    tasks.clear_storage.function(None)
    assert set(stored_under("models")) == kept


def test_one_machine_uses_a_model_where_it_is_stored(use_storage, store_version, settings):
    use_storage("only")
    folder = local_folder(store_version())
    assert folder.is_relative_to(settings.MEDIA_ROOT)
    assert contents(folder) == FILES


@pytest.mark.parametrize("damaged", ["/encoder/weights", ".json"])
def test_a_damaged_model_is_refused_whole(use_storage, store_version, settings, damaged):
    use_storage("checker", "folder")
    version = store_version()
    default_storage.delete(version.storage_folder + damaged)
    with pytest.raises(UserError, match="FACTCHECK_STORAGE is the same on every machine"):
        local_folder(version)
    default_storage.save(version.storage_folder + damaged, ContentFile(b"other"))
    with pytest.raises(UserError, match="does not match its digest"):
        local_folder(version)
    assert not list(settings.FACTCHECK_HOME.rglob("card.json"))


def test_a_bucket_that_does_not_exist_is_named(use_storage, store_version, settings):
    use_storage("trainer", "s3")
    settings.SHARED_STORAGE = "s3://absent"
    settings.STORAGES = settings.STORAGES | {"default": storage_at("s3://absent")}
    with pytest.raises(UserError, match=r"Cannot store the model: .*bucket.*s3://absent"):
        store_version()


@pytest.mark.parametrize("place", ["models", "ftp://host/models", "s3://key:secret@bucket"])
def test_a_storage_is_a_full_path_or_a_bucket(place):
    with pytest.raises(ImproperlyConfigured, match="FACTCHECK_STORAGE must be"):
        storage_at(place)


def test_a_full_disk_leaves_no_part_of_a_model(use_storage, store_version, settings, tmp_path):
    use_storage("checker", "folder")
    version = store_version()
    stored = list(stored_under("models"))
    with files_limited_to(2_000_000):
        with pytest.raises(UserError, match="Cannot store the model, because a disk is full"):
            store_folder(tmp_path / "model")
        with pytest.raises(UserError, match="to this machine, because a disk is full"):
            local_folder(version)
    assert list(stored_under("models")) == stored
    assert contents(local_folder(version)) == FILES


@pytest.mark.models
def test_a_run_that_fills_the_disk_fails_visibly_and_spares_the_active_model(
    use_storage, store_version, run_jobs, settings
):
    use_storage("only")
    write_public_data(settings.DATASETS_DIR)
    active = store_version()
    activate(active, None, None)
    run = tiny_run()
    assert launching.check(run).problems == []
    hub.locate(TINY_RANKER)  # A download must not meet the limit.
    launching.launch(run)
    with files_limited_to(30_000_000):
        run_jobs(Queue.TRAINING)

    run.job.refresh_from_db()
    assert run.job.state == Job.State.FAILED
    assert run.job.error.startswith("The disk is full")
    assert sum(map(len, contents(work_folder(run)).values())) < 1_000_000
    assert list(ModelVersion.objects.filter(is_starter=False)) == [active_version("spans")]
    assert contents(local_folder(active)) == FILES


def test_a_run_that_two_attempts_finish_has_one_version(use_storage, tmp_path, transactional_db):
    use_storage("only")
    run = tiny_run()
    run.save()
    (tmp_path / "model").mkdir()
    card = Card("support", run.recipe, 1, "digest")
    first, second = (running._record(run, store_folder(tmp_path / "model"), card) for _ in "12")
    assert first == second == ModelVersion.objects.get(is_starter=False)
    assert list(stored_under("models")) == [f"{first.storage_folder}.json"]


def test_checkpoints_are_kept_only_for_unfinished_runs(use_storage, make_version):
    use_storage("trainer")
    unfinished, finished, deleted = runs = [tiny_run() for _ in range(3)]
    finished.version = make_version()
    for run in runs:
        run.save()
        work_folder(run).mkdir(parents=True)
    deleted.delete()
    drop_needless_checkpoints()
    assert list(work_folder(unfinished).parent.iterdir()) == [work_folder(unfinished)]


def test_a_data_set_reaches_other_machines_also_when_fetched_again(use_storage, db, tmp_path):
    source = write_public_data(tmp_path / "source")
    for edition in ("first", "second"):
        (source / "beyond_belief/support/example_output.txt").write_text(edition)
        use_storage("fetcher", "folder")
        fetch_public_data("beyond_belief", source, ignore_progress)
        use_storage("trainer", "folder")
        assert is_fetched("beyond_belief")
        assert contents(source).items() <= contents(data_folder()).items()
    assert len(default_storage.listdir("datasets")[0]) == 1
    assert not is_fetched("stsb")


@pytest.mark.parametrize(("place", "problems"), [("home", 2), ("folder", 0)])
def test_files_are_left_to_the_training_machine_to_check(
    use_storage, db, settings, place, problems
):
    use_storage("web", place)
    write_public_data(settings.DATASETS_DIR)
    elsewhere = {"encoder": "/gpu/encoder", "stages": ["medical"], "medical_file": "/gpu/sts.csv"}
    assert len(launching.check(tiny_run(**elsewhere)).problems) == problems
    assert "Set it above 0" in launching.check(tiny_run(**elsewhere, batch_size=0)).problems[0]
