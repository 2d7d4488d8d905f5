import pytest

from annotations.answers.annotating import change, submit
from annotations.errors import NotQualifiedError, UnavailableError
from annotations.queue.presenting import present
from annotations.queue.qualification import allow_retake, is_right, open_round, unfinished_round
from annotations.review.items import dismiss_comments, review, set_gold
from tests.support.builders import (
    CLAIM,
    configure,
    make_span_item,
    rating_item,
    ratings,
    spans,
)
from tests.support.queue import next_item, next_items


@pytest.fixture
def gold(project, reviewer):
    item = make_span_item(project, suggested=CLAIM)
    review(item, reviewer, spans(item, CLAIM))
    rating = rating_item(item)
    review(rating, reviewer, ratings(1, 5, 1))
    for each in (item, rating):
        set_gold(each, True)
        each.refresh_from_db()
    configure(project, pass_percent=100)
    open_round(project)
    return project.items.get(pk=item.pk), project.items.get(pk=rating.pk)


def take_round(gold, user, scores):
    submit(gold[0], user, spans(gold[0], CLAIM))
    submit(gold[1], user, ratings(*scores))


def test_passing_the_round_opens_the_queue(project, gold, annotator):
    work = make_span_item(project)
    with pytest.raises(NotQualifiedError):
        present(work, annotator)
    take_round(gold, annotator, (2, 5, 1))
    assert next_item(project, annotator) == work
    gold[1].refresh_from_db()
    assert (gold[1].resolution, gold[1].answer_count) == (ratings(1, 5, 1), 0)


def test_the_round_gives_no_answer_away(project, gold, annotator):
    assert next_items(project, annotator, count=2) == [gold[0]]
    task = present(gold[0], annotator)
    assert (task["suggestion"], task["answer"], task["draft"]) == (None, None, None)
    with pytest.raises(NotQualifiedError):
        present(gold[1], annotator)

    submit(gold[0], annotator, spans(gold[0], "Coffee"))
    assert present(gold[1], annotator)["claim"]["text"] == CLAIM
    with pytest.raises(UnavailableError, match="final"):
        change(gold[0], annotator, spans(gold[0], CLAIM), revision=1)


def test_failing_shuts_the_queue_until_a_retake(project, gold, annotator):
    make_span_item(project)
    take_round(gold, annotator, (1, 4, 1))
    assert next_item(project, annotator) is None
    assert unfinished_round(project, annotator).percent == 50
    with pytest.raises(UnavailableError, match="final"):
        change(gold[1], annotator, ratings(1, 5, 1), revision=1)
    allow_retake(project.qualifications.get())
    assert next_item(project, annotator) == gold[0]


def test_a_changed_pass_mark_lets_people_in_but_never_out(project, gold, annotator, teammate):
    take_round(gold, annotator, (1, 1, 1))
    assert unfinished_round(project, annotator).state == "failed"
    configure(project, pass_percent=50)
    take_round(gold, teammate, (1, 1, 1))
    assert [unfinished_round(project, user) for user in (annotator, teammate)] == [None, None]
    configure(project, pass_percent=100)
    assert unfinished_round(project, teammate) is None


def test_a_pass_mark_without_gold_items_admits_only_reviewers(project, annotator, reviewer):
    item = make_span_item(project)
    configure(project, pass_percent=80)
    assert unfinished_round(project, annotator).state == "no_gold"
    assert (next_item(project, annotator), next_item(project, reviewer)) == (None, item)


def test_a_span_is_right_if_it_mostly_covers_the_gold_one(gold):
    item = gold[0]
    assert is_right(item, spans(item, "lowers the risk of gout"))
    assert not is_right(item, spans(item, "risk of gout"))
    assert not is_right(item, spans(item))


def add_gold_span(project, reviewer):
    item = make_span_item(project)
    review(item, reviewer, spans(item, CLAIM))
    set_gold(item, True)
    return item


def test_new_gold_joins_the_round_when_it_is_opened_again_and_refuses_no_answer(
    project, gold, annotator, teammate, reviewer
):
    for user in (annotator, teammate):
        submit(gold[0], user, spans(gold[0], CLAIM))
    added = add_gold_span(project, reviewer)
    submit(gold[1], annotator, ratings(1, 5, 1))
    assert unfinished_round(project, annotator) is None
    open_round(project)
    submit(gold[1], teammate, ratings(1, 5, 1))
    assert unfinished_round(project, teammate).remaining == (added,)


def test_taking_an_item_out_closes_the_round_rather_than_easing_it(project, gold, annotator):
    submit(gold[0], annotator, spans(gold[0], CLAIM))
    set_gold(gold[1], False)
    assert unfinished_round(project, annotator).state == "no_gold"


def test_a_comment_in_the_round_outlasts_a_retake(project, gold, annotator, reviewer, client_of):
    def comments():
        return client_of(reviewer).get(f"/projects/{project.slug}/review/?show=comments").text

    submit(gold[0], annotator, spans(gold[0]), "Which sentence is meant?")
    submit(gold[1], annotator, ratings(1, 1, 1))
    assert unfinished_round(project, annotator).state == "failed"
    allow_retake(project.qualifications.get())
    assert "in the qualification round: Which sentence is meant?" in comments()
    dismiss_comments(gold[0])
    assert "Which sentence" not in comments()
