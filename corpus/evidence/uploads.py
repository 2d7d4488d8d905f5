"""Files sent to the library's page or API. A worker reads them, since a zip can take minutes."""

from dataclasses import asdict
from typing import Any

from django.core.files import File
from django.db import transaction
from django.db.models import QuerySet

from corpus.evidence.documents import add_contents, checked_contents
from corpus.files import limits
from corpus.files.archives import members_of
from corpus.files.notes import checked_encoding, reading_files
from corpus.files.problems import PROBLEMS_LISTED
from corpus.models import LibraryUpload, Project
from corpus.text import one_line
from jobs.errors import UserError
from jobs.kinds import job
from jobs.models import Job, Queue
from jobs.running import Attempt


@transaction.atomic
def receive(
    project: Project, file: "File[Any]", *, skip_bad_rows: bool = False, encoding: str = ""
) -> Job:
    name = one_line(file.name or "")[-255:] or "upload"
    limits.check_size(file.size, name)
    upload = project.library_uploads.create(
        name=name, content=file.read(), skip_bad_rows=skip_bad_rows
    )
    named = {"encoding": checked_encoding(encoding)} if encoding else {}
    upload.job = add_to_library.enqueue(project_id=project.pk, upload_id=upload.pk, **named)
    upload.save(update_fields=["job"])
    return upload.job


def latest_uploads(project: Project) -> QuerySet[LibraryUpload]:
    return project.library_uploads.defer("content").select_related("job").order_by("-pk")


@job(Queue.INTAKE, name="corpus.evidence.uploads.add_to_library")
def add_to_library(
    attempt: Attempt, *, project_id: int, upload_id: int, encoding: str = ""
) -> dict[str, Any] | None:
    row = LibraryUpload.objects.filter(project=project_id, pk=upload_id)
    upload = row.first()
    if upload is None:  # Its project was deleted meanwhile.
        return None
    try:
        with reading_files(encoding) as notes:
            contents = checked_contents(
                members_of(bytes(upload.content), upload.name),
                upload.name,
                skip_bad_rows=upload.skip_bad_rows,
                on_progress=attempt.on_progress,
            )
    except UserError:
        row.update(content=b"")
        raise
    added = add_contents(upload.project, contents, attempt.on_progress)
    result = asdict(added) | {"headline": str(added), "skipped": added.skipped[:PROBLEMS_LISTED]}
    result["notes"] = notes.lines
    # Together, so that a crash in between cannot leave a job to be run again with no file.
    with transaction.atomic():
        row.update(content=b"")
        attempt.finish(Job.State.SUCCEEDED, result=result)
    return result
