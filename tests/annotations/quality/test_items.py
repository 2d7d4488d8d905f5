import re
from html import unescape

import pytest
from django.urls import reverse

from annotations import paging
from annotations.quality import listing

HEAT = [[[0, 4]]]


@pytest.fixture
def url(project):
    return reverse("quality:items", args=[project.slug])


@pytest.fixture
def listed(url, client_of):
    return lambda user, **query: client_of(user).get(url, query).context["page"].items


def test_search_needs_every_word_and_takes_them_literally(desk, listed, annotator):
    coffee = desk.spans("Coffee cuts risk by 10%.")
    cafe = desk.spans("A CAFÉ (small) cuts costs by 100.")
    assert listed(annotator, q="RISK coffee") == listed(annotator, q="10%") == [coffee]
    assert listed(annotator, q="café") == [cafe]
    assert listed(annotator, q="summer") == [coffee, cafe]
    assert listed(annotator, q="caf.é (é") == []


def test_members_filter_by_task_state_and_their_own_answers(desk, listed, annotator, teammate):
    mine, theirs, rating = desk.spans(), desk.spans(state="review"), desk.rating(state="settled")
    desk.answer(mine, annotator, HEAT)
    desk.answer(theirs, teammate, HEAT)
    assert listed(annotator, kind="rating") == [rating]
    assert listed(annotator, state="open") == listed(annotator, mine="true") == [mine]
    assert listed(annotator, state="closed") == listed(annotator, mine="false") == [theirs, rating]


def test_reviewers_filter_by_person_blind_gold_and_comment(desk, listed, reviewer, annotator):
    blind, gold = desk.spans(is_blind=True, state="review"), desk.spans(is_gold=True)
    desk.answer(blind, annotator, HEAT, comment="Which study?")
    desk.answer(gold, "Kim", HEAT)
    for query in [{"blind": "true"}, {"person": "annotator"}, {"comment": "true"}]:
        assert listed(reviewer, **query) == [blind]
    for query in [{"gold": "true"}, {"person": "Kim"}, {"comment": "false"}, {"state": "open"}]:
        assert listed(reviewer, **query) == [gold]


def test_an_annotators_page_is_the_same_whatever_others_and_the_model_did(
    desk, url, client_of, annotator, teammate
):
    spans, rating = desk.spans(state="settled"), desk.rating(claim="first")
    client = client_of(annotator)
    queries = [{}, {"q": "secret"}, {"gold": "true"}, {"blind": "true"}, {"comment": "true"}]
    queries += [{"person": "teammate"}, {"state": "review"}, {"state": "waiting"}]

    def pages():
        return [client.get(url, query).text.partition("<main")[2] for query in queries]

    before = pages()
    desk.answer(spans, teammate, HEAT, comment="secret")
    spans.state, spans.is_gold, spans.is_blind = "review", True, True
    spans.save()
    rating.claim.text = "secret"
    rating.claim.save()
    for state in ("waiting", "retired"):
        desk.rating(claim="secret", state=state, suggested=[5.0])
    assert pages() == before
    assert "raises asthma risk" in before[0]


def test_rows_lead_to_the_screen_for_the_role(desk, project, url, client_of, annotator, reviewer):
    item = desk.spans("😀 <b>Coffee</b> cuts risk")
    for user, route in [(annotator, "workbench:item"), (reviewer, "workbench:review")]:
        html = client_of(user).get(url).text
        assert f'href="{reverse(route, args=[project.slug, item.pk])}"' in html
        assert "<mark>😀 &lt;b</mark>&gt;Coffee" in html


def test_paging_keeps_the_filter_in_both_directions(desk, url, client_of, annotator, monkeypatch):
    monkeypatch.setattr(listing, "PAGE_SIZE", 2)
    monkeypatch.setattr(paging, "MOST_COUNTED", 4)
    ratings = [(desk.spans(), desk.rating())[1] for _ in range(5)]
    client = client_of(annotator)

    def follow(page, rel):
        return client.get(url + unescape(re.search(f'href="([^"]*)" rel="{rel}"', page.text)[1]))

    first = client.get(url, {"kind": "rating"})
    last = follow(follow(first, "next"), "next")
    again = follow(follow(last, "prev"), "prev")
    assert "More than 4 items" in first.text
    assert last.context["page"].items == ratings[4:]
    assert again.context["page"].items == ratings[:2]
    assert 'rel="next"' not in last.text
    assert 'rel="prev"' not in again.text


@pytest.mark.parametrize("query", [{"kind": "poem"}, {"q": "a\0b"}, {"q": "a " * 300}])
def test_a_bad_filter_is_named_and_lists_nothing(query, desk, url, client_of, annotator):
    desk.spans()
    html = client_of(annotator).get(url, query).text
    assert "errorlist" in html
    assert "No item matches" in html


@pytest.mark.parametrize("query", [{"after": "x"}, {"after": "-3"}, {"before": "9" * 30}])
def test_a_mangled_position_is_harmless(query, desk, listed, annotator):
    item = desk.spans()
    assert listed(annotator, **query) == [item]
