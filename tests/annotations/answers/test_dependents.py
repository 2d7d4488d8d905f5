"""Changing spans never withdraws what other people built on them."""

import pytest

from annotations.answers.annotating import change
from annotations.errors import UnavailableError
from annotations.models import Verdict
from annotations.review.items import review, set_gold
from annotations.review.verdicts import rule
from tests.support.builders import CLAIM, answer, make_span_item, rating_item, ratings, spans


@pytest.fixture
def item(project, annotator):
    item = make_span_item(project)
    answer(item, annotator, spans(item, CLAIM))
    return item


def standing():
    verdict = Verdict.objects.get(is_current=True)
    return verdict.claim.text, verdict.label


@pytest.mark.parametrize("work", ["review", "gold", "ruling", "rating"])
def test_spans_are_final_once_somebody_else_has_built_on_them(
    item, annotator, teammate, reviewer, work
):
    rating = rating_item(item)
    answer(rating, teammate if work == "rating" else annotator, ratings(1, 5, 1))
    if work == "review":
        review(rating, reviewer, ratings(2, 5, 1))
    elif work == "gold":
        set_gold(rating, True)
    elif work == "ruling":
        rule(Verdict.objects.get(is_current=True), reviewer)
    with pytest.raises(UnavailableError, match="this claim"):
        change(item, annotator, spans(item, "Coffee lowers"), revision=1)
    assert standing() == (CLAIM, "supported")


def test_ones_own_rating_does_not_close_ones_spans(item, annotator):
    answer(rating_item(item), annotator, ratings(1, 5, 1))
    change(item, annotator, spans(item, "Coffee lowers"), revision=1)
    assert standing() == ("Coffee lowers", "unchecked")


def test_a_reviewer_does_not_retire_a_gold_item_by_the_way(item, reviewer, owner):
    review(rating_item(item), reviewer, ratings(1, 5, 1))
    set_gold(rating_item(item), True)
    with pytest.raises(UnavailableError, match="from gold first"):
        review(item, owner, spans(item, "Coffee lowers"))
    review(item, owner, spans(item, CLAIM))
    assert standing() == (CLAIM, "supported")


def test_first_spans_that_would_withdraw_a_ruling_go_to_review(project, annotator, reviewer):
    item = make_span_item(project, suggested=CLAIM)
    rule(Verdict.objects.get(is_current=True), reviewer, outcome="uncertain")
    answer(item, annotator, spans(item, "Coffee lowers"))
    assert (item.state, standing()) == ("review", (CLAIM, "uncertain"))
    review(item, reviewer, spans(item, "Coffee lowers"))
    assert standing() == ("Coffee lowers", "unchecked")
