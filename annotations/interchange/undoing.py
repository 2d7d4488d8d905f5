"""Taking back an import that nobody has worked on: its new texts, papers and library documents."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import transaction
from django.db.models import Exists, F, Max, OuterRef, Q, QuerySet
from django.utils import timezone

from annotations.interchange.unpacking import Progress
from annotations.items.locking import lock_rows
from annotations.items.sync import retire_article
from annotations.models import Answer, Item, Lease, Upload, VerdictChange
from corpus.articles import take_turn
from corpus.bulk import batches, let_writers_in
from corpus.files.problems import counted
from corpus.models import Article, Citation
from corpus.scopes import want_detection
from jobs.errors import UserError
from jobs.kinds import job
from jobs.models import Queue
from jobs.running import Attempt

REMOVED_AT_A_TIME = 100
WORKED_ON = (
    "People have answered, decided or begun some of what this import added, so it cannot be undone."
)


@contextmanager
def recording(upload: Upload) -> Iterator[None]:
    """Note the rows that one batch of the import adds, in the batch's own transaction."""
    with transaction.atomic():
        take_turn(upload.project)
        kinds = _kinds(upload)
        before = {kind: _last_id(rows) for kind, rows in kinds.items()}
        yield
        for kind, rows in kinds.items():
            if not rows.filter(pk__gt=before[kind]).exists():
                continue
            ranges = upload.stored.setdefault(kind, [])
            if not ranges or rows.filter(pk__gt=ranges[-1][1], pk__lte=before[kind]).exists():
                ranges.append([before[kind], 0])
            ranges[-1][1] = _last_id(rows)
        upload.save(update_fields=["stored"])


@transaction.atomic
def start(upload: Upload) -> Upload:
    """Have a worker undo the import. Asking twice undoes it once."""
    upload = Upload.objects.select_for_update().get(pk=upload.pk)
    if upload.is_being_undone or upload.is_undone:
        return upload
    if not upload.can_undo:
        raise UserError("This import is still running, or added nothing that can be removed.")
    _check_untouched(upload, _added(upload, "articles"))
    upload.undo_job = undo_import.enqueue(project_id=upload.project_id, upload_id=upload.pk)
    upload.save(update_fields=["undo_job"])
    return upload


@job(Queue.INTAKE, name="annotations.interchange.undoing.undo_import")
def undo_import(attempt: Attempt, *, project_id: int, upload_id: int) -> None:
    upload = Upload.objects.filter(project=project_id, pk=upload_id).first()
    if upload and upload.stored:
        _undo(upload, attempt.report)


def _undo(upload: Upload, progress: Progress) -> None:
    _check_untouched(upload, _added(upload, "articles"))
    for ids in _turns(_added(upload, "articles"), progress):
        _remove_articles(upload, ids)
    unused = _added(upload, "papers").filter(
        ~Exists(Citation.objects.filter(paper=OuterRef("pk"))),
        ~Exists(Item.objects.filter(abstract__paper=OuterRef("pk"))),
    )
    for rows in (unused, _added(upload, "documents")):
        for ids in _turns(rows, progress):
            with transaction.atomic():
                rows.filter(pk__in=ids).delete()

    notes = []
    if count := _added(upload, "papers").count():
        notes.append(f"Kept {counted(count, 'paper')} that other articles cite.")
    if count := _added(upload, "answers").count():
        notes.append(f"Kept {counted(count, 'answer')} to items that were here before.")
    if upload.summary:
        headline = "This import was undone."
        upload.summary |= {"headline": headline, "notes": notes, "skipped": []}
    upload.stored = {}
    upload.save(update_fields=["summary", "stored"])


def _turns(rows: QuerySet[Any], progress: Progress) -> Iterator[list[int]]:
    ids = list(rows.order_by("-pk").values_list("pk", flat=True))
    for number, batch in enumerate(batches(ids, REMOVED_AT_A_TIME)):
        if number:
            let_writers_in()
        progress(number * REMOVED_AT_A_TIME, len(ids), "Undoing the import…")
        yield batch


@transaction.atomic
def _remove_articles(upload: Upload, ids: list[int]) -> None:
    take_turn(upload.project)
    articles = Article.objects.filter(pk__in=ids)
    lock_rows(Item.objects.filter(sentence__article__in=ids))
    _check_untouched(upload, articles)
    earlier = list(Article.objects.filter(replaced_by__in=ids).exclude(pk__in=ids))
    successors = dict(articles.values_list("pk", "replaced_by"))
    articles.delete()
    # A version that the import replaced is the newest again, unless another has come since.
    for article in earlier:
        while article.replaced_by_id in successors:
            article.replaced_by_id = successors[article.replaced_by_id]
        article.save(update_fields=["replaced_by"])
        retire_article(article.pk)  # It syncs the items, and so also brings them back.
    want_detection(upload.project_id, earlier)


def _check_untouched(upload: Upload, articles: QuerySet[Article]) -> None:
    """A later import's answers are people's work too."""
    is_carried = Q(item__carried_from__isnull=False, updated_at__lt=F("item__created_at"))
    answers = Answer.objects.filter(~is_carried, item__sentence__article__in=articles)
    rulings = VerdictChange.objects.filter(verdict__sentence__article__in=articles)
    drafts = Lease.objects.filter(item__sentence__article__in=articles, draft__isnull=False)
    if (
        answers.exclude(_among(upload, "answers"), user=None).exists()
        or rulings.exclude(changed_by=None).exists()
        or drafts.filter(expires_at__gt=timezone.now()).exists()
    ):
        raise UserError(WORKED_ON)


def _kinds(upload: Upload) -> dict[str, QuerySet[Any]]:
    project = upload.project
    return {
        "articles": project.articles.all(),
        "papers": project.papers.all(),
        "documents": project.library_documents.all(),
        "answers": Answer.objects.filter(item__project=project, user=None),
    }


def _added(upload: Upload, kind: str) -> QuerySet[Any]:
    return _kinds(upload)[kind].filter(_among(upload, kind))


def _among(upload: Upload, kind: str) -> Q:
    among = Q(pk__in=[])
    for after, last in upload.stored.get(kind, []):
        among |= Q(pk__gt=after, pk__lte=last)
    return among


def _last_id(rows: QuerySet[Any]) -> int:
    """Of the whole table, which its index tells at once."""
    last: int = rows.model.objects.aggregate(last=Max("pk", default=0))["last"]
    return last
