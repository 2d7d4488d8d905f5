"""Recording what the search for a claim's evidence came to."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from annotations.errors import UnavailableError
from annotations.items.claims import new_rating_item
from annotations.items.evidence import add_rating_items
from annotations.items.locking import guard_of, lock_rows
from annotations.items.suggestions import ARTICLES_READ_AGAIN
from annotations.items.sync import sync_sentences
from annotations.models import Answer, Claim, Item, Lease, Search, Verdict
from annotations.signals import announce, evidence_wanted, suggestions_wanted
from corpus.bulk import batches
from corpus.citations import retry_time
from corpus.models import Article, Passage, Project
from corpus.text import storable

State = Search.State
FRUITLESS = (State.NOTHING_FOUND, State.FAILED, State.NO_SOURCES)


def live_searches() -> QuerySet[Search]:
    """The searches of current claims that have no evidence yet, or are searched for again."""
    is_wanted = Q(claim__verdict__item=None) | Q(state=State.AGAIN)
    return Search.objects.filter(is_wanted, claim__verdict__is_current=True)


def searches_in(article: Article) -> QuerySet[Search]:
    # As a subquery, or SQLite walks through every current verdict.
    return live_searches().filter(claim__in=Claim.objects.filter(sentence__article=article))


def due_searches() -> QuerySet[Search]:
    return live_searches().filter(due_at__lte=timezone.now())


def searches_to_select() -> QuerySet[Search]:
    return live_searches().filter(candidates__isnull=False)


def fruitless_searches(article: Article) -> QuerySet[Search]:
    return searches_in(article).filter(state__in=FRUITLESS)


def record_retrieval(
    search: Search, passages: Sequence[Passage], failures: Sequence[str], *, was_answered: bool
) -> None:
    """Store the retrieved passages as candidates. `was_answered` is whether any source replied."""
    with _locked([search], due_searches()) as searches:
        for each in searches:
            each.problem, each.due_at = storable(" ".join(failures)), None
            if passages:
                each.candidates = [passage.pk for passage in passages]
                announce(suggestions_wanted, [each.project_id])
            else:
                each.model_version = ""
                _end_without_evidence(each, was_answered=was_answered)


def record_evidence(model_version: str, chosen: Sequence[tuple[Search, Sequence[Passage]]]) -> None:
    """Give each claim a rating item with the passages that the selector kept, if it kept any."""
    kept = {search.pk: passages for search, passages in chosen}
    with _locked([search for search, _ in chosen], searches_to_select()) as searches:
        new = []
        for search in searches:
            search.candidates, search.model_version = None, model_version
            if not kept[search.pk]:
                _end_without_evidence(search, was_answered=True)
                continue
            is_same = search.state == State.AGAIN and _has_evidence(search, kept[search.pk])
            search.state = State.FOUND
            if is_same:
                continue
            item = new_rating_item(search.project, search.claim, None, Item.State.WAITING)
            new.append((item, kept[search.pk]))
        items = add_rating_items(new)
        announce(suggestions_wanted, (item.project_id for item in items))


def search_again(article: Article) -> None:
    """Ask the sources once more about the claims that have no evidence."""
    fruitless = fruitless_searches(article)
    with _locked(list(fruitless.select_related("claim")), fruitless) as searches:
        for search in searches:
            search.state, search.due_at, search.failures = State.PENDING, timezone.now(), 0
            search.candidates = None


def search_for(verdict: Verdict) -> None:
    """Search anew for an uncited claim, whoever has decided it."""
    if verdict.citation_id or not verdict.is_current:
        raise UnavailableError("Only a current claim that cites nothing can be searched for.")
    if verdict.item and verdict.item.is_gold:
        raise UnavailableError("Its evidence is a gold item, which a new search would retire.")
    _repeat(Verdict.objects.filter(pk=verdict.pk))


def refresh_searches(article: Article) -> None:
    """Search anew for the uncited claims that people have not rated: the sources may have grown."""
    _repeat(_uncited(article).exclude(pk__in=rated_claims(article)))


def request_fresh_selection(project: Project) -> None:
    """Have the active selector choose for the claims that nobody has held, rated or ruled on.

    The passages that its predecessor passed over were not kept, so the sources are asked again.
    """
    marks = [it.objects.filter(item__claim=OuterRef("claim")) for it in (Lease, Answer)]
    selected = project.verdicts.filter(
        *(~Exists(it) for it in marks),
        is_current=True,
        is_ruling=False,
        claim__search__model_version__gt="",
        claim__search__candidates__isnull=True,
    )
    articles = selected.order_by("-sentence__article_id").values_list("sentence__article")
    _repeat(selected.filter(sentence__article__in=articles.distinct()[:ARTICLES_READ_AGAIN]))


def rated_claims(article: Article) -> QuerySet[Verdict]:
    """The verdicts of its uncited claims that somebody has rated, or ruled on."""
    answers = Answer.objects.filter(item__claim=OuterRef("claim"))
    return _uncited(article).filter(Q(is_ruling=True) | Q(Exists(answers)))


def _uncited(article: Article) -> QuerySet[Verdict]:
    return Verdict.objects.filter(
        sentence__in=article.sentences.all(), citation=None, is_current=True
    )


@transaction.atomic
def _repeat(verdicts: QuerySet[Verdict]) -> None:
    sentence_ids = list(verdicts.values_list("sentence", flat=True))
    for batch in batches(sentence_ids):
        lock_rows(Item.objects.filter(citation=None, sentence__in=batch))
    # A search that has yet to ask its sources will see whatever is new.
    is_due = Q(
        claim__search__state__in=[State.PENDING, State.AGAIN],
        claim__search__candidates__isnull=True,
    )
    for verdict in verdicts.exclude(is_due):
        fresh = {"due_at": timezone.now(), "failures": 0, "candidates": None}
        Search.objects.update_or_create(
            project_id=verdict.project_id,
            claim_id=verdict.claim_id,
            defaults={"state": State.AGAIN if verdict.item_id else State.PENDING, **fresh},
        )
        announce(evidence_wanted, [verdict.project_id])
    sync_sentences(sentence_ids)


def _has_evidence(search: Search, passages: Sequence[Passage]) -> bool:
    return set(passages) == set(search.claim.items.latest("pk").passages)


def _end_without_evidence(search: Search, *, was_answered: bool) -> None:
    """Record “nothing found” if every source answered, and else schedule another try."""
    if search.state == State.AGAIN:
        search.state = State.FOUND
        return
    if was_answered and not search.problem:
        search.state = State.NOTHING_FOUND
        return
    search.state = State.FAILED if search.problem else State.NO_SOURCES
    search.due_at = retry_time(search.failures)
    search.failures += 1


@contextmanager
def _locked(searches: Sequence[Search], still: QuerySet[Search]) -> Iterator[list[Search]]:
    """Lock and reload the searches that `still` selects. Save and sync them after the block."""
    sentence_ids = [search.claim.sentence_id for search in searches]
    with transaction.atomic():
        lock_rows(Item.objects.filter(guard_of((None, pk) for pk in sentence_ids)))
        ids = [search.pk for search in searches]
        fresh = list(still.filter(pk__in=ids).select_related("project", "claim"))
        yield fresh
        for search in fresh:
            search.save()
        sync_sentences(sentence_ids)
