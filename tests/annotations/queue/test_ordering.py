from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from annotations import receivers
from annotations.answers.annotating import save_draft, skip, submit
from annotations.errors import UnavailableError
from annotations.models import Item, Lease, Verdict
from annotations.queue.ordering import outlook, restore_skipped
from annotations.queue.presenting import present
from annotations.review.items import review
from tests.support.builders import (
    CLAIM,
    answer,
    configure,
    make_rating_item,
    make_span_item,
    make_span_items,
    rating_item,
    ratings,
    spans,
    suggest,
)
from tests.support.queue import next_item, next_items


def at_once(work, arguments):
    """Run `work` in a thread, with its own connection, for each argument."""
    start = Barrier(len(arguments))

    def run(argument):
        try:
            start.wait()
            return work(argument)
        finally:
            connection.close()

    with ThreadPoolExecutor(len(arguments)) as pool:
        return list(pool.map(run, arguments))


def let_leases_expire():
    Lease.objects.update(expires_at=timezone.now())


def test_twenty_annotators_drain_a_queue_at_overlap_two(transactional_db, project, join):
    configure(project, overlap=2)
    make_span_items(project, 40)

    def annotate(user):
        while items := next_items(project, user, count=2):
            item = items[0]
            content = spans(item, "Coffee") if item.kind == "spans" else ratings(1, 5, 1)
            submit(item, user, content)

    team = [join(f"annotator{number}") for number in range(20)]
    at_once(annotate, team)
    # The last span to settle may open its rating after the others have found the queue empty.
    at_once(annotate, team)
    assert Item.objects.count() == 80
    for item in Item.objects.prefetch_related("answers"):
        assert len({each.user_id for each in item.answers.all()}) == len(item.answers.all()) == 2
        assert (item.state, item.taken) == ("settled", 2)
    assert not Lease.objects.exists()
    assert Verdict.objects.filter(is_current=True, label="supported").count() == 40


def test_one_item_with_many_takers_gets_one_lease(transactional_db, project, join):
    item = make_span_item(project)

    def take(user):
        if user.pk % 2:
            return next_item(project, user) is not None
        try:
            return bool(present(Item.objects.get(), user))
        except UnavailableError:
            return False

    assert sum(at_once(take, [join(f"annotator{number}") for number in range(8)])) == 1
    assert item.leases.count() == 1


def test_one_person_in_many_tabs_takes_one_slot(transactional_db, project, annotator):
    configure(project, overlap=3)
    make_span_item(project)
    at_once(lambda user: present(Item.objects.get(), user), [annotator] * 6)
    assert (Lease.objects.count(), Item.objects.get().taken) == (1, 1)


def test_overlap_is_honoured_and_answers_stay_private(project, annotator, teammate, join):
    configure(project, overlap=2)
    item = make_span_item(project)
    answer(item, annotator, spans(item, CLAIM), comment="Mine alone")
    assert next_item(project, annotator) is None
    assert next_item(project, teammate) == item
    task = present(item, teammate)
    assert (task["answer"], task["draft"], task["suggestion"]) == (None, None, None)
    assert next_item(project, join("third")) is None


def test_an_abandoned_item_goes_to_somebody_else(project, annotator, teammate):
    item = make_span_item(project)
    assert next_item(project, annotator) == item
    assert next_item(project, teammate) is None
    assert outlook(project, teammate).held_by_others == 1

    let_leases_expire()
    assert next_item(project, teammate) == item
    with pytest.raises(UnavailableError, match="ran out"):
        submit(item, annotator, spans(item))


def test_an_expired_item_can_be_opened_by_its_url(project, annotator, teammate):
    item = make_span_item(project)
    present(item, annotator)
    let_leases_expire()
    assert present(item, teammate)["id"] == item.pk


def test_a_late_answer_counts_if_nobody_took_the_item(project, annotator, teammate):
    item = make_span_item(project)
    save_draft(item, annotator, spans(item, CLAIM))
    let_leases_expire()
    next_item(project, teammate, ["rating"])
    assert item.leases.get().state == "lapsed"
    assert present(item, annotator)["draft"]["content"] == spans(item, CLAIM)
    answer(item, annotator, spans(item, CLAIM))
    assert (item.state, item.taken) == ("settled", 1)


def test_asking_again_gives_the_items_in_hand(project, annotator):
    items = make_span_items(project, 3)
    assert next_items(project, annotator, count=2) == items[:2]
    assert next_items(project, annotator, count=2) == items[:2]


def test_a_removed_members_leases_end_and_their_answers_stay(project, annotator, teammate):
    done, held = make_span_items(project, 2)
    answer(done, annotator, spans(done))
    next_item(project, annotator)
    project.memberships.filter(user=annotator).delete()
    assert next_item(project, teammate) == held
    assert done.answers.get().user == annotator


def test_a_skipped_item_goes_to_others_and_back_on_request(project, annotator, teammate):
    first, second = make_span_items(project, 2)
    for item in next_items(project, annotator, count=2):
        skip(item, annotator)
    assert next_item(project, annotator) is None
    assert outlook(project, annotator).skipped == 2
    assert next_item(project, teammate) == first
    restore_skipped(project, annotator)
    assert next_item(project, annotator) == second


@pytest.mark.parametrize(("order", "expected"), [("age", [1, 2, 0]), ("uncertainty", [2, 1, 0])])
def test_items_come_in_the_set_order_and_unsuggested_ones_last(project, annotator, order, expected):
    configure(project, queue_order=order)
    items = make_span_items(project, 3)
    suggest(items[1], spans(items[1]), confidence=0.9)
    suggest(items[2], spans(items[2]), confidence=0.4)
    assert next_items(project, annotator, count=3) == [items[index] for index in expected]


def test_choosing_one_task_frees_items_of_the_other(project, annotator, teammate):
    rating, span = make_rating_item(project, annotator), make_span_item(project)
    assert next_items(project, annotator, count=2) == [rating, span]
    assert next_items(project, annotator, ["spans"], count=2) == [span]
    assert outlook(project, annotator, ["spans"]).of_other_kinds == 1
    assert next_item(project, teammate) == rating


def test_a_claim_that_is_only_the_models_is_not_served(project, annotator):
    waiting = rating_item(make_span_item(project, suggested=CLAIM))
    assert next_item(project, annotator, ["rating"]) is None
    with pytest.raises(UnavailableError):
        present(waiting, annotator)


def test_a_lower_overlap_settles_items_that_have_enough(project, annotator):
    configure(project, overlap=2)
    item = make_span_item(project)
    answer(item, annotator, spans(item, CLAIM))
    configure(project, overlap=1)
    assert rating_item(item).state == "open"


def test_a_worker_applies_an_overlap_to_many_items(project, annotator, run_jobs, monkeypatch):
    monkeypatch.setattr(receivers, "BATCH_SIZE", 1)
    for item in make_span_items(project, 2):
        answer(item, annotator, spans(item))
    configure(project, overlap=2)
    assert set(project.items.values_list("state", flat=True)) == {"settled"}
    run_jobs("intake")
    assert set(project.items.values_list("state", flat=True)) == {"open"}


def test_a_higher_overlap_reopens_items_and_keeps_verdicts(project, annotator, teammate, reviewer):
    rating = make_rating_item(project, annotator)
    answer(rating, annotator, ratings(1, 5, 1))
    decided = make_span_item(project)
    review(decided, reviewer, spans(decided))
    configure(project, overlap=2)

    assert Verdict.objects.get(claim=rating.claim, is_current=True).label == "supported"
    [item] = next_items(project, teammate, count=3)
    assert (item.kind, item.citation) == ("spans", rating.citation)
    answer(item, teammate, spans(item, CLAIM))
    assert next_item(project, teammate) == rating


def test_submit_and_next_takes_no_more_queries_in_a_larger_project(project, annotator):
    def queries_after_adding(count):
        make_span_items(project, count)
        item = next_item(project, annotator, ["spans"])
        content = spans(item, "Coffee")
        with CaptureQueriesContext(connection) as queries:
            submit(item, annotator, content)
            next_item(project, annotator, ["spans"])
        return len(queries)

    assert queries_after_adding(3) == queries_after_adding(300)
