"""The one sync: derives claims, rating items and verdicts from answers and suggestions.

Nothing else decides which claims are current, so it is always safe to sync again.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F, Q, prefetch_related_objects

from annotations.items.claims import (
    ClaimKey,
    claims_for,
    current_keys,
    new_rating_item,
    new_span_item,
)
from annotations.items.evidence import add_rating_items, open_searches
from annotations.items.locking import lock_rows, locking, save_fields
from annotations.models import Basis, Claim, Item, Search, Verdict
from annotations.revisions.carrying import carry_to_citations, carry_to_uncited
from annotations.revisions.lost_sources import mark_lost_sources
from annotations.signals import announce, suggestions_wanted
from annotations.verdicts.rules import VerdictState
from annotations.verdicts.storing import load_scores, state_of, withdrawn, write_verdicts
from corpus.bulk import batches
from corpus.models import Article, Citation, Project, Sentence
from corpus.versions import newest_version

REASON_FOR_NO_ABSTRACT: dict[str, str] = {
    Citation.State.NOT_FOUND: Verdict.Reason.NOT_FOUND,
    Citation.State.NO_ABSTRACT: Verdict.Reason.NO_ABSTRACT,
    Citation.State.SERVICE_DOWN: Verdict.Reason.SERVICE_DOWN,
    Citation.State.OFFLINE: Verdict.Reason.OFFLINE,
}
REASON_FOR_NO_SEARCH: dict[str, str] = {
    Search.State.FAILED: Verdict.Reason.SEARCH_FAILED,
    Search.State.NO_SOURCES: Verdict.Reason.NO_SOURCES,
}

# Names a subject: `(_CITATION, its id)`, or `(_SENTENCE, its id)` for claims that cite nothing.
_Key = tuple[str, int]
_CITATION, _SENTENCE = "citation", "sentence"

# Built once, since resolving the joins takes longer than running the query.
_ITEMS = (
    Item.objects.select_related("suggestion")
    .order_by("pk")
    .annotate(
        citation_state=F("citation__state"),
        cited_abstract=F("citation__abstract"),
        is_withdrawn=F("citation__is_withdrawn"),
        successor=F("sentence__article__replaced_by"),
        sentence_text=F("sentence__text"),
    )
)
_VERDICTS = Verdict.objects.select_related("claim")


@dataclass
class _Subject:
    """A citation or an uncited sentence, with all the rows that belong to it."""

    project: Project
    citation_id: int | None
    citation_state: str | None
    abstract_id: int | None
    # Its article has a newer version, or its citation was withdrawn.
    is_replaced: bool
    # It asks which words are the claims. Claims that were imported with their evidence have none.
    span_item: Item | None = None
    rating_items: list[Item] = field(default_factory=list)
    verdicts: dict[int | None, Verdict] = field(default_factory=dict)  # By claim id.
    texts: dict[int, str] = field(default_factory=dict)  # Of its items' sentences, by id.
    has_successor: bool = False

    # The steps fill in the rest.
    claims: list[Claim] = field(default_factory=list)
    live_items: dict[int | None, Item] = field(default_factory=dict)  # By claim id.
    # By claim id, the last item that people rated against an earlier version of the abstract.
    rated_earlier: dict[int | None, Item] = field(default_factory=dict)


def sync_citations(citation_ids: Iterable[int], by: User | None = None) -> None:
    """Sync these citations, making their span items first. Each batch takes the same queries."""
    for batch in batches(sorted(set(citation_ids))):
        with transaction.atomic():
            new_span_items = _add_span_items(batch)
            locked = locking(Item.objects.filter(citation__in=batch, kind=Item.Kind.SPANS))
            versions = locked.values_list("citation", "sentence__article__version")
            if revised := [pk for pk, version in versions if version > 1]:
                carry_to_citations(revised)
            _sync(_load([(_CITATION, pk) for pk in batch], {}), by, new_span_items)


def sync_sentences(sentence_ids: Iterable[int], by: User | None = None) -> None:
    """As `sync_citations`, for the claims of these sentences that cite nothing."""
    _sync_stored(((_SENTENCE, pk) for pk in sentence_ids), by, {})


def sync_items(items: Sequence[Item], by: User | None = None) -> None:
    """Follow up a change to the answers or suggestions of items that `lock` has given."""
    _sync_stored(map(_key_of, items), by, {item.project_id: item.project for item in items})


def sync_new_links(span_items: Sequence[Item]) -> None:
    """As `sync_citations`, for span items made in this transaction, so nothing need be read."""
    subjects = []
    for item in span_items:
        link, is_replaced = item.citation, item.sentence.article.replaced_by_id is not None
        assert link
        subject = _Subject(item.project, link.pk, link.state, link.abstract_id, is_replaced, item)
        subject.texts[item.sentence_id] = item.sentence.text
        subjects.append(subject)
    _sync(subjects, None, [item for item in span_items if item.needs_suggestion])


def retire_article(article_id: int) -> None:
    """Withdraw the items and verdicts of an article that has a newer version."""
    citations = Citation.objects.filter(sentence__article=article_id)
    sync_citations(citations.values_list("pk", flat=True))
    Sentence.objects.filter(article=article_id).update(needs_detection=False)
    uncited = Item.objects.filter(sentence__article=article_id, citation=None)
    sync_sentences(uncited.values_list("sentence", flat=True))


@transaction.atomic
def pass_on(article_id: int) -> None:
    """Retire a replaced article, and carry the work on it over to the story's newest version."""
    retire_article(article_id)
    earlier = Article.objects.get(pk=article_id)
    newest = newest_version(earlier)
    mark_lost_sources(earlier, newest)
    sync_citations(Citation.objects.filter(sentence__article=newest).values_list("pk", flat=True))
    sync_sentences(carry_to_uncited(newest))


def _sync(subjects: list[_Subject], by: User | None, waiting: Sequence[Item] = ()) -> None:
    """Bring these subjects up to date.

    1. Find the current claims: people's, else the model's.
    2. Open the items of those claims, and retire the others.
    3. Give each claim that lacks evidence its cited abstract, or else a search.
    4. Write the verdicts.
    """
    _find_claims(subjects)
    moved = _move_items(subjects)
    new, searches = _find_evidence(subjects)
    _write_verdicts(subjects, searches, by)
    unread = (item for item in [*waiting, *moved, *new] if item.needs_suggestion)
    announce(suggestions_wanted, (item.project_id for item in unread))


def _sync_stored(keys: Iterable[_Key], by: User | None, projects: dict[int, Project]) -> None:
    for batch in batches(sorted(set(keys))):
        with transaction.atomic(savepoint=False):
            _sync(_load(batch, projects), by)


def _key_of(row: Item | Verdict) -> _Key:
    return (_CITATION, row.citation_id) if row.citation_id else (_SENTENCE, row.sentence_id)


def _add_span_items(citation_ids: list[int]) -> list[Item]:
    known = Item.objects.filter(kind=Item.Kind.SPANS, citation__in=citation_ids)
    missing = set(citation_ids) - set(known.values_list("citation", flat=True))
    rows = list(
        Citation.objects.filter(pk__in=missing)
        .checked()
        .order_by("pk")
        .values_list("pk", "sentence", "sentence__article__project")
    )
    projects = Project.objects.in_bulk({project_id for _, _, project_id in rows})
    items = [
        new_span_item(projects[project_id], sentence_id, citation_id)
        for citation_id, sentence_id, project_id in rows
    ]
    return Item.objects.bulk_create(items, ignore_conflicts=True)


def _load(keys: list[_Key], projects: dict[int, Project]) -> list[_Subject]:
    """Lock the sentences among these subjects, and read all. The caller has locked the citations.

    A link whose claims are not checked is left out. `projects` holds those read so far, by id.
    """
    theirs = Q()
    if citation_ids := [pk for kind, pk in keys if kind == _CITATION]:
        theirs |= Q(citation__in=citation_ids)
    if sentence_ids := [pk for kind, pk in keys if kind == _SENTENCE]:
        uncited = Q(citation=None, sentence__in=sentence_ids)
        theirs |= uncited
        lock_rows(Item.objects.filter(uncited))

    # Read only now, so that whatever the last holder of the locks wrote is seen.
    items = list(_ITEMS.filter(theirs))
    if unread := {item.project_id for item in items} - projects.keys():
        projects |= Project.objects.in_bulk(unread)
    found: dict[_Key, _Subject] = {}
    for item in items:
        item.project = projects[item.project_id]
        if (key := _key_of(item)) not in found:
            found[key] = _Subject(
                item.project,
                item.citation_id,
                item.citation_state,
                item.cited_abstract,
                is_replaced=item.successor is not None or bool(item.is_withdrawn),
                has_successor=item.successor is not None,
            )
        found[key].texts[item.sentence_id] = item.sentence_text
        if item.kind == Item.Kind.SPANS:
            found[key].span_item = item
        else:
            found[key].rating_items.append(item)
    for verdict in _VERDICTS.filter(theirs):
        if subject := found.get(_key_of(verdict)):
            subject.verdicts[verdict.claim_id] = verdict
    subjects = (found[key] for key in keys if key in found)
    return [each for each in subjects if each.span_item or not each.citation_id]


def _find_claims(subjects: list[_Subject]) -> None:
    live = [each for each in subjects if not each.is_replaced]
    marked = [
        (each, current_keys(each.span_item, each.verdicts.values()))
        for each in live
        if each.span_item
    ]
    judged = (verdict.claim for each in live for verdict in each.verdicts.values())
    claims = {ClaimKey.of(claim): claim for claim in judged if claim}
    if others := [key for _, keys in marked for key in keys if key not in claims]:
        claims |= claims_for(others, {pk: text for it in live for pk, text in it.texts.items()})
    for each, keys in marked:
        each.claims = [claims[key] for key in keys]

    given = [each for each in live if not each.span_item]
    prefetch_related_objects([item for each in given for item in each.rating_items], "claim")
    for each in given:
        each.claims = list(dict.fromkeys(it.claim for it in each.rating_items if it.claim))


def _move_items(subjects: list[_Subject]) -> list[Item]:
    """Returns the items whose state changed."""
    moved = []
    for each in subjects:
        if spans := each.span_item:
            state = Item.State.RETIRED if each.is_replaced else spans.live_state(is_asked=True)
            if spans.move_to(state):
                moved.append(spans)
        current = {claim.pk for claim in each.claims}
        # A claim that was searched for again has several, and the newest counts.
        newest = {it.claim_id: it for it in each.rating_items if it.abstract_id == each.abstract_id}
        for item in each.rating_items:
            state = Item.State.RETIRED
            if item.claim_id in current and item is newest.get(item.claim_id):
                each.live_items[item.claim_id] = item
                state = item.live_state(is_asked=_are_claims_settled(each))
            elif item.claim_id in current and item.resolution:
                each.rated_earlier[item.claim_id] = item
            if item.move_to(state):
                moved.append(item)
    save_fields(moved, ["state", "needs_suggestion"])
    return moved


def _are_claims_settled(subject: _Subject) -> bool:
    """People are asked to rate a claim only once they have agreed on its words."""
    return subject.span_item is None or subject.span_item.state == Item.State.SETTLED


def _find_evidence(subjects: list[_Subject]) -> tuple[list[Item], dict[int, Search]]:
    """Returns the new rating items, and the searches by claim id."""
    new, to_search = [], []
    for each in subjects:
        state = Item.State.OPEN if _are_claims_settled(each) else Item.State.WAITING
        for claim in each.claims:
            if claim.pk in each.live_items:
                continue
            if each.abstract_id:
                new.append(new_rating_item(each.project, claim, each.abstract_id, state))
                each.live_items[claim.pk] = new[-1]
            elif not each.citation_id:
                to_search.append((each.project, claim))
    return add_rating_items([(item, ()) for item in new]), open_searches(to_search)


def _write_verdicts(subjects: list[_Subject], searches: dict[int, Search], by: User | None) -> None:
    load_scores(
        item
        for each in subjects
        for item in [*each.live_items.values(), *each.rated_earlier.values()]
    )
    wanted = []
    for each in subjects:
        for claim in each.claims:
            verdict = _take_verdict(each, claim, claim.sentence_id)
            wanted.append((verdict, _state_of_claim(each, claim, verdict, searches)))
        # A link with no claim has a verdict too, so that no link goes unlisted.
        if each.citation_id and each.span_item and not (each.claims or each.is_replaced):
            verdict = _take_verdict(each, None, each.span_item.sentence_id)
            wanted.append((verdict, _state_without_claim(each.span_item)))
        for verdict in each.verdicts.values():
            wanted.append((verdict, withdrawn(verdict, with_article=each.has_successor)))
    write_verdicts(wanted, by)


def _take_verdict(subject: _Subject, claim: Claim | None, sentence_id: int) -> Verdict:
    """The stored verdict, or a new one. Those that are not taken are withdrawn."""
    return subject.verdicts.pop(claim.pk if claim else None, None) or Verdict(
        project_id=subject.project.pk,
        sentence_id=sentence_id,
        citation_id=subject.citation_id,
        claim=claim,
    )


def _state_of_claim(
    subject: _Subject, claim: Claim, verdict: Verdict, searches: dict[int, Search]
) -> VerdictState:
    live, earlier = subject.live_items.get(claim.pk), subject.rated_earlier.get(claim.pk)
    if live is None:
        return _state_without_evidence(subject, searches.get(claim.pk))
    if live.resolution or earlier is None or verdict.is_ruling:
        return state_of(live)
    # People's verdict on earlier evidence is kept until they have rated the new.
    kept, newer = state_of(earlier), state_of(live)
    if live.suggestion_id:
        kept = replace(kept, flags=newer.flags)
    # The reviewer to whom it is sent back must see the new evidence.
    return faced if (faced := kept.facing(newer)).opposing_id else kept


def _state_without_evidence(subject: _Subject, search: Search | None) -> VerdictState:
    pending = Verdict.Reason.PENDING
    if search is None:
        return VerdictState(
            reason=REASON_FOR_NO_ABSTRACT.get(subject.citation_state or "", pending)
        )
    if search.state == Search.State.NOTHING_FOUND:
        label, reason = Verdict.Label.UNSUPPORTED, Verdict.Reason.UNRELATED
        return VerdictState(label, reason, Basis.MODEL, search.model_version)
    return VerdictState(reason=REASON_FOR_NO_SEARCH.get(search.state, pending))


def _state_without_claim(item: Item) -> VerdictState:
    if item.resolution:
        no_paper = item.resolution["no_paper"]
        reason = Verdict.Reason.NO_PAPER if no_paper else Verdict.Reason.NO_CLAIM
        return VerdictState(reason=reason, basis=item.basis)
    if item.suggestion:
        version = item.suggestion.model_version
        return VerdictState(
            reason=Verdict.Reason.NO_CLAIM, basis=Basis.MODEL, model_version=version
        )
    return VerdictState()
