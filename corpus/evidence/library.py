"""Searching a project's documents, and the stored abstracts that it may see.

The database holds only text. Each process keeps its own index, and brings it up to date before a
search by reading what is new, so workers and machines have nothing to agree on.
"""

import threading
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

from django.db.models import Count, Exists, Max, OuterRef, Q, QuerySet, Sum

from corpus.bulk import batches
from corpus.evidence.records import Hit, Text
from corpus.models import Abstract, LibraryDocument, Paper, PaperKey, Passage, Project
from ml.bm25 import Index

PROJECTS_IN_MEMORY = 8
MAX_CANDIDATES = 1_000


class _Entry(NamedTuple):
    """A document or an abstract. A document that has grown is another entry."""

    is_abstract: bool
    pk: int
    size: int = 0


def search(project: Project, query: str) -> Iterator[Hit]:
    """The sentences that match, best first. They are read from the database as they are wanted."""
    places = _library(project.pk, project.created_at, project.lenders).search(query)
    texts: dict[_Entry, Text] = {}
    for batch in batches(places, 20):
        texts |= _read({entry for entry, _ in batch} - texts.keys(), for_showing=True)
        for entry, position in batch:
            if text := texts.get(entry):
                yield Hit(text.sentences[position], text)


def is_empty(project: Project) -> bool:
    documents = LibraryDocument.objects.filter(project__in=[project.pk, *project.lenders])
    return not (documents.exists() or newest_abstracts(project.pk, *project.lenders).exists())


def size_of(project: Project) -> dict[str, int]:
    own = project.library_documents.aggregate(
        documents=Count("pk"), sentences=Sum("size", default=0)
    )
    return {**own, "abstracts": newest_abstracts(project.pk).count()}


def newest_abstracts(project_id: int, *lenders: int) -> QuerySet[Abstract]:
    """The newest abstract of the project's own papers and the shared ones, unless retracted."""
    newer = Abstract.objects.filter(paper=OuterRef("paper"), version__gt=OuterRef("version"))
    return _every_version([project_id, *lenders]).exclude(Exists(newer))


def _every_version(project_ids: Sequence[int]) -> QuerySet[Abstract]:
    """The first project borrows from the others."""
    visible = Abstract.objects.filter(Q(paper__project__in=project_ids) | Q(paper__project=None))
    # A confidential paper is not lent.
    visible = visible.filter(Q(paper__is_confidential=False) | Q(paper__project=project_ids[0]))
    return visible.exclude(paper__notice=Paper.Notice.RETRACTED)


class _Library:
    def __init__(self, project_ids: list[int]) -> None:
        self._project_ids = project_ids
        self._lock = threading.Lock()
        self._stamp: object = None
        self._index = Index()
        self._numbers: dict[_Entry, range] = {}
        self._entries: list[_Entry] = []

    def search(self, query: str) -> list[tuple[_Entry, int]]:
        """The entry of each sentence found, and its position there."""
        with self._lock:
            self._catch_up()
            found = [(self._entries[n], n) for n, _ in self._index.search(query, MAX_CANDIDATES)]
            return [(entry, number - self._numbers[entry].start) for entry, number in found]

    def _catch_up(self) -> None:
        documents = LibraryDocument.objects.filter(project__in=self._project_ids)
        # The highest id would not do alone, because transactions may commit out of order.
        figures = Count("pk"), Sum("pk"), Max("pk")
        stamp = (
            documents.aggregate(*figures, Sum("size")),
            _every_version(self._project_ids).aggregate(*figures),
        )
        if stamp == self._stamp:
            return
        abstracts = newest_abstracts(*self._project_ids).values_list("pk", flat=True)
        wanted = {_Entry(False, pk, size) for pk, size in documents.values_list("pk", "size")}
        wanted |= {_Entry(True, pk) for pk in abstracts}
        for entry in self._numbers.keys() - wanted:
            self._index.remove(self._numbers.pop(entry))
        for batch in batches(sorted(wanted - self._numbers.keys())):
            for entry, text in sorted(_read(batch).items()):
                self._numbers[entry] = self._index.add(text.sentences, text.title)
                self._entries += [entry] * len(text.sentences)
        self._stamp = stamp


@lru_cache(maxsize=PROJECTS_IN_MEMORY)
def _library(project_id: int, created_at: datetime, lenders: tuple[int, ...]) -> _Library:
    """The date tells apart two projects that had one id, as after a rollback or a restore."""
    return _Library([project_id, *lenders])


def _read(entries: Collection[_Entry], *, for_showing: bool = False) -> dict[_Entry, Text]:
    """The entries that still exist. For showing, each gets the best title and URL to be had."""
    documents = {entry.pk: entry for entry in entries if not entry.is_abstract}
    texts = {
        documents[each.pk]: Text(
            tuple(each.sentences[: documents[each.pk].size]),
            str(each) if for_showing else each.title,
            each.url,
            is_stored=True,
        )
        for each in LibraryDocument.objects.filter(pk__in=documents).defer("key", "created_at")
    }
    abstract_ids = [entry.pk for entry in entries if entry.is_abstract]
    sentences = defaultdict(list)
    for pk, text in Passage.objects.filter(abstract__in=abstract_ids).values_list(
        "abstract", "text"
    ):
        sentences[pk].append(text)
    abstracts = list(Abstract.objects.filter(pk__in=abstract_ids).select_related("paper"))
    urls = _urls([abstract.paper for abstract in abstracts]) if for_showing else {}
    for abstract in abstracts:
        title = str(abstract.paper) if for_showing else abstract.paper.title
        url = urls.get(abstract.paper_id, "")
        texts[_Entry(True, abstract.pk)] = Text(
            tuple(sentences[abstract.pk]), title, url, is_stored=True
        )
    return texts


def _urls(papers: list[Paper]) -> dict[int, str]:
    """A paper with no identifier is known by the address that it was filed under."""
    keys = PaperKey.objects.filter(paper__in=papers, key__regex=r"^url:[^/]+\.").order_by("-pk")
    filed = {key.paper_id: f"https://{key.key.removeprefix('url:')}" for key in keys}
    return {paper.pk: paper.url or filed.get(paper.pk, "") for paper in papers}
