import pytest
from django.urls import reverse

from annotations.answers.annotating import skip
from annotations.queue.presenting import present
from annotations.review.items import review
from corpus.projects import create_project
from tests.support.builders import (
    CLAIM,
    answer,
    configure,
    make_span_item,
    make_span_items,
    rating_item,
    ratings,
    spans,
    suggest,
)


@pytest.fixture
def url(project):
    return lambda route, *args: reverse(f"workbench:{route}", args=[project.slug, *args])


def post(client, url, **body):
    return client.post(url, body, content_type="application/json")


def test_no_response_shows_a_blind_items_suggestion(project, annotator, client_of, url):
    configure(project, blind_percent=100)
    item = make_span_item(project)
    suggest(item, spans(item, CLAIM), model="secret-model")
    suggest(rating_item(item), ratings(1, 5, 1), model="secret-model")
    client = client_of(annotator)
    for each, content in [(item, spans(item, CLAIM)), (rating_item(item), ratings(1, 5, 1))]:
        responses = [
            client.get(url("item", each.pk)),
            post(client, url("next")),
            post(client, url("open", each.pk)),
            post(client, url("answer", each.pk), content=content),
            post(client, url("open", each.pk)),
            post(client, url("previous")),
        ]
        assert {response.status_code for response in responses} == {200}
        assert not any(word in r.text for r in responses for word in ("secret-model", "accepted"))
        assert responses[1].json()["tasks"][0]["suggestion"] is None
        assert each.answers.get().suggestion.model_version == "secret-model"


def test_the_queue_and_the_url_show_one_suggestion(project, annotator, client_of, url):
    item, client = make_span_item(project, suggested=CLAIM), client_of(annotator)
    from_queue = post(client, url("next")).json()["tasks"][0]["suggestion"]
    assert from_queue["content"] == spans(item, CLAIM)
    assert post(client, url("open", item.pk)).json()["task"]["suggestion"] == from_queue
    suggest(item, spans(item, "gout"), model="test-model 2")
    assert post(client, url("open", item.pk)).json()["task"]["suggestion"] == from_queue
    assert post(client, url("next")).json()["tasks"][0]["suggestion"] == from_queue


def test_the_reviewer_sees_both_answers_and_each_annotator_their_own(
    project, annotator, teammate, reviewer, client_of, url
):
    configure(project, overlap=2, blind_percent=100)
    item = make_span_item(project)
    answer(item, annotator, spans(item, CLAIM), comment="First view")
    answer(item, teammate, spans(item, "gout"), comment="Second view")
    review(item, reviewer, spans(item, "Coffee"), "Third view")

    page = client_of(reviewer).get(url("review", item.pk)).text
    assert all(text in page for text in ("First view", "Second view", "Third view"))
    own = post(client_of(annotator), url("open", item.pk))
    assert own.json()["task"]["answer"]["content"] == spans(item, CLAIM)
    assert own.text.count(" view") == own.text.count("fragments") == 1
    assert client_of(annotator).get(url("review", item.pk)).status_code == 403
    assert (
        post(client_of(annotator), url("decide", item.pk), content=spans(item)).status_code == 403
    )


def test_an_item_of_another_project_is_not_found(annotator, client_of, url):
    foreign = make_span_item(create_project("Other desk"))
    assert post(client_of(annotator), url("open", foreign.pk)).status_code == 404


def test_an_answer_brings_back_the_next_task(project, annotator, client_of, url):
    first, _, third = make_span_items(project, 3)
    client = client_of(annotator)
    _, kept = post(client, url("next")).json()["in_hand"]
    reply = post(client, url("answer", first.pk), content=spans(first), next={"have": [kept]})
    assert [task["id"] for task in reply.json()["next"]["tasks"]] == [third.pk]
    assert reply.json()["next"]["in_hand"] == [kept, third.pk]


@pytest.mark.parametrize("wish", [3, None, {"kind": "poems"}, {"have": 1}])
def test_a_refused_request_stores_no_answer(project, annotator, client_of, url, wish):
    item = make_span_item(project)
    response = post(client_of(annotator), url("answer", item.pk), content=spans(item), next=wish)
    assert (response.status_code, item.answers.count()) == (400, 0)


@pytest.mark.parametrize("body", ["", "[]", "{", '{"revision": "1"}', '{"content": 3}'])
def test_a_malformed_request_is_told_why(project, annotator, client_of, url, body):
    item = make_span_item(project)
    response = client_of(annotator).post(url("answer", item.pk), body, "application/json")
    assert (response.status_code, response.json()["code"]) == (400, "invalid")


def test_a_tab_cannot_answer_as_whoever_signed_in_next(
    project, annotator, teammate, client_of, url
):
    item = make_span_item(project)
    response = client_of(teammate).post(
        url("answer", item.pk),
        {"content": spans(item)},
        "application/json",
        headers={"X-User": str(annotator.pk)},
    )
    assert (response.status_code, item.answers.count()) == (401, 0)


@pytest.mark.parametrize(
    ("given", "is_followed"),
    [("/projects/a/?b=1#c", True), ("https://other.example/", False), ("//other.example", False)],
)
def test_a_decision_returns_only_to_a_local_page(
    project, reviewer, client_of, url, given, is_followed
):
    item, client = make_span_item(project), client_of(reviewer)
    decide = client.get(url("review", item.pk), {"next": given}).context["settings"]["decide"]
    go_to = post(client, decide, content=spans(item, CLAIM)).json()["go_to"]
    assert go_to == (given if is_followed else url("review", item.pk))


def test_comments_reach_the_reviewer_until_they_are_read(
    project, annotator, reviewer, client_of, url
):
    answered, skipped = make_span_item(project), make_span_item(project)
    answer(answered, annotator, spans(answered), comment="<b>Odd</b> link")
    present(skipped, annotator)
    skip(skipped, annotator, "Not my field")
    client = client_of(reviewer)
    page = client.get(url("review_queue"), {"show": "comments"}).text
    assert "&lt;b&gt;Odd&lt;/b&gt; link" in page
    assert "Not my field" in page
    client.post(url("dismiss", skipped.pk))
    assert "Not my field" not in client.get(url("review_queue"), {"show": "comments"}).text
    assert "Not my field" in client.get(url("review", skipped.pk)).text


def test_reviewers_hear_that_a_pass_mark_needs_gold_items(project, reviewer, client_of):
    url = reverse("workbench:review_queue", args=[project.slug])
    assert "Annotators cannot start" not in client_of(reviewer).get(url).text
    configure(project, pass_percent=80)
    assert "Annotators cannot start" in client_of(reviewer).get(url).text


def test_a_reviewer_marks_a_settled_item_as_gold(project, reviewer, client_of, url):
    item, client = make_span_item(project), client_of(reviewer)
    assert "Settle it first" in client.post(url("gold", item.pk), {"gold": "yes"}, follow=True).text
    review(item, reviewer, spans(item, CLAIM))
    client.post(url("gold", item.pk), {"gold": "yes"})
    assert list(client.get(url("review_queue"), {"show": "gold"}).context["page"]) == [item]


def test_a_retired_items_screen_shows_its_history_and_no_editor(project, reviewer, client_of, url):
    item = make_span_item(project, suggested=CLAIM)
    old = rating_item(item)
    review(old, reviewer, ratings(1, "x", 1))
    review(item, reviewer, spans(item, "Coffee"))
    page = client_of(reviewer).get(url("review", old.pk)).text
    assert "1, contradicts, 1" in page
    assert "Verdict withdrawn" in page
    assert "Save decision" not in page
