"""What annotators do with an item. Callers check that the user is a member of its project."""

from collections.abc import Sequence

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from annotations.answers.comments import leave_remark
from annotations.answers.prefilling import outcome_of
from annotations.answers.saving import revise, save_answers
from annotations.answers.validation import clean_comment, clean_content, clean_draft
from annotations.errors import (
    InvalidAnswerError,
    NotQualifiedError,
    StaleError,
    UnavailableError,
)
from annotations.items.dependents import ratings_resting_on, reviewed_verdicts
from annotations.items.locking import lock_one
from annotations.models import Answer, AnswerRevision, Basis, Item, Lease, Remark
from annotations.queue.leases import deadline, end_leases, lease_of, make_room_for, take_slot
from annotations.queue.qualification import Round, unfinished_round
from corpus.models import Project

LONGEST_TIME = 24 * 3600
ANSWERED_ELSEWHERE = "You have answered this item in another tab or window, and that answer stands."

_HELD = Lease.objects.filter(state=Lease.State.HELD).select_related("suggestion")


def own_answer(item: Item, user: User, round_: Round | None) -> Answer | None:
    kind = Answer.Kind.QUALIFICATION if round_ else Answer.Kind.ANNOTATION
    return item.answers.filter(user=user, kind=kind).first()


def previous_item(project: Project, user: User, before: int | None = None) -> Item | None:
    """What this person answered last, or last before the item with the id `before`."""
    kind = Answer.Kind.QUALIFICATION if unfinished_round(project, user) else Answer.Kind.ANNOTATION
    answers = Answer.objects.filter(user=user, kind=kind, item__project=project)
    if before and (later := answers.filter(item=before).first()):
        answers = answers.filter(pk__lt=later.pk)
    answer = answers.select_related("item").order_by("pk").last()
    return answer.item if answer else None


def hold(item: Item, user: User) -> Lease:
    """This person's lease on an item, taken now if they have none and a slot is free."""
    # The second look finds a lease that another tab took in the meantime.
    lease = _held(item, user) or take_slot(item.project, item.pk, user) or _held(item, user)
    if lease:
        return lease
    if item.leases.filter(user=user, expires_at__lte=timezone.now()).exists():
        raise UnavailableError(
            "Your hold on this item ran out, and it has gone to somebody else. Go on to the next."
        )
    raise UnavailableError(
        "This item is not open to you: other people hold it, or it needs no answer now. "
        "Take the next one from the queue."
    )


def take_in_hand(item: Item, user: User) -> Lease:
    """As `hold`, and a person whose hands are full gives up another item for it."""
    if lease := _held(item, user):
        return lease
    lease = hold(item, user)
    make_room_for(item, user)
    return lease


def check_in_round(item: Item, round_: Round) -> None:
    if item not in round_.due:
        raise NotQualifiedError("Pass this project's qualification round first, under Annotate.")


def save_draft(item: Item, user: User, content: object, comment: object = "") -> None:
    """Keep unfinished work, and renew the lease. A draft never replaces an answer."""
    draft, text = clean_draft(item, content), clean_comment(comment)
    if unfinished_round(item.project, user):
        raise NotQualifiedError("Drafts are kept only after the qualification round.")
    with transaction.atomic():
        item = lock_one(item)
        if own_answer(item, user, None):
            raise StaleError(ANSWERED_ELSEWHERE)
        if item.leases.filter(user=user, state=Lease.State.SKIPPED).exists():
            raise StaleError("You skipped this item in another tab or window.")
        held = _held(item, user)
        lease = held or hold(item, user)
        lease.draft, lease.comment, lease.expires_at = draft, text, deadline(item.project)
        lease.save()
    if not held:
        make_room_for(item, user)


def submit(
    item: Item, user: User, content: object, comment: object = "", seconds: object = None
) -> Answer:
    """Store a first answer. Sending the same one again is harmless, so clients may retry."""
    cleaned, text = clean_content(item, content), clean_comment(comment)
    time_taken = _clean_seconds(seconds)
    round_ = unfinished_round(item.project, user)
    with transaction.atomic():
        item = lock_one(item)
        # Answering ends a lease, so whoever holds one has not answered.
        held = {each.user_id: each for each in _HELD.filter(item=item.pk)}
        own = held.pop(user.pk, None)
        lease = None if round_ or item.is_gold else own
        # The answer that ended a round may be sent again after it.
        earlier = not lease and (
            own_answer(item, user, round_) or _answer_in_past_round(item, user)
        )
        if earlier:
            if (earlier.content, earlier.comment) != (cleaned, text):
                raise StaleError(ANSWERED_ELSEWHERE)
            return earlier
        answer = Answer(item=item, user=user, content=cleaned, comment=text, seconds=time_taken)
        if round_:
            # It may no longer be due, if a new round put more spans first while it was open.
            if item not in round_.remaining:
                check_in_round(item, round_)
            answer.kind = Answer.Kind.QUALIFICATION
            save_answers([], [answer])
            leave_remark(item, user, Remark.Occasion.ROUND, text)
            return answer
        lease = lease or hold(item, user)
        # Nobody saw a blind item's suggestion, so one that came after the lease serves as well.
        answer.suggestion = lease.suggestion or (item.suggestion if item.is_blind else None)
        lease.delete()
        _store(answer, item, holders=[item.pk] * len(held))
    return answer


def change(
    item: Item, user: User, content: object, comment: object = "", *, revision: int
) -> Answer:
    """Replace one's own answer, which the client last saw at `revision`. The old one is kept."""
    cleaned, text = clean_content(item, content), clean_comment(comment)
    round_ = unfinished_round(item.project, user)
    with transaction.atomic():
        item = lock_one(item)
        answer = own_answer(item, user, round_)
        if answer is None:
            raise UnavailableError("You have no answer to this item that can be changed.")
        if (answer.content, answer.comment) == (cleaned, text):
            return answer
        if answer.revision != revision:
            raise StaleError(ANSWERED_ELSEWHERE)
        if reason := why_closed(item, round_, user):
            raise UnavailableError(reason)
        earlier = [revise(answer, cleaned, text)]
        if round_:
            save_answers([], [answer], earlier)
            leave_remark(item, user, Remark.Occasion.ROUND, text)
        else:
            _store(answer, item, earlier)
    return answer


def why_closed(item: Item, round_: Round | None, user: User | None = None) -> str:
    """Why this person can no longer change their answer, or nothing if they can."""
    if round_ is None:
        if item.basis == Basis.REVIEWER or item.is_gold:
            return "A reviewer has closed this item, so answers to it are final."
        return _why_spans_are_final(item, user) if item.kind == Item.Kind.SPANS else ""
    if round_.state != "qualifying":
        return "The qualification round is over, so its answers are final."
    # The rating item of the same link shows the right spans.
    if item.kind == Item.Kind.SPANS and round_.due[0].kind == Item.Kind.RATING:
        return "The round has moved on to ratings, so your spans are final."
    return ""


def _why_spans_are_final(item: Item, user: User | None) -> str:
    ratings = ratings_resting_on(item)
    closed = ratings.filter(Q(basis=Basis.REVIEWER) | Q(is_gold=True))
    if closed.exists() or reviewed_verdicts(item).exists():
        return "A reviewer has decided this claim, so its spans are final."
    if (
        Answer.objects.filter(item__in=ratings, kind=Answer.Kind.ANNOTATION)
        .exclude(user=user)
        .exists()
    ):
        return "Somebody else has rated this claim, so only a reviewer can change its spans."
    return ""


def skip(item: Item, user: User, comment: object = "") -> None:
    """Leave an item to others. It comes back to this person only if they ask for it."""
    text = clean_comment(comment)
    if unfinished_round(item.project, user):
        raise NotQualifiedError("Items of the qualification round cannot be skipped.")
    with transaction.atomic():
        item = lock_one(item)
        if own_answer(item, user, None):
            raise StaleError(ANSWERED_ELSEWHERE)
        lease = item.leases.filter(user=user)
        end_leases(lease)
        if not lease.update(state=Lease.State.SKIPPED, comment=text):
            raise UnavailableError("You do not hold this item, so there is nothing to skip.")
        leave_remark(item, user, Remark.Occasion.SKIP, text)


def _held(item: Item, user: User) -> Lease | None:
    lease = lease_of(item.pk, user)
    return lease if lease and lease.state == Lease.State.HELD else None


def _answer_in_past_round(item: Item, user: User) -> Answer | None:
    answers = item.answers.filter(user=user, kind=Answer.Kind.QUALIFICATION)
    return answers.first() if item.is_gold else None


def _store(
    answer: Answer,
    item: Item,
    earlier: Sequence[AnswerRevision] = (),
    holders: list[int] | None = None,
) -> None:
    if answer.suggestion and not item.is_blind:
        answer.outcome = outcome_of(item.kind, answer.suggestion.content, answer.content)
    item.has_comment = item.has_comment or bool(answer.comment)
    save_answers([item], [answer], earlier, by=answer.user, holders=holders)


def _clean_seconds(seconds: object) -> float | None:
    if seconds is None:
        return None
    if isinstance(seconds, bool) or not isinstance(seconds, int | float) or not seconds >= 0:
        raise InvalidAnswerError("“seconds” is the time spent on the item, and at least 0.")
    return min(seconds, LONGEST_TIME)
