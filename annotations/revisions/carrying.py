"""Finding the work on a story's earlier versions that still holds for the newest.

It is carried one citation at a time, once that citation's paper is known. The earlier items are
retired by then, and retired items are neither trained on nor measured, so nothing counts twice.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet

from annotations.items.claims import detection_items
from annotations.items.locking import lock
from annotations.models import DETECTIONS, Answer, Item, Verdict, VerdictChange
from annotations.revisions.copying import Work, copy_work, work_on
from annotations.revisions.pairing import Pairing, is_same_citation, pair_versions
from annotations.verdicts.rules import PEOPLE
from corpus.models import Article, Citation, Sentence
from corpus.versions import earlier_versions

_SPAN_ITEMS = Item.objects.filter(kind=Item.Kind.SPANS).select_related(
    "citation", "sentence__article"
)


def _has_work(**beside: object) -> Q:
    answers = Answer.objects.filter(**{f"item__{name}": it for name, it in beside.items()})
    verdicts = Verdict.objects.filter(**beside)
    accepted = VerdictChange.objects.filter(verdict=OuterRef("pk")).exclude(event="")
    return Q(Exists(answers)) | Q(Exists(verdicts.filter(Q(is_ruling=True) | Exists(accepted))))


# Selects the span items whose claims people have worked on, in this version or before it.
WORKED_ON = (
    Q(carried_from__isnull=False)
    | _has_work(citation=OuterRef("citation"))
    | (Q(citation=None) & _has_work(citation=None, sentence=OuterRef("sentence")))
)


def carry_to_citations(citation_ids: Sequence[int]) -> None:
    """The caller has locked their span items, and syncs them afterwards."""
    items = _SPAN_ITEMS.filter(
        ~WORKED_ON,
        citation__in=citation_ids,
        citation__is_withdrawn=False,
        sentence__article__replaced_by=None,
    ).exclude(citation__state=Citation.State.PENDING)
    in_order = items.order_by("sentence__article", "pk")
    for article, own in groupby(in_order, lambda item: item.sentence.article):
        waiting = list(own)
        for pairing, sources in _earlier_work(article, ~DETECTIONS):
            waiting = [item for item in waiting if not _carry(item, sources, pairing)]
            if not waiting:
                break


def carry_to_uncited(article: Article) -> list[int]:
    """Call it in a transaction. Returns the ids of the sentences to sync."""
    cited = Citation.objects.written().filter(sentence__article=article, is_withdrawn=False)
    own = _SPAN_ITEMS.filter(DETECTIONS, WORKED_ON, sentence__article=article)
    done = {pk for rows in (cited, own) for pk in rows.values_list("sentence", flat=True)}
    carried = []
    for pairing, sources in _earlier_work(article, DETECTIONS):
        ids = [pk for pk, was in pairing.same.items() if was.pk in sources and pk not in done]
        for item in lock(detection_items(article.project, ids)):
            _carry(item, sources, pairing)
        done.update(ids)
        carried += ids
    return carried


class EarlierPlacing(NamedTuple):
    # None if a reviewer said that the sentence reports no paper.
    citation: Citation | None
    is_reviewers: bool


def earlier_placings(article: Article) -> dict[int, EarlierPlacing]:
    """By id, the unchanged sentences that a reviewer placed, or that people worked on as placed."""
    placings: dict[int, EarlierPlacing] = {}
    for earlier in earlier_versions(article):
        worked_on = _worked_on(earlier).filter(citation__origin=Citation.Origin.STORY)
        worked = set(worked_on.values_list("sentence", flat=True))
        if not (worked or earlier.sentences.filter(is_placed_by_reviewer=True).exists()):
            continue
        ties = Citation.objects.filter(
            sentence__article=earlier, origin=Citation.Origin.STORY, is_withdrawn=False
        )
        tied, pairing = {it.sentence_id: it for it in ties}, pair_versions(earlier, article)
        for pk, was in pairing.same.items():
            is_reviewers = was.is_placed_by_reviewer and pk not in pairing.unsettled
            if is_reviewers or was.pk in worked:
                placings.setdefault(pk, EarlierPlacing(tied.get(was.pk), is_reviewers))
    return placings


def _earlier_work(article: Article, which: Q) -> Iterator[tuple[Pairing, dict[int, list[Item]]]]:
    """For each version, the newest first, its span items that were worked on, by sentence.

    A version may have been replaced before anything was carried to it, so all are looked at.
    """
    for earlier in earlier_versions(article):
        items = list(_worked_on(earlier).filter(which))
        # People may still be deciding there. Its retirement brings another try.
        if any(item.state != Item.State.RETIRED for item in items):
            return
        by_sentence = defaultdict(list)
        for item in items:
            by_sentence[item.sentence_id].append(item)
        if items:
            yield pair_versions(earlier, article), dict(by_sentence)


def _worked_on(article: Article) -> QuerySet[Item]:
    items = _SPAN_ITEMS.filter(WORKED_ON, sentence__article=article)
    return items.exclude(citation__is_withdrawn=True).order_by("pk")


def _carry(item: Item, sources: dict[int, list[Item]], pairing: Pairing) -> bool:
    """Whether that version had this item. If so, no older version has a say in it."""
    was = pairing.same.get(item.sentence_id)
    alike = sources.get(was.pk, []) if was else []
    source = next((it for it in alike if is_same_citation(it.citation, item.citation)), None)
    if source is None:
        return False
    work = work_on(source)
    sentences = _counterparts(work, item.sentence, pairing)
    if sentences and (pairing.unsettled.isdisjoint(sentences.values()) or _only_objects(work)):
        copy_work(work, item, sentences)
    return True


def _counterparts(work: Work, sentence: Sentence, pairing: Pairing) -> dict[int, int]:
    """The new id of each sentence that the work speaks of. Empty if any has changed or moved."""
    shift = sentence.position - work.span_item.sentence.position
    wanted, found = work.sentence_ids, {}
    for later in pairing.later if len(wanted) > 1 else [sentence]:
        was = pairing.same.get(later.pk)
        if was and was.pk in wanted and later.position - was.position == shift:
            found[was.pk] = later.pk
    return found if found.keys() == wanted else {}


def _only_objects(work: Work) -> bool:
    """An objection stands until somebody lifts it, whatever has changed around the sentence."""
    against = (Verdict.Label.UNSUPPORTED, Verdict.Label.UNCERTAIN)
    return bool(work.verdicts) and all(
        it.basis in PEOPLE and it.label in against and not it.acceptance for it in work.verdicts
    )
