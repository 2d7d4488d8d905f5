"""Importing a file: read and check all of it, and only then store it, in short batches.

No long transaction holds up the annotators. An import that was interrupted is finished by running
it again, because storing adds only what is missing.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from pathlib import Path

from django.contrib.auth.models import User

from annotations.interchange.detection import FORMATS
from annotations.interchange.reading import ImportOptions
from annotations.interchange.records import Document
from annotations.interchange.storing import store_documents
from annotations.interchange.storing.citations import counting_papers
from annotations.interchange.storing.tasks import CHANGED_ANSWER
from annotations.interchange.unpacking import Contents, Progress, read_contents, silent
from annotations.items.sync import sync_citations
from corpus.articles import store_articles
from corpus.bulk import BATCH_SIZE, batches, let_writers_in
from corpus.files.archives import Member, members_at
from corpus.files.problems import BadRowsError, Problem, counted, rows_and_files
from corpus.library import add_papers
from corpus.models import WITH_UNCITED, Citation, Project
from corpus.projects import find_or_create_project
from jobs.errors import UserError

__all__ = ["ImportOptions", "Summary", "import_file", "import_path"]

NOUNS = ("article", "sentence", "link", "paper", "abstract", "answer", "suggestion")
DEFAULT_OPTIONS = ImportOptions()
# Entered around each batch that is stored.
Recording = Callable[[], AbstractContextManager[None]]


@dataclass(frozen=True)
class Summary:
    formats: list[str]
    added: Counter[str]  # By the nouns above.
    skipped: list[Problem]
    notes: list[str]

    @property
    def headline(self) -> str:
        read_as = " and ".join(f"“{FORMATS[name].label}”" for name in self.formats)
        added = ", ".join(counted(self.added[noun], noun) for noun in NOUNS if self.added[noun])
        outcome = f"Added {added}." if added else "Nothing new was added."
        skipped = f" Skipped {rows_and_files(self.skipped, 'bad')}." if self.skipped else ""
        return f"Read as {read_as}. {outcome}{skipped}"


def import_file(
    project: Project,
    members: Sequence[Member],
    name: str,
    options: ImportOptions = DEFAULT_OPTIONS,
    *,
    added_by: User | None = None,
    progress: Progress = silent,
    recording: Recording = nullcontext,
) -> Summary:
    """Import a file of any supported format. A UserError means that nothing was stored."""
    contents = _checked_contents(members, name, options, progress)
    return _store(project, contents, added_by, progress, recording)


def import_path(
    project_name: str, path: Path, options: ImportOptions, progress: Progress = silent
) -> Summary:
    """Import a file or a folder, creating the project once the file is known to be good."""
    members = members_at(path)
    name = members[0].name if len(members) == 1 and members[0].name == path.name else str(path)
    partner = {".txt": ".ann", ".ann": ".txt"}.get(path.suffix.lower())
    if partner and options.format in ("", "brat") and path.with_suffix(partner).is_file():
        members += members_at(path.with_suffix(partner))
    contents = _checked_contents(members, name, options, progress)
    return _store(find_or_create_project(project_name), contents, None, progress, nullcontext)


def _checked_contents(
    members: Sequence[Member], name: str, options: ImportOptions, progress: Progress
) -> Contents:
    progress(0, 0, "Reading the file")
    contents = read_contents(members, name, options, progress=progress)
    if contents.problems and not contents.size:
        raise BadRowsError(contents.problems, "Nothing else is in the file. Mend it and try again.")
    if contents.problems and not options.skip_bad_rows:
        raise BadRowsError(
            contents.problems, "Nothing was imported. Mend the file, or choose to skip bad rows."
        )
    if not contents.size:
        raise UserError(f"“{name}” holds nothing to import. Check that it is the right file.")
    return contents


def _store(
    project: Project,
    contents: Contents,
    added_by: User | None,
    progress: Progress,
    recording: Recording,
) -> Summary:
    added: Counter[str] = Counter()
    done, size = 0, contents.size

    def advance(count: int) -> None:
        nonlocal done
        done += count
        if count and done < size:
            let_writers_in()
        progress(done, size, f"Storing: {done:,} of {size:,}")

    advance(0)
    # Papers go first, so that the links after them are known to lead to research.
    for papers in batches(contents.papers, 4 * BATCH_SIZE):
        with counting_papers(project, added):
            for batch in batches(papers):
                with recording():
                    add_papers(project, batch)
        advance(len(papers))
    for drafts in batches(contents.articles, 20):
        with recording():
            stored = store_articles(project, drafts, added_by=added_by)
        new = [article for article, is_new in stored if is_new]
        links = Citation.objects.filter(sentence__article__in=[article for article, _ in stored])
        sync_citations(links.values_list("pk", flat=True))  # In case a kill lost their signal.
        added["article"] += len(new)
        cited = Citation.objects.exclude(origin=Citation.Origin.MENTION)
        added["link"] += cited.filter(sentence__article__in=new).count()
        advance(len(drafts))
    for documents in _batches(contents.documents):
        with recording():
            added += store_documents(project, documents, added_by)
        advance(len(documents))

    contents.notes.count(
        "Answers that took the place of one imported before under the same name, which stays in "
        "its history (name the annotator to keep both)",
        times=added.pop(CHANGED_ANSWER, 0),
    )
    if added["article"] and not added["link"] and project.claims not in WITH_UNCITED:
        contents.notes.say(
            "No link to research was found, so there is nothing to check. To check claims that "
            "cite nothing, choose them on an article's page, or under Settings before an import."
        )
    return Summary(contents.formats, +added, contents.problems, contents.notes.lines())


def _batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    """Batches of about the same work, whether documents are sentences or whole articles."""
    batch: list[Document] = []
    weight = 0
    for document in documents:
        batch.append(document)
        evidence = sum(len(rated.evidence) for rated in document.uncited)
        weight += max(
            len(document.links) + len(document.detections) + evidence,
            len(document.sentences) // 10,
            1,
        )
        if weight >= BATCH_SIZE:
            yield batch
            batch, weight = [], 0
    if batch:
        yield batch
