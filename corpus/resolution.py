"""From a citation's URL to its abstract, or to the reason why there is none.

The quickest sources come first, and each result is stored and announced as soon as it is known.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace

from django.conf import settings
from django.db.models import Q, QuerySet
from django.utils import timezone

from corpus.bulk import batches
from corpus.citations import follow_papers, give_paper, match_stored, postpone, save_outcomes
from corpus.confidential import asking_about, confidential_among, shareable
from corpus.http import FetchError, UnavailableError
from corpus.links import id_keys, identifiers_in, link_key, url_key
from corpus.lookups import Lookup, ask_services, merged
from corpus.matching.references import match_references
from corpus.models import Citation, Paper, Scope
from corpus.notices.sources import name_noticed
from corpus.paper_links import fetch_paper_files
from corpus.papers import (
    current_abstracts,
    file_under,
    find_papers,
    ids_of,
    keys_of,
    save_papers,
)
from corpus.services.landing import Landing, visit
from jobs.kinds import job
from jobs.models import Queue
from jobs.running import Attempt

State = Citation.State
Progress = Callable[[int, int], None]

CITATIONS_PER_JOB = 200
# Each takes a second or two, as the services allow no more.
REFERENCES_PER_JOB = 20

_PASTE = "Paste the abstract, or add the paper to the project's library."


@dataclass(eq=False)
class _Search(Lookup):
    """The look-up for all citations whose URLs have one key."""

    url: str = ""
    citations: dict[int, list[Citation]] = field(default_factory=lambda: defaultdict(list))
    landing: Landing | None = None
    refusal: str = ""
    is_settled: bool = False


def resolve_citations(citations: Iterable[Citation], *, progress: Progress | None = None) -> None:
    """Find the abstract of each citation that has none. A failing service raises nothing."""
    citations = list(citations)
    unmatched = [each for each in citations if each.is_unmatched]
    # The links go first, since “Lee et al. (2020)” may well mean one of their papers.
    _look_up([each for each in citations if not each.is_unmatched], progress)
    for done, matched in enumerate(match_references(unmatched)):
        _look_up(matched, None)
        if progress and done:
            progress(sum(each.state != State.PENDING for each in unmatched), len(unmatched))


def _look_up(citations: Sequence[Citation], progress: Progress | None) -> None:
    withheld = confidential_among(citations)
    _leave_offline(_match_stored(withheld), "a confidential check looks nothing up")
    others = [each for each in citations if each not in withheld]
    with asking_about(*others):
        _resolve(fetch_paper_files(others), progress)


def _resolve(citations: Sequence[Citation], progress: Progress | None) -> None:
    searches = _match_stored(citations)
    if settings.OFFLINE:
        _leave_offline(searches, "Factcheck is working offline")
        return

    def report() -> None:
        if progress:
            progress(sum(search.is_settled for search in searches), len(searches))

    _ask_services(searches, report)
    # Pages are slow, and come one by one; a few at a time lets their results out early.
    for batch in batches(filter(_needs_page, searches), 5):
        for search in batch:
            _visit_page(search)
            report()
        _ask_services(batch, report)
        for search in batch:
            _settle(search)
    report()


def due_citations() -> QuerySet[Citation]:
    """Those that are new, or whose time to be tried again has come."""
    due = Q(state=State.PENDING)
    if not settings.OFFLINE:
        is_time = Q(retry_at=None) | Q(retry_at__lte=timezone.now())
        was_offline = shareable(Citation.objects.filter(state=State.OFFLINE))
        due |= Q(state=State.OFFLINE, pk__in=was_offline) | (Q(state=State.SERVICE_DOWN) & is_time)
    wanted = Citation.objects.exclude(sentence__article__claims=Scope.UNCITED)
    return wanted.filter(due, sentence__article__project__is_scratch=False)


def reopen(citations: QuerySet[Citation]) -> int:
    """Make those with no abstract due again, even where the services' answer was final."""
    lacking = citations.exclude(state=State.RESOLVED)
    Paper.objects.filter(citations__in=lacking).update(checked_at=None)
    return lacking.update(state=State.PENDING, problem="", doubt="", retry_at=None, failures=0)


def _match_stored(citations: Iterable[Citation]) -> list[_Search]:
    """Settle what is stored already, and return the searches that the rest need."""
    waiting = {each.pk: each for each in citations if each.state != State.RESOLVED}
    by_project = defaultdict(list)
    for batch in batches(waiting):
        rows = Citation.objects.filter(pk__in=batch).values_list("pk", "sentence__article__project")
        for pk, project_id in rows:
            by_project[project_id].append(waiting[pk])

    searches: dict[str, _Search] = {}
    for project_id, own in by_project.items():
        matched = set(match_stored(project_id, own))
        save_outcomes(matched)
        for citation in own:
            if citation not in matched:
                ids = ids_of(citation.paper or Paper()) | identifiers_in(citation.url)
                # What one project's library says of a URL is not for another project to act on.
                key = " ".join([link_key(citation.url), *sorted(id_keys(ids))])
                search = searches.setdefault(key, _Search(ids, url=citation.url))
                search.citations[project_id].append(citation)
    return list(searches.values())


def _ask_services(searches: Sequence[_Search], report: Callable[[], None]) -> None:
    by_lookup: dict[Lookup, _Search] = {each: each for each in searches if not each.is_settled}
    for found in ask_services(list(by_lookup)):
        for lookup in found:
            _settle(by_lookup[lookup])
        report()
    for search in searches:
        if not _needs_page(search):
            _settle(search)


def _needs_page(search: _Search) -> bool:
    """PubMed's own pages know nothing that its service does not."""
    in_url = identifiers_in(search.url)
    if search.is_settled or search.landing or in_url.keys() & {"pmid", "pmcid", "ppr"}:
        return False
    return not in_url or not (search.record or search.outages)


def _visit_page(search: _Search) -> None:
    search.landing = Landing()
    try:
        search.landing = visit(search.url, to_the_end=bool(identifiers_in(search.url)))
    except UnavailableError as error:
        search.outages["page"] = str(error)
    except FetchError as error:
        search.refusal = str(error)
    search.ids |= search.landing.ids
    known = find_papers(None, id_keys(search.landing.ids)).values()
    abstracts = current_abstracts(known)
    if paper := next((each for each in known if each.pk in abstracts), None):
        file_under(paper, url_key(search.url))
        _conclude(search, lambda project_id: paper)


def _settle(search: _Search) -> None:
    if search.is_settled:
        return
    shared = _share(search) if search.record else None
    page = search.landing.record if search.landing else None
    if page and page.passages and not search.has_abstract:
        # Any page can claim any DOI, so its abstract stays within the project that links to it.
        draft = replace(merged(search.record or page, page), url=search.url)
        search.outages.clear()
        _conclude(search, lambda project_id: save_papers(project_id, [draft])[0])
    else:
        _conclude(search, lambda project_id: shared)


def _page_alias(search: _Search) -> list[str]:
    """The URL's key, if its page named this paper, so that the page is never visited again."""
    named = id_keys(search.landing.ids) if search.landing else []
    is_named = search.record and not set(named).isdisjoint(keys_of(search.record))
    return [url_key(search.url)] if is_named else []


def _share(search: _Search) -> Paper:
    assert search.record
    aliases = (*search.record.aliases, *_page_alias(search))
    [paper] = save_papers(None, [replace(search.record, aliases=aliases)])
    if search.has_abstract or not search.outages:
        Paper.objects.filter(pk=paper.pk).update(checked_at=timezone.now())
    follow_papers([paper])
    return paper


def _conclude(search: _Search, paper_for: Callable[[int], Paper | None]) -> None:
    search.is_settled = True
    for project_id, citations in search.citations.items():
        paper = paper_for(project_id)
        abstract = current_abstracts([paper]).get(paper.pk) if paper else None
        for citation in citations:
            citation.paper = paper or citation.paper
            if citation.paper and (abstract or not search.outages):
                give_paper(citation, citation.paper, abstract)
            elif search.outages:
                postpone(citation, search.outages.values())
            else:
                citation.state, citation.problem = State.NOT_FOUND, _why_not_found(search)
                citation.retry_at, citation.doubt = None, _doubt(citation, search)
        # With the paper's identifiers known, the library may turn out to hold it after all.
        match_stored(project_id, citations)
        save_outcomes(citations)


def _no_record(search: _Search) -> str:
    names = " or ".join(f"{scheme.upper()} {value}" for scheme, value in search.ids.items())
    return f"No paper service has a record for {names}."


def _doubt(citation: Citation, search: _Search) -> str:
    """A reference is in doubt if nobody knows the identifier that it gives."""
    is_own = citation.reference and not citation.chosen_by
    return _no_record(search) if is_own and search.ids else ""


def _why_not_found(search: _Search) -> str:
    if search.ids:
        return f"{_no_record(search)} Check the link. {_PASTE}"
    reason = search.refusal or "The linked page names no DOI or PubMed id."
    return f"The link does not say which paper it means. {reason} {_PASTE}"


def _leave_offline(searches: Sequence[_Search], why: str) -> None:
    citations = [each for search in searches for own in search.citations.values() for each in own]
    name_noticed(citations)
    for citation in citations:
        citation.state, citation.retry_at = State.OFFLINE, None
        citation.problem = f"The library has no abstract for this link, and {why}. {_PASTE}"
    save_outcomes(citations)


@job(Queue.INTAKE, name="corpus.tasks.resolve_project")
def resolve_project(attempt: Attempt, *, project_id: int) -> None:
    due = due_citations().filter(sentence__article__project=project_id)
    # The newest first: somebody is probably watching those.
    waiting = list(due.select_related("paper").order_by("-pk")[:CITATIONS_PER_JOB])
    references = list(dict.fromkeys(each.reference for each in waiting if each.is_unmatched))
    later = references[REFERENCES_PER_JOB:]
    citations = [each for each in waiting if not (each.is_unmatched and each.reference in later)]
    resolve_citations(
        reversed(citations),
        progress=lambda done, total: attempt.report(done, total, "Looking for the papers…"),
    )
    if later or len(waiting) == CITATIONS_PER_JOB:
        resolve_project.enqueue(project_id=project_id)
