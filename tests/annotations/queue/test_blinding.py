import pytest
from django.http import QueryDict

from annotations.answers.annotating import hold
from annotations.items.suggestions import record_suggestions
from annotations.models import Item
from annotations.quality.filters import item_filter
from annotations.review.items import review
from corpus.models import Role
from tests.support.builders import (
    CLAIM,
    answer,
    configure,
    make_article,
    make_span_item,
    make_span_items,
    rating_item,
    ratings,
    span_items,
    spans,
)
from tests.support.queue import next_item

TWO_LINKS = "Tea [calms] nerves and [lifts] mood."


def blind_ids(project):
    return set(project.items.filter(is_blind=True).values_list("pk", flat=True))


def test_the_items_of_one_sentence_are_blind_together(project):
    configure(project, blind_percent=50)
    items = span_items(make_article(project, [TWO_LINKS] * 20))
    record_suggestions("spans 1", [(item, spans(item, "Tea"), 0.9) for item in items])
    assert project.items.count() == 80
    draws = set(project.items.values_list("sentence", "is_blind"))
    assert len(draws) == 20
    assert 8 <= sum(is_blind for _, is_blind in draws) <= 12


def test_a_new_share_applies_to_the_items_that_are_there(project):
    make_span_items(project, 100)
    configure(project, blind_percent=50)
    assert 48 <= len(blind_ids(project)) <= 52
    configure(project, blind_percent=10)
    assert 8 <= len(blind_ids(project)) <= 12


@pytest.mark.parametrize(("before", "after"), [(0, 100), (100, 0)])
def test_a_new_share_spares_sentences_that_somebody_has_seen(project, annotator, before, after):
    configure(project, blind_percent=before)
    items = span_items(make_article(project, [TWO_LINKS] * 3))
    hold(items[0], annotator)
    answer(items[2], annotator, spans(items[2]))
    were_blind = blind_ids(project)
    configure(project, blind_percent=after)
    assert blind_ids(project) ^ were_blind == {items[4].pk, items[5].pk}


def test_other_settings_leave_the_blind_items_alone(project):
    item = make_span_item(project)
    project.items.update(is_blind=True)
    configure(project, overlap=2)
    assert blind_ids(project) == {item.pk}


def test_a_blind_items_place_in_the_queue_owes_nothing_to_the_model(project, annotator):
    configure(project, blind_percent=50, queue_order="uncertainty")
    items = make_span_items(project, 60)
    ever_less_sure = [(item, spans(item), 1 - at / 60) for at, item in enumerate(items)]
    record_suggestions("spans 1", ever_less_sure)
    served = []
    while item := next_item(project, annotator):
        served.append(item)
        answer(item, annotator, spans(item))
    blind, others = ([each for each in items if each.is_blind == flag] for flag in (True, False))
    assert [each for each in served if each.is_blind] == blind
    assert [each for each in served if not each.is_blind] == others[::-1]
    assert {each.is_blind for each in served[:25]} == {True, False}


def test_a_reviewers_rating_does_not_list_the_models_claim(project, annotator, reviewer):
    def listed():
        found = item_filter(project, annotator, Role.ANNOTATOR, QueryDict()).qs
        return sorted(found.values_list("kind", flat=True))

    configure(project, blind_percent=100)
    item = make_span_item(project, suggested=CLAIM)
    review(rating_item(item), reviewer, ratings(1, 5, 1))
    assert listed() == [Item.Kind.SPANS]
    answer(item, annotator, spans(item, CLAIM))
    assert listed() == [Item.Kind.RATING, Item.Kind.SPANS]
