"""The best passages for a claim, from all the sources that a project has turned on."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from itertools import islice
from operator import attrgetter

from django.utils import timezone

from corpus.confidential import asking_about, confidential_among
from corpus.evidence import library
from corpus.evidence.copies import Original
from corpus.evidence.records import Hit, digest, fingerprint
from corpus.evidence.sources import chosen_sources, services_among
from corpus.http import FetchError
from corpus.models import Article, EvidenceSource, Passage, Project

TOP = 10


@dataclass
class Retrieval:
    # Saved, best first. Each has its `source_title`, `source_url` and `retrieved_at`.
    passages: list[Passage] = field(default_factory=list)
    # One message for each source that failed, with the cause and the remedy.
    failures: list[str] = field(default_factory=list)
    # The names of the sources that answered. An empty library is not among them.
    searched: list[str] = field(default_factory=list)


def retrieve(
    project: Project, claim: str, *, article: Article | None = None, offline: bool = False
) -> Retrieval:
    """`article` is where the claim stands. Neither it nor a copy of it is given as evidence."""
    retrieval = Retrieval()
    rankings: list[Iterable[Hit]] = []
    sources = chosen_sources(project)
    if EvidenceSource.LIBRARY in sources and not library.is_empty(project):
        rankings.append(library.search(project, claim))
        retrieval.searched.append(EvidenceSource.LIBRARY.label)
    offline = offline or bool(article and confidential_among([article]))
    for service in services_among(sources, offline=offline):
        if service.lacking:
            retrieval.failures.append(f"{service.name} cannot be searched. {service.lacking}")
            continue
        try:
            with asking_about(article) if article else nullcontext():
                rankings.append(service.search(claim))
        except FetchError as error:
            retrieval.failures.append(str(error))
        else:
            retrieval.searched.append(service.name)
    original = Original(article, project) if article else None
    retrieval.passages = _save(project, list(islice(merged(rankings, original), TOP)))
    return retrieval


def search_library(project: Project, query: str) -> list[Hit]:
    """What the library alone would give. Nothing is stored, and nothing is sent anywhere."""
    return list(islice(merged([library.search(project, query)]), TOP))


def merged(rankings: Iterable[Iterable[Hit]], original: Original | None = None) -> Iterator[Hit]:
    """Sources take turns to give their best new passage, since their scores do not compare."""
    seen: set[str] = set()

    def is_new(hit: Hit) -> bool:
        is_copy = original is not None and original.is_copied_by(hit.source)
        return not is_copy and fingerprint(hit.passage) not in seen

    turns = [filter(is_new, ranking) for ranking in rankings]
    while turns:
        turn = turns.pop(0)
        if hit := next(turn, None):
            seen.add(fingerprint(hit.passage))
            turns.append(turn)
            yield hit


def _save(project: Project, hits: Sequence[Hit]) -> list[Passage]:
    """Each hit is copied once, so that ratings outlive the document or page that it came from."""
    passages = [
        Passage(
            project=project,
            digest=digest(hit.passage, hit.source.title, hit.source.url),
            text=hit.passage,
            source_title=hit.source.title,
            source_url=hit.source.url,
            retrieved_at=timezone.now(),
        )
        for hit in hits
    ]
    digests = [passage.digest for passage in passages]
    # In one order, so that two workers that found the same passages cannot deadlock.
    Passage.objects.bulk_create(sorted(passages, key=attrgetter("digest")), ignore_conflicts=True)
    stored = {each.digest: each for each in project.passages.filter(digest__in=digests)}
    return [stored[each] for each in digests]
