"""An uploaded file's life: stored, previewed, imported by a worker, and then deleted."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from functools import partial
from tempfile import TemporaryFile
from typing import Any

from django.contrib.auth.models import User
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.utils import timezone

from annotations.interchange.importing import import_file
from annotations.interchange.preview import Preview, preview
from annotations.interchange.reading import ImportOptions
from annotations.interchange.undoing import recording
from annotations.interchange.unpacking import Progress
from annotations.models import Upload
from annotations.models.imports import KEEP_UNIMPORTED
from corpus.files import limits
from corpus.files.archives import Member, members_in
from corpus.models import Project
from corpus.text import one_line
from jobs.errors import UserError
from jobs.kinds import job
from jobs.models import Job, Queue
from jobs.running import Attempt
from jobs.storage import using_storage

RESUMED = "The import was interrupted, and is now complete. These counts cover only its last part."


def receive(project: Project, file: "File[Any]", user: User) -> Upload:
    name = one_line(file.name or "")[-255:] or "upload"
    limits.check_size(file.size, name)
    with using_storage("store the file"):
        return Upload.objects.create(project=project, name=name, file=file, added_by=user)


def options_of(upload: Upload) -> ImportOptions:
    return ImportOptions(**upload.options)


@contextmanager
def files_of(upload: Upload) -> Iterator[list[Member]]:
    """The upload's files, from a local copy, since an import reads them more than once."""
    # It has no name, so not even a killed process leaves it behind.
    with TemporaryFile() as copy:
        with using_storage(f"read “{upload.name}”"):
            try:
                with default_storage.open(upload.file.name or "uploads/none") as file:
                    copy.writelines(file.chunks())
                copy.flush()
            except FileNotFoundError as error:
                raise UserError(f"“{upload.name}” is no longer stored. Upload it again.") from error
        yield members_in(copy, upload.name)


def preview_of(upload: Upload, options: ImportOptions | None = None) -> Preview:
    try:
        with files_of(upload) as members:
            return preview(members, upload.name, options or options_of(upload))
    except UserError as error:
        return Preview(error=str(error))


def fitted(upload: Upload, options: ImportOptions) -> ImportOptions:
    """The options without the mapping of any column that the chosen sheet lacks."""
    if not options.columns:
        return options
    there = preview_of(upload, replace(options, columns={})).columns
    kept = {field: name for field, name in options.columns.items() if not name or name in there}
    return replace(options, columns=kept, format=options.format if kept else "")


@transaction.atomic
def configure(upload: Upload, options: ImportOptions, *, start: bool) -> Upload:
    """Save the options, and perhaps queue the import. A second click starts no second one."""
    upload = Upload.objects.select_for_update().get(pk=upload.pk)
    if upload.can_start:
        upload.options = asdict(options)
        upload.job = import_upload.enqueue(upload_id=upload.pk) if start else None
        upload.save(update_fields=["options", "job"])
    return upload


@job(Queue.INTAKE, name="annotations.tasks.import_upload")
def import_upload(attempt: Attempt, *, upload_id: int) -> dict[str, Any] | None:
    return run_import(upload_id, attempt.report)


def run_import(upload_id: int, progress: Progress) -> dict[str, Any] | None:
    upload = Upload.objects.filter(pk=upload_id).select_related("project", "added_by").first()
    if upload is None:  # Its project was deleted meanwhile.
        return None
    if upload.summary is None:
        with files_of(upload) as members:
            summary = import_file(
                upload.project,
                members,
                upload.name,
                options_of(upload),
                added_by=upload.added_by,
                progress=progress,
                recording=partial(recording, upload),
            )
        is_resumed = upload.job is not None and upload.job.attempts > 1
        upload.summary = {
            "headline": summary.headline,
            "added": summary.added,
            "notes": [RESUMED, *summary.notes] if is_resumed else summary.notes,
            "skipped": [str(problem) for problem in summary.skipped],
        }
        upload.save(update_fields=["summary"])
    _remove_file(upload)
    return {"added": upload.summary["added"], "skipped": len(upload.summary["skipped"])}


@transaction.atomic
def discard(upload: Upload) -> None:
    upload = Upload.objects.select_for_update().get(pk=upload.pk)
    if upload.is_importing:
        raise UserError("This file is being imported. Wait until that has finished.")
    if upload.is_being_undone:
        raise UserError("This import is being undone. Wait until that has finished.")
    _remove_file(upload)
    upload.delete()


def remove_stale_files() -> None:
    old = Upload.objects.filter(created_at__lt=timezone.now() - KEEP_UNIMPORTED).exclude(file="")
    for upload in old.exclude(job__state__in=Job.UNFINISHED):
        _remove_file(upload)


def _remove_file(upload: Upload) -> None:
    upload.file.delete(save=False)
    Upload.objects.filter(pk=upload.pk).update(file="")
