"""The documents in a project's evidence library. Adding one again adds nothing."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from django.db import transaction
from django.db.models import Q, QuerySet

from corpus.bulk import batches
from corpus.evidence.files import Contents, read_documents
from corpus.evidence.records import DocumentDraft, digest
from corpus.files.archives import Member, members_of
from corpus.files.problems import BadRowsError, counted
from corpus.links import url_key
from corpus.models import LibraryDocument, Passage, Project
from corpus.text import one_line, storable
from jobs.errors import UserError
from ml.progress import OnProgress, Progress, ignore_progress


@dataclass
class Added:
    documents: int = 0
    sentences: int = 0
    # The files of other kinds in a zip or a folder.
    left_out: int = 0
    skipped: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        what = f"{counted(self.sentences, 'sentence')} and {counted(self.documents, 'document')}"
        parts = [
            f"Added {what}." if self.sentences else "The library has all of it already.",
            self.left_out and f"Left out {counted(self.left_out, 'file')} of other kinds.",
            self.skipped and f"Skipped {counted(len(self.skipped), 'row')} that cannot be read.",
        ]
        return " ".join(part for part in parts if isinstance(part, str))


def documents_of(project: Project, name: str = "") -> QuerySet[LibraryDocument]:
    """Those with `name` in their title, URL or file name, newest first."""
    named = Q(title__icontains=name) | Q(url__icontains=name) | Q(file_name__icontains=name)
    return project.library_documents.filter(named if name else Q()).order_by("-pk")


def uploaded_with(document: LibraryDocument) -> QuerySet[LibraryDocument]:
    """The document, and the others that its file brought."""
    same_file = Q(file_name=document.file_name, upload_key=document.upload_key)
    which = same_file if document.file_name else Q(pk=document.pk)
    return document.project.library_documents.filter(which)


def remove(document: LibraryDocument, *, whole_file: bool = False) -> str:
    """Evidence found in it is a copy, and stays. Returns what to tell the user."""
    alone = LibraryDocument.objects.filter(pk=document.pk)
    count, _ = (uploaded_with(document) if whole_file else alone).delete()
    return f"Removed {counted(count, 'document')} from the library."


def add_documents(project: Project, content: bytes, name: str) -> Added:
    """Add all that a file or a zip holds, or nothing if a part of it cannot be read."""
    return add_contents(project, checked_contents(members_of(content, name), name))


def checked_contents(
    members: Sequence[Member],
    name: str,
    *,
    skip_bad_rows: bool = False,
    on_progress: OnProgress = ignore_progress,
) -> Contents:
    contents = read_documents(members, name, on_progress)
    if contents.problems and not (skip_bad_rows and contents.documents):
        raise BadRowsError(contents.problems, "Nothing was added. Mend the file and try again.")
    if not contents.documents:
        raise UserError(
            f"“{name}” holds no text for the library. Give HTML, Markdown, text, a table with a "
            "“text” column, or a zip of those."
        )
    return contents


def add_contents(
    project: Project, contents: Contents, on_progress: OnProgress = ignore_progress
) -> Added:
    added = store_documents(project, contents.documents, on_progress)
    added.left_out, added.skipped = contents.left_out, [*map(str, contents.problems)]
    return added


def add_passages(project: Project, passages: Iterable[Passage]) -> None:
    """Evidence that an import brought for its own claims may serve other claims too."""
    drafts = (
        DocumentDraft((one_line(each.text),), each.source_title, each.source_url, is_excerpt=True)
        for each in passages
    )
    store_documents(project, drafts)


def store_documents(
    project: Project, drafts: Iterable[DocumentDraft], on_progress: OnProgress = ignore_progress
) -> Added:
    """Each batch commits, unless the caller is atomic."""
    gathered: dict[str, list[DocumentDraft]] = {}
    for draft in _with_titles_joined(drafts):
        gathered.setdefault(_key(draft), []).append(draft)
    # Not random, so that an upload which is interrupted and resumed is still one upload.
    upload_key = digest(*gathered)
    added, done = Added(), 0
    for batch in batches(gathered):
        on_progress(Progress(stage="storing", done=done, total=len(gathered), message="Storing…"))
        _store_batch(project, {key: gathered[key] for key in batch}, upload_key, added)
        done += len(batch)
    return added


@transaction.atomic
def _store_batch(
    project: Project, gathered: dict[str, list[DocumentDraft]], upload_key: str, added: Added
) -> None:
    # Writers to one project take turns, so that neither loses the other's sentences.
    Project.objects.select_for_update(no_key=True).get(pk=project.pk)
    stored = {each.key: each for each in project.library_documents.filter(key__in=gathered)}
    new: list[LibraryDocument] = []
    grown: list[LibraryDocument] = []
    for key, drafts in gathered.items():
        document = stored.get(key) or _empty_document(project, key, drafts[0])
        given = (storable(sentence) for draft in drafts for sentence in draft.sentences)
        document.sentences = list(dict.fromkeys([*document.sentences, *given]))
        if more := len(document.sentences) - document.size:
            # One that several uploads have added to is not removed with any of them.
            document.upload_key = key if document.pk else upload_key
            document.size += more
            added.sentences += more
            (grown if document.pk else new).append(document)
    added.documents += len(LibraryDocument.objects.bulk_create(new))
    LibraryDocument.objects.bulk_update(grown, ["sentences", "size", "upload_key"], batch_size=100)


def _empty_document(project: Project, key: str, draft: DocumentDraft) -> LibraryDocument:
    return LibraryDocument(
        project=project,
        key=key,
        title=one_line(draft.title),
        url=storable(draft.url),
        file_name=one_line(draft.file_name),
        sentences=[],
        size=0,
    )


def _with_titles_joined(drafts: Iterable[DocumentDraft]) -> Iterator[DocumentDraft]:
    """A title such as "Summary" names one text only within its file, so it joins rows there."""
    titled: dict[tuple[str, str], list[DocumentDraft]] = {}
    for draft in drafts:
        if _is_titled_row(draft):
            titled.setdefault((draft.file_name, draft.title), []).append(draft)
        else:
            yield draft
    for rows in titled.values():
        sentences = dict.fromkeys(storable(each) for row in rows for each in row.sentences)
        yield replace(rows[0], sentences=tuple(sentences))


def _is_titled_row(draft: DocumentDraft) -> bool:
    return bool(draft.is_excerpt and draft.file_name and draft.title and not draft.url)


def _key(draft: DocumentDraft) -> str:
    if _is_titled_row(draft):
        return digest("titled", one_line(draft.title), *draft.sentences)
    if draft.is_excerpt and (draft.url or draft.title):
        return digest("excerpts", url_key(draft.url) if draft.url else draft.title)
    return digest("whole", *draft.sentences)
