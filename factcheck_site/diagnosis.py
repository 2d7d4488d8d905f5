"""Tests of everything that an installation depends on."""

import shutil
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from uuid import uuid4

from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import DatabaseError, connection

from corpus.confidential import asking_about
from corpus.evidence.sources import probe_sources
from corpus.files.problems import counted
from corpus.mail import has_mail, probe_mail
from corpus.models import Project
from corpus.services import probe_services
from factcheck_site.celery import app
from factcheck_site.machines import MARKS, disagreements, settings_for_more_machines
from jobs.database import prepare_database
from jobs.errors import UserError
from jobs.models import Queue, Worker
from jobs.storage import storage_place, using_storage
from ml.cards import PANEL
from ml.errors import ModelError
from ml.progress import OnProgress
from ml.records import EvidenceExample, JudgeExample, SentenceExample, SpanExample, SupportExample
from notifications.models import Delivery
from verification.models import ModelVersion, Task
from verification.registry import serving
from verification.registry.model_files import local_folder
from verification.registry.versions import active_version

USUAL_PARTS = ("database", "workers", "models", "services", "mail")
PARTS = (*USUAL_PARTS, "gpu")
LOW_DISK_BYTES = 10**9
SAMPLES = {
    Task.SPANS.value: SpanExample("A trial found that walking lowers blood sugar.", (2, 7)),
    Task.SUPPORT.value: SupportExample("Walking lowers blood sugar", ("Glucose fell in walkers.",)),
    Task.CHECKWORTHY.value: SentenceExample("Walking lowers blood sugar."),
    Task.SELECTION.value: EvidenceExample("Walking lowers blood sugar", ("Glucose fell.",)),
    Task.STANCE.value: EvidenceExample("Walking lowers blood sugar", ("Glucose fell.",)),
    Task.JUDGE.value: JudgeExample("Walking lowers blood sugar", ("Glucose fell in walkers.",)),
    Task.STRENGTH.value: SentenceExample("Walking lowers blood sugar."),
}


class Result(NamedTuple):
    name: str
    ok: bool
    detail: str


def diagnose(parts: list[str], on_progress: OnProgress) -> Iterator[Result]:
    if set(parts) & set(USUAL_PARTS):
        yield from _installation(parts, on_progress)
    if "gpu" in parts:
        yield from _gpu()


def _installation(parts: list[str], on_progress: OnProgress) -> Iterator[Result]:
    database = _attempt("Database", _database)
    if "database" in parts or not database.ok:
        yield database
        yield _attempt("Disk", _disk)
        yield _attempt("Storage", _storage)
    if "workers" in parts and database.ok:
        yield _attempt("Broker", _broker)
        for queue in Queue:
            yield _attempt(f"{queue.label} worker", partial(_worker, queue))
        yield _attempt("Machines", _machines)
    if "models" in parts and database.ok:
        scopes = [None, *Project.objects.filter(is_scratch=False)]
        for version in dict.fromkeys(active_version(t, scope) for t in Task for scope in scopes):
            yield _attempt(version.get_task_display(), partial(_model, version, on_progress))
    if "services" in parts:
        if settings.OFFLINE:
            yield Result("Outside services", True, "not asked, because FACTCHECK_OFFLINE is set")
        else:
            with asking_about():
                probes = [*probe_services(), *(probe_sources() if database.ok else [])]
            yield from (Result(probe.name, probe.ok, probe.detail) for probe in probes)

    if "mail" in parts:
        yield _attempt("Mail", _mail)
        if database.ok:
            yield _attempt("Deliveries", _deliveries)


def _gpu() -> Iterator[Result]:
    # Imported here because torch takes seconds, and flair more, which the other parts are spared.
    from ml.devices import device_to_try

    try:
        device, description = device_to_try(settings.DEVICE)
    except ModelError as error:
        yield Result("GPU", False, str(error))
        return
    yield Result("GPU", True, description)

    from ml.rehearsal.checks import Rehearsal
    from ml.rehearsal.miniatures import make_miniatures

    with TemporaryDirectory() as work:
        for miniature in make_miniatures(Path(work)):
            yield _attempt(miniature.name, Rehearsal(miniature, device, Path(work)).run)


def _attempt(name: str, test: Callable[[], str]) -> Result:
    try:
        return Result(name, True, test())
    except (UserError, ModelError) as error:
        return Result(name, False, str(error))


def _database() -> str:
    try:
        prepare_database()
    except DatabaseError as error:
        raise UserError(f"{' '.join(str(error).split())}. Check DATABASE_URL.") from error
    return f"{connection.display_name}, {connection.settings_dict['NAME']}"


def _disk() -> str:
    free = shutil.disk_usage(settings.FACTCHECK_HOME).free
    detail = f"{free / 10**9:.1f} GB free in {settings.FACTCHECK_HOME}"
    if free < LOW_DISK_BYTES:
        raise UserError(f"Only {detail}. Free some space before you train.")
    return detail


def _storage() -> str:
    with using_storage("write to the storage"):
        default_storage.delete(default_storage.save(f"{MARKS}/{uuid4().hex}", ContentFile(b"test")))
    return storage_place()


def _machines() -> str:
    if problems := list(disagreements()):
        raise UserError(" ".join(problems))
    if unset := settings_for_more_machines():
        return f"this one only; for more, set {', '.join(unset)}"
    return "every running worker has this database and storage"


def _broker() -> str:
    with app.connection_for_write() as broker:
        try:
            broker.ensure_connection(max_retries=0)
        except Exception as error:  # Each transport has its own errors.
            raise UserError(f"{error} Check CELERY_BROKER_URL.") from error
        return str(broker.as_uri())  # Without its password.


def _mail() -> str:
    return probe_mail() if has_mail() else "none is sent, because FACTCHECK_SMTP_URL is not set"


def _deliveries() -> str:
    failing = Delivery.objects.filter(state=Delivery.State.WAITING).exclude(error="")
    if last := failing.select_related("project").last():
        raise UserError(
            f"{counted(failing.count(), 'message')} could not be sent yet. The latest is for "
            f"“{last.project}”: {last.error}"
        )
    return "no mail or webhook is waiting after a failure"


def _worker(queue: Queue) -> str:
    if names := list(Worker.objects.alive().filter(queue=queue).values_list("name", flat=True)):
        return ", ".join(names)
    raise UserError(f"None is running. Run `factcheck serve`, or `factcheck worker {queue}`.")


def _model(version: ModelVersion, on_progress: OnProgress) -> str:
    if version.variant == PANEL:
        return f"{version} is made of the verifier and the stance model"
    # An answer from the cache would prove nothing.
    model = serving.load(version.task, local_folder(version), on_progress, cached=False)
    model.predict([SAMPLES[version.task]])
    return f"{version} loads and predicts{', with 8-bit weights' if model.is_int8 else ''}"
