import pytest

from annotations.answers.annotating import change
from annotations.errors import StaleError, UnavailableError
from annotations.models import Verdict
from annotations.review.items import answers_version, review, set_gold
from annotations.signals import item_settled
from tests.support.builders import (
    CLAIM,
    answer,
    configure,
    make_rating_item,
    make_span_item,
    rating_item,
    ratings,
    spans,
)


@pytest.fixture
def pair(project, annotator, teammate):
    configure(project, overlap=2)
    return [annotator, teammate]


def standing():
    return Verdict.objects.values_list("label", "basis").get(is_current=True)


def test_the_same_spans_made_in_opposite_order_agree(project, pair):
    item = make_span_item(project)
    answer(item, pair[0], spans(item, "Coffee … risk", "Tea was not examined"))
    assert item.state == "open"
    answer(item, pair[1], spans(item, "Tea was not examined", "risk … Coffee"))
    assert item.state == "settled"
    claims = project.items.filter(kind="rating", state="open").values_list("claim__text", flat=True)
    assert sorted(claims) == ["Coffee risk", "Tea was not examined"]


def test_differing_spans_go_to_review_until_their_authors_agree(project, pair):
    item = make_span_item(project)
    answer(item, pair[0], spans(item, CLAIM))
    answer(item, pair[1], spans(item, "Coffee lowers"))
    assert (item.state, item.dispute, item.resolution) == ("review", "spans", None)
    assert item.needs_suggestion, "or its verdict would stay pending"
    change(item, pair[1], spans(item, CLAIM), revision=1)
    assert rating_item(item).state == "open"


def test_agreeing_ratings_settle_on_their_means(project, pair, django_capture_on_commit_callbacks):
    item = make_rating_item(project, pair)
    heard = []

    def listen(kind, **_):
        heard.append(kind)

    item_settled.connect(listen)
    with django_capture_on_commit_callbacks(execute=True):
        answer(item, pair[0], ratings(1, 5, 1))
        answer(item, pair[1], ratings(2, 5, 1))
    assert (item.state, item.resolution) == ("settled", ratings(1.5, 5, 1))
    assert (standing(), heard) == (("supported", "annotators"), ["rating"])


def test_four_against_five_is_uncertain_until_a_reviewer_decides(project, pair, reviewer):
    item = make_rating_item(project, pair, suggested=(1, 1, 1))
    answer(item, pair[0], ratings(1, 4, 1))
    assert standing() == ("unsupported", "model")
    answer(item, pair[1], ratings(1, 5, 1))
    assert (item.state, standing()) == ("review", ("uncertain", "annotators"))
    review(item, reviewer, ratings(1, 5, 1), "The numbers match.")
    assert standing() == ("supported", "reviewer")
    history = item.claim.verdict.history.values_list("label", "changed_by")
    assert list(history) == [
        ("unsupported", None),
        ("uncertain", pair[1].pk),
        ("supported", reviewer.pk),
    ]


def test_a_reviewer_may_find_an_uncertain_verdict_right(project, annotator, reviewer):
    item = make_rating_item(project, annotator)
    answer(item, annotator, ratings(1, 3, 1))
    assert (item.state, item.dispute) == ("review", "uncertain")
    review(item, reviewer, ratings(1, 3, 1))
    item.refresh_from_db()
    assert (item.state, standing()) == ("settled", ("uncertain", "reviewer"))


def test_the_latest_review_decides_and_earlier_ones_are_kept(project, annotator, reviewer, owner):
    item = make_rating_item(project, annotator)
    review(item, reviewer, ratings(5, 1, 1))
    review(item, owner, ratings(1, 1, 1))
    assert standing()[0] == "unsupported"
    again = review(item, reviewer, ratings(5, 1, 1))
    assert (standing()[0], again.history.count()) == ("supported", 1)


def test_a_review_that_missed_a_change_is_refused(project, annotator, reviewer):
    item = make_span_item(project)
    answer(item, annotator, spans(item, CLAIM))
    seen = answers_version(item)
    change(item, annotator, spans(item, "Coffee"), revision=1)
    with pytest.raises(StaleError):
        review(item, reviewer, spans(item, CLAIM), seen=seen)


def test_a_retired_item_cannot_be_reviewed(project, reviewer):
    item = make_span_item(project, suggested=CLAIM)
    old = rating_item(item)
    review(item, reviewer, spans(item, "Coffee"))
    with pytest.raises(UnavailableError, match="replaced"):
        review(old, reviewer, ratings(1, 1, 1))


def test_only_what_people_settled_can_be_gold(project, reviewer):
    item = make_span_item(project, suggested=CLAIM)
    rating = rating_item(item)
    review(rating, reviewer, ratings(1, 5, 1))
    for unfit in (item, rating):
        with pytest.raises(UnavailableError, match="Settle"):
            set_gold(unfit, True)
