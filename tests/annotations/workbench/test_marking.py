import pytest
from playwright.sync_api import expect

from annotations.models import Answer
from tests.support.builders import (
    CLAIM,
    make_article,
    make_span_item,
    rating_item,
    span_items,
    spans,
)

pytestmark = pytest.mark.browser


def test_offsets_count_code_points(project, bench):
    item = make_span_item(project, ["😀 Coffee cuts risk, [data] show."])
    bench.open().word("Coffee").dblclick()
    bench.has_claims("Coffee").submit()
    claim = rating_item(item).claim
    assert (claim.fragments, claim.text) == ([[2, 8]], "Coffee")


def test_line_ends_and_double_spaces_are_counted_as_stored(project, bench):
    item = make_span_item(project, ["Heat rose.\r\nDeaths  rose, [data] show."])
    bench.open().shows(item).press(
        "ArrowRight ArrowRight ArrowRight Space ArrowRight Space"
    ).submit()
    claim = rating_item(item).claim
    assert (claim.fragments, claim.text) == ([[12, 24]], "Deaths  rose")


def test_one_span_does_not_shift_the_next(project, bench):
    item = make_span_item(project, ["Salt harms, nuts help, and [one trial] says tea heals."])
    bench.open().drag("Salt", "harms").drag("help", "nuts").drag("and", "heals").submit()
    expected = spans(item, "Salt harms", "nuts help", "and one trial says tea heals")
    assert item.answers.get().content == expected


def test_a_claim_of_two_fragments_by_keyboard(project, bench):
    item = make_span_item(project, ["Heat, like [smoke], raises asthma risk."])
    bench.open().shows(item).press("Space Space ArrowDown ArrowDown ArrowDown f End f")
    bench.has_claims("Heat … raises asthma risk").submit()
    claim = rating_item(item).claim
    assert (claim.fragments, claim.text) == ([[0, 4], [18, 36]], "Heat raises asthma risk")


def test_a_clause_begins_after_that(project, bench):
    item = make_span_item(project, ["[A trial] has now found that tea heals."])
    bench.open().shows(item).press("ArrowDown Space End Space").has_claims("tea heals")


def test_a_phone_shows_the_sentence_and_its_buttons_together(project, annotator, bench_of):
    sentences = [
        "Bedtime matters too, and not only for adults who have to get up for work.",
        "Teenagers who keep a phone in the bedroom [sleep less] than those who leave it outside.",
        "At the breakfast table, a bowl of barley porridge every day is said to lower cholesterol.",
    ]
    item = make_span_item(project, sentences)
    phone = {"viewport": {"width": 390, "height": 740}, "has_touch": True, "is_mobile": True}
    page = bench_of(annotator, **phone).open().shows(item).page
    button = page.get_by_role("button", name="No paper").bounding_box()
    assert button["y"] + button["height"] <= page.locator(".action-bar").bounding_box()["y"]
    expect(page.locator(".marking")).to_be_in_viewport(ratio=1)


def test_two_claims_may_share_a_subject(project, bench):
    item = make_span_item(project, ["Tea calms nerves and lifts mood ([1])."])
    bench.open().drag("Tea", "nerves").drag("lifts", "mood")
    bench.page.get_by_role("button", name="Add fragment").click()
    bench.word("Tea").dblclick()
    bench.submit()
    assert item.answers.get().content == spans(item, "Tea … lifts mood", "Tea calms nerves")


def test_one_key_accepts_a_suggestion_that_is_shown_as_the_models(project, bench):
    item = make_span_item(project, suggested=CLAIM)
    bench.open().says("Model’s suggestion").submit()
    stored = item.answers.get()
    assert (stored.content, stored.outcome) == (spans(item, CLAIM), "accepted")
    assert stored.seconds > 0


def test_edges_move_by_key_and_by_handle_and_undo_takes_it_back(project, bench):
    item = make_span_item(project, suggested=CLAIM)
    bench.open().shows(item).press("w e e").has_claims("lowers the risk")
    expect(bench.page.get_by_text("Model’s suggestion")).to_be_hidden()
    bench.drag(bench.page.locator(".handle[data-edge='1']"), "study")
    bench.has_claims("lowers the risk of gout, a study")
    bench.press("u").has_claims("lowers the risk")
    bench.press("u u Control+z").has_claims(CLAIM).says("Model’s suggestion")
    bench.press("Shift+U").has_claims("lowers the risk of gout").submit()
    assert item.answers.get().outcome == "edited"


def test_marking_over_the_suggestion_replaces_it(project, bench):
    item = make_span_item(project, suggested=CLAIM)
    bench.open().shows(item).press("Shift+ArrowRight Space").has_claims("Coffee lowers")
    bench.press("Delete").says("The link has no claim.")


def test_a_neighbouring_sentence_can_be_marked(project, bench):
    item = make_span_item(project)
    bench.open().shows(item).press("End ArrowDown Space End Space").submit()
    assert item.answers.get().content == spans(item, "Tea was not examined")


def test_each_link_of_a_sentence_is_asked_about_on_its_own(project, bench):
    first, second = span_items(make_article(project, ["Salt [harms] and nuts [help]."]))
    asked = bench.page.locator("[data-link=asked]")
    bench.open().says("Link 1 of 2")
    expect(asked).to_have_text("harms")
    bench.press("n").submit().shows(second).says("Link 2 of 2")
    expect(asked).to_have_text("help")
    bench.press("p").submit()
    assert first.answers.get().content == spans(first)
    assert second.answers.get().content == spans(second, no_paper=True)


def test_enter_does_not_submit_an_untouched_item_as_having_no_claim(project, bench):
    item = make_span_item(project)
    bench.open().shows(item).press("Enter").says("Mark the claim first").shows(item)
    assert not Answer.objects.exists()


def test_two_taps_mark_a_claim_on_a_phone(project, annotator, bench_of):
    item = make_span_item(project)
    bench = bench_of(annotator, viewport={"width": 390, "height": 800}, has_touch=True).open()
    bench.word("Coffee").tap()
    bench.word("gout").tap()
    bench.page.get_by_role("button", name="Submit").tap()
    bench.is_saved()
    assert item.answers.get().content == spans(item, CLAIM)


def test_markup_in_an_article_stays_text(project, bench):
    item = make_span_item(project, ["</script><img src=x> helps, [data] show."], title="<i>T</i>")
    item.citation.url = "javascript:void(0)"
    item.citation.save()
    bench.open().says("<i>T</i>")
    expect(bench.page.locator(".marking")).to_have_text(item.sentence.text)
    expect(bench.page.locator("#stage :is(img, i, a)")).to_have_count(0)
