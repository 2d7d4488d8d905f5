"""The one place where answers are written: annotators', reviewers' and imported ones."""

from collections.abc import Sequence

from django.contrib.auth.models import User
from django.utils import timezone

from annotations.answers.content import Content
from annotations.consensus.storing import announce_settled, apply_answers, settle_locked
from annotations.items.locking import save_fields
from annotations.items.sync import sync_new_links
from annotations.models import Answer, AnswerRevision, Item
from corpus.bulk import insert

_REVISED_FIELDS = ["content", "comment", "revision", "outcome", "updated_at"]


def revise(answer: Answer, content: Content, comment: str) -> AnswerRevision:
    """Give an answer new content, and return its old self. `save_answers` stores both."""
    earlier = AnswerRevision(
        answer=answer,
        revision=answer.revision,
        content=answer.content,
        comment=answer.comment,
        written_at=answer.updated_at,
    )
    answer.content, answer.comment = content, comment
    answer.revision += 1
    answer.updated_at = timezone.now()
    return earlier


def save_answers(
    items: Sequence[Item],
    answers: Sequence[Answer],
    earlier: Sequence[AnswerRevision] = (),
    by: User | None = None,
    holders: list[int] | None = None,
) -> None:
    """Store clean answers, new or revised, and their `earlier` selves. Then settle the `items`.

    The caller has locked the items, and leaves out any that the answers must not decide.
    """
    _write(answers, earlier)
    if items:
        # An annotation is counted, and a review leaves a resolution.
        are_first = not any(item.answer_count or item.resolution for item in items)
        settle_locked(items, by, holders, answers if are_first else None)


def add_span_items(answered: Sequence[tuple[Item, Sequence[Answer]]]) -> None:
    """Store the span items of links made in this transaction, with their clean answers.

    Nobody else can see those links yet, so each item is settled first and written only once.
    """
    for item, answers in answered:
        apply_answers(item, answers)
    items = insert(item for item, _ in answered)
    for item, answers in answered:
        for answer in answers:
            answer.item_id = item.pk
    _write([answer for _, answers in answered for answer in answers], ())
    sync_new_links(items)
    announce_settled(items)


def _write(answers: Sequence[Answer], earlier: Sequence[AnswerRevision]) -> None:
    save_fields([answer for answer in answers if answer.pk], _REVISED_FIELDS)
    insert(answer for answer in answers if not answer.pk)
    insert(earlier)
