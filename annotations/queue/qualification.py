"""The optional round on gold items that annotators pass before they get real work."""

from dataclasses import dataclass
from typing import Literal, cast

from django.contrib.auth.models import User
from django.db import transaction

from annotations.answers.content import Content, RatingContent, SpanContent, marked_characters
from annotations.errors import UnavailableError
from annotations.models import Answer, Item, Qualification, RoundItem
from annotations.verdicts.ratings import verdict_from_ratings
from corpus.access import role_of
from corpus.models import Project, Role
from corpus.staleness import check_unchanged

ROUND_SIZE = 20
SPAN_F1_NEEDED = 0.8
SCORE_TOLERANCE = 1


@dataclass(frozen=True)
class Round:
    """The qualification round of an annotator who has not passed it."""

    state: Literal["qualifying", "failed", "no_gold"]
    remaining: tuple[Item, ...] = ()
    size: int = 0
    percent: int | None = None

    @property
    def due(self) -> list[Item]:
        """The items to answer next. Spans come first, as a rating item shows the right spans."""
        spans = [item for item in self.remaining if item.kind == Item.Kind.SPANS]
        return spans or list(self.remaining)


def round_items(project: Project) -> list[Item]:
    return list(project.items.filter(round_item__project=project).order_by("pk"))


def items_for_next_round(project: Project) -> list[Item]:
    gold = project.items.filter(is_gold=True, state=Item.State.SETTLED)
    return list(gold.order_by("pk")[:ROUND_SIZE])


def listing_of(items: list[Item]) -> str:
    return " ".join(str(item.pk) for item in items)


@transaction.atomic
def open_round(project: Project, *, seen: str | None = None) -> list[Item]:
    """Set the items that everyone takes from now on. `seen` is the `listing_of` those in view."""
    Project.objects.select_for_update(no_key=True).get(pk=project.pk)
    items = items_for_next_round(project)
    check_unchanged(seen, listing_of(items), "The list of gold items")
    if not items:
        raise UnavailableError("There are no gold items for a round. Mark some first.")
    if items != round_items(project):
        close_round(project)
        RoundItem.objects.bulk_create(RoundItem(project=project, item=item) for item in items)
    return items


def close_round(project: Project) -> None:
    """Those who have not finished wait for the next round, where their answers still count."""
    project.round_items.all().delete()


def unfinished_round(project: Project, user: User) -> Round | None:
    """None for someone who is free to annotate. A round that is complete is marked here."""
    if project.pass_percent is None or role_of(user, project) != Role.ANNOTATOR:
        return None
    result = project.qualifications.filter(user=user).first()
    if result is None:
        items = round_items(project)
        if not items:
            return Round("no_gold")
        answers = Answer.objects.filter(item__in=items, user=user, kind=Answer.Kind.QUALIFICATION)
        given = dict(answers.values_list("item", "content"))
        if remaining := tuple(item for item in items if item.pk not in given):
            return Round("qualifying", remaining, len(items))
        wrong = [item.pk for item in items if not is_right(item, given[item.pk])]
        percent = 100 * (len(items) - len(wrong)) // len(items)
        marks = {"percent": percent, "size": len(items), "wrong_items": wrong}
        result, _ = project.qualifications.get_or_create(
            user=user, defaults=marks | {"passed": percent >= project.pass_percent}
        )
    return None if has_passed(project, result) else Round("failed", percent=result.percent)


def has_passed(project: Project, result: Qualification) -> bool:
    """Whether they passed then, or would now. Raising the pass mark removes nobody."""
    return result.passed or result.percent >= (project.pass_percent or 0)


def is_right(item: Item, content: Content) -> bool:
    if item.kind == Item.Kind.RATING:
        return _ratings_match(cast(RatingContent, item.resolution), cast(RatingContent, content))
    return _spans_match(cast(SpanContent, item.resolution), cast(SpanContent, content))


def _spans_match(gold: SpanContent, given: SpanContent) -> bool:
    right, marked = marked_characters(gold), marked_characters(given)
    if not right or not marked:
        return gold == given
    return 2 * len(right & marked) / (len(right) + len(marked)) >= SPAN_F1_NEEDED


def _ratings_match(gold: RatingContent, given: RatingContent) -> bool:
    right, rated = gold["ratings"], given["ratings"]
    return verdict_from_ratings(right)[:2] == verdict_from_ratings(rated)[:2] and all(
        abs(ours["score"] - theirs["score"]) <= SCORE_TOLERANCE
        for ours, theirs in zip(right, rated, strict=True)
    )


@transaction.atomic
def allow_retake(result: Qualification) -> None:
    """Forget a round, so that its annotator starts afresh."""
    Answer.objects.filter(
        item__project=result.project_id, user=result.user_id, kind=Answer.Kind.QUALIFICATION
    ).delete()
    result.delete()
