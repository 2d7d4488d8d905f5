"""What reviewers do. Callers check the role."""

from typing import cast

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q, QuerySet, Sum

from annotations.answers.content import SpanContent
from annotations.answers.saving import revise, save_answers
from annotations.answers.validation import clean_comment, clean_content
from annotations.consensus.storing import settle_locked
from annotations.errors import StaleError, UnavailableError
from annotations.items.claims import ClaimKey, detection_items, whole_sentence
from annotations.items.dependents import ratings_resting_on
from annotations.items.locking import items_beside, lock
from annotations.items.sync import sync_items
from annotations.models import Answer, Item, RoundItem, Verdict
from annotations.queue.qualification import close_round
from corpus.models import Project, Sentence


def items_in_review(project: Project) -> QuerySet[Item]:
    return project.items.filter(state=Item.State.REVIEW).order_by("pk")


def next_in_review(item: Item) -> Item | None:
    """The next item in review by id, wrapping round, so that a skipped one comes last."""
    others = items_in_review(item.project).exclude(pk=item.pk)
    return others.filter(pk__gt=item.pk).first() or others.first()


def siblings_of(item: Item) -> QuerySet[Item]:
    return items_beside(item).exclude(pk=item.pk)


def answers_version(item: Item) -> int:
    """A number that grows whenever an answer to the item is given or changed, or a comment left."""
    answers = item.answers.exclude(kind=Answer.Kind.QUALIFICATION)
    return (answers.aggregate(total=Sum("revision"))["total"] or 0) + item.remarks.count()


def _check_seen(item: Item, seen: int | None) -> None:
    if seen is not None and seen != answers_version(item):
        raise StaleError("An answer or a comment came while you were reviewing. Reload to see it.")


@transaction.atomic
def review(
    item: Item, user: User, content: object, note: object = "", *, seen: int | None = None
) -> Answer:
    """Store a reviewer's answer, which decides the item. Of several, the latest decides.

    `seen` is the `answers_version` that the reviewer had in view.
    """
    cleaned, comment = clean_content(item, content), clean_comment(note)
    [item] = lock([item])
    if item.state == Item.State.RETIRED:
        raise UnavailableError(
            "This item's claim, abstract or article was replaced, so it decides nothing. "
            "Review the item that took its place."
        )
    answer = item.answers.filter(kind=Answer.Kind.REVIEW, user=user).first()
    # The same ratings are news again after a ruling, or after a retraction.
    is_overtaken = Verdict.objects.filter(
        Q(is_ruling=True) | Q(is_sent_back=True), claim__items=item
    ).exists()
    is_same = answer and answer.content == cleaned == item.resolution and answer.comment == comment
    if answer and is_same and not is_overtaken:
        return answer
    _check_seen(item, seen)
    if item.kind == Item.Kind.SPANS:
        _check_gold_stays(item, cast(SpanContent, cleaned))
    earlier = [revise(answer, cleaned, comment)] if answer else []
    answer = answer or Answer(
        item=item, kind=Answer.Kind.REVIEW, user=user, content=cleaned, comment=comment
    )
    item.has_comment = False
    save_answers([item], [answer], earlier, by=user)
    if item.kind == Item.Kind.RATING:
        # Who decided, and when, has changed even if the ratings have not.
        sync_items([item], user)
    return answer


def _check_gold_stays(span_item: Item, content: SpanContent) -> None:
    kept = {ClaimKey.marked(span_item.citation_id, claim) for claim in content["claims"]}
    for gold in ratings_resting_on(span_item).filter(is_gold=True):
        if gold.claim and ClaimKey.of(gold.claim) not in kept:
            raise UnavailableError(
                f"The ratings of “{gold.claim}” are gold, and other spans would retire them. "
                f"Remove item {gold.pk} from gold first."
            )


@transaction.atomic
def mark_as_claim(sentence: Sentence, user: User) -> None:
    """Have a sentence checked whatever the detector makes of it. This counts as a review."""
    article = sentence.article
    if article.replaced_by_id:
        raise UnavailableError("This story has changed since. Mark the claim in its newer version.")
    if sentence.kind == Sentence.Kind.REFERENCE:
        raise UnavailableError("This is a line of a reference list. Choose a sentence of the text.")
    if not sentence.verdicts.filter(citation=None, is_current=True).exists():
        [item] = detection_items(article.project, [sentence.pk])
        review(item, user, {"claims": [whole_sentence(sentence)]})


@transaction.atomic
def set_gold(item: Item, is_gold: bool, *, seen: int | None = None) -> None:
    """A gold item's resolution is the right answer in the qualification round."""
    [item] = lock([item])
    if is_gold and not item.is_gold:
        _check_seen(item, seen)
    if is_gold and item.state != Item.State.SETTLED:
        raise UnavailableError("Only a settled item can be gold. Settle it first.")
    unsettled_spans = siblings_of(item).filter(kind=Item.Kind.SPANS, settled_at=None)
    # Else the round would show annotators a claim that is only the model's, perhaps a blind one.
    if is_gold and unsettled_spans.exists():
        raise UnavailableError("People have not settled this claim's span. Settle that first.")
    if not is_gold and RoundItem.objects.filter(item=item).exists():
        # What is left of it would be an easier round than the others took.
        close_round(item.project)
    item.is_gold = is_gold
    item.save(update_fields=["is_gold"])
    settle_locked([item])


@transaction.atomic
def dismiss_comments(item: Item, *, seen: int | None = None) -> None:
    """Take the item off the list of comments to read. The comments themselves stay."""
    lock([item])
    _check_seen(item, seen)
    Item.objects.filter(pk=item.pk).update(has_comment=False)
