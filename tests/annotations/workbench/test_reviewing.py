import pytest
from playwright.sync_api import expect

from annotations.models import Verdict
from tests.support.builders import (
    CLAIM,
    answer,
    configure,
    make_rating_item,
    make_span_item,
    rating_item,
    ratings,
    spans,
    suggest,
)
from tests.support.pages import assert_accessible, on_laptop_and_phone

pytestmark = pytest.mark.browser


@pytest.fixture
def disputes(project, annotator, teammate):
    configure(project, overlap=2)
    span = make_span_item(project, suggested=CLAIM)
    answer(span, annotator, spans(span, CLAIM), comment="Gout is the point.")
    answer(span, teammate, spans(span, "Coffee lowers the risk"))
    rating = make_rating_item(project, [annotator, teammate], suggested=(1, 4.2, 1))
    answer(rating, annotator, ratings(1, 4, 1))
    answer(rating, teammate, ratings(1, 5, 1))
    return span, rating


def test_a_reviewer_works_through_the_disputes_by_keyboard(disputes, reviewer, bench_of):
    span, rating = disputes
    bench = bench_of(reviewer).open("review_queue")
    expect(bench.page.locator(".review-list .prose b")).to_have_text("a study")
    bench.page.get_by_role("link", name="Start reviewing").click()
    bench.shows(span).says("Gout is the point.")
    expect(bench.page.locator("mark.contested").first).to_have_text("of gout")
    bench.press("a a").has_claims("Coffee lowers the risk").press("c O k Control+Enter")
    bench.shows(rating).says("differ").press("x Enter").says("Nothing to settle")

    decision = span.answers.get(kind="review")
    assert (decision.content, decision.comment) == (spans(span, "Coffee lowers the risk"), "Ok")
    assert Verdict.objects.get(claim=rating.claim).reason == "contradicted"


def test_a_reviewer_rates_only_the_passages_in_dispute(
    project, annotator, teammate, reviewer, bench_of
):
    configure(project, overlap=2)
    item = make_rating_item(project, [annotator, teammate])
    answer(item, annotator, ratings(4, 2, 1))
    answer(item, teammate, ratings(5, 2, "x"))
    bench = bench_of(reviewer).open("review", item.pk).says("2 passages to rate")
    bench.press("Enter").says("Passage 1 has no rating yet.")
    bench.press("5 3 Enter").says("Nothing to settle")
    assert item.answers.get(kind="review").content == ratings(5, 2, 3)


def test_a_reviewer_rates_a_waiting_item_and_returns(project, reviewer, bench_of):
    item = suggest(rating_item(make_span_item(project, suggested=CLAIM)), ratings(1, 2.2, 1))
    back = f"/projects/{project.slug}/review/?show=gold"
    bench = bench_of(reviewer).open("review", item.pk, query={"next": back})
    bench.shows(item).press("ArrowDown 5 Enter").says("No gold items")
    assert Verdict.objects.values_list("label", "basis").get(is_current=True) == (
        "supported",
        "reviewer",
    )


def test_a_decision_that_was_not_saved_says_so_and_is_kept(disputes, reviewer, bench_of):
    bench = bench_of(reviewer).open("review", disputes[0].pk).shows(disputes[0])
    bench.page.route("**/decide/", lambda route: route.abort())
    bench.press("a w Enter").says("Your decision was not saved")
    bench.page.reload()
    bench.has_claims("lowers the risk of gout").says("Draft restored")


@on_laptop_and_phone
def test_the_pages_are_accessible_and_fit(
    project, disputes, annotator, teammate, reviewer, bench_of, screen
):
    to_mark = make_span_item(project, suggested=CLAIM)
    to_rate = make_rating_item(project, [annotator, teammate], suggested=(1, 5, 2))
    bench = bench_of(reviewer, **screen)

    for route, item, keys in [
        ("item", to_mark, ""),
        ("item", to_rate, "x"),
        ("item", to_mark, "?"),
        ("review", disputes[0], "a"),
        ("review", disputes[1], "a"),
    ]:
        bench.open(route, item.pk).shows(item).press(keys)
        assert_accessible(bench.page)
    bench.open("review_queue")
    assert_accessible(bench.page)


def test_a_dispute_opens_on_its_passage_and_a_second_reviewer_is_told_of_the_first(
    project, annotator, teammate, reviewer, owner, bench_of
):
    configure(project, overlap=2)
    passages = [f"Finding number {number} was reported." for number in range(14)]
    item = make_rating_item(project, [annotator, teammate], passages=passages)
    for user, last in [(annotator, 1), (teammate, 5)]:
        answer(item, user, ratings(*[1] * 13, last))
    first, second = (bench_of(user).open("review", item.pk) for user in (reviewer, owner))
    expect(first.page.locator("[data-row='13'][aria-current=true]")).to_be_in_viewport(ratio=1)
    first.press("5 Enter").says("Your decision on item")
    second.shows(item).press("1 Enter").says("Your decision was not saved")
    assert item.answers.get(kind="review").user == reviewer
