"""What annotators have told reviewers about an item."""

from typing import NamedTuple

from django.contrib.auth.models import User

from annotations.models import Answer, Item, Remark


class Comment(NamedTuple):
    author: str
    occasion: str  # Empty for one that came with an answer.
    text: str


def leave_remark(item: Item, user: User, occasion: Remark.Occasion, text: str) -> None:
    """Put a comment before the reviewers. Sending the same one again adds nothing."""
    if text and item.remarks.get_or_create(user=user, occasion=occasion, text=text)[1]:
        Item.objects.filter(pk=item.pk).update(has_comment=True)


def remarks_on(item: Item) -> list[Comment]:
    return [
        Comment(each.user.get_username(), each.get_occasion_display(), each.text)
        for each in item.remarks.all()
    ]


def comments_on(item: Item) -> list[Comment]:
    answers = (each for each in item.answers.all() if each.kind == Answer.Kind.ANNOTATION)
    given = [Comment(each.author, "", each.comment) for each in answers if each.comment]
    return given + remarks_on(item)
