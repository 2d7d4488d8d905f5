import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from annotations.models import Answer, Lease, Verdict
from annotations.queue.presenting import present
from annotations.review.items import review, set_gold
from corpus.models import Citation
from tests.support.builders import (
    CLAIM,
    configure,
    make_rating_item,
    make_span_item,
    make_span_items,
    rating_item,
    ratings,
    spans,
)

pytestmark = pytest.mark.browser


def test_both_tasks_are_done_by_keyboard_alone(project, bench):
    item = make_span_item(project)
    bench.open().shows(item).press("Space ArrowDown Space").submit()
    bench.shows(rating_item(item)).says("It says all that the claim says.")
    bench.press("1 5 Enter").says("Passage 3 has no rating yet.")
    bench.press("2").submit().says("The queue is empty")
    assert rating_item(item).answers.get().content == ratings(1, 5, 2)
    verdict = Verdict.objects.get(is_current=True)
    assert (verdict.claim.text, verdict.label) == (CLAIM, "supported")


def test_a_mention_is_not_said_to_be_a_link_to_a_paper(project, bench):
    item = make_span_item(project)
    Citation.objects.update(origin=Citation.Origin.MENTION, url="", paper=None, abstract=None)
    bench.open().shows(item).says("The words in bold point to a paper that is not known yet.")


def test_suggested_scores_are_kept_unless_corrected(project, annotator, bench):
    item = make_rating_item(project, annotator, suggested=(1.2, 4.6, 2.4))
    bench.open().says("Model’s suggestion").press("Space x")
    bench.page.get_by_role("group", name="Passage 1").get_by_label("3 Inferable").click()
    bench.submit()
    assert item.answers.values_list("content", "outcome").get() == (ratings(3, "x", 2), "edited")


def test_an_answer_changed_after_going_back_survives_a_reload(project, annotator, bench):
    item = make_rating_item(project, annotator)
    bench.open().shows(item).press("1 2 1").submit()
    bench.press("b").shows(item).press("ArrowDown 4").submit()
    bench.page.reload()
    bench.says("The queue is empty").press("b").shows(item)
    expect(bench.page.locator(".scale [aria-pressed=true]")).to_contain_text(["1", "4", "1"])
    stored = item.answers.get()
    assert (stored.content, stored.history.get().content) == (ratings(1, 4, 1), ratings(1, 2, 1))


def test_changing_a_span_replaces_the_rating_item_that_was_loaded(project, bench):
    item = make_span_item(project, suggested=CLAIM)
    bench.open().shows(item).submit().shows(rating_item(item))
    bench.press("b").shows(item).press("w Enter")
    expect(bench.page.locator(".claim .prose")).to_have_text("lowers the risk of gout")


def test_a_draft_survives_a_reload_and_follows_to_another_browser(
    project, annotator, bench, bench_of
):
    item = make_span_item(project)
    bench.open().shows(item).press("Space ArrowRight Space")
    bench.page.reload()
    bench.has_claims("Coffee lowers").press("c H m Escape").says("Draft saved")
    elsewhere = bench_of(annotator).open().has_claims("Coffee lowers")
    expect(elsewhere.page.get_by_label("Comment to the reviewer")).to_have_value("Hm")


def test_a_draft_that_went_on_elsewhere_replaces_the_one_in_this_browser(
    project, annotator, bench, bench_of
):
    item = make_span_item(project)
    bench.open().shows(item).press("Space ArrowRight Space").says("Draft saved")
    bench_of(annotator).open().shows(item).press("r r").says("Draft saved")
    bench.page.reload()
    bench.has_claims("Coffee lowers the risk").says("Draft restored")


def test_a_skip_by_mistake_loses_no_work(project, bench):
    first, second = make_span_items(project, 2)
    bench.page.route("**/draft/", lambda route: route.abort())
    bench.open().shows(first).press("Space ArrowRight Space s").shows(second)
    bench.press("b").shows(first).has_claims("Coffee lowers")


def test_a_double_click_does_not_accept_the_next_item_unread(project, bench):
    first, second = (make_span_item(project, suggested=CLAIM, passages=()) for _ in range(2))
    bench.open().shows(first).page.get_by_role("button", name="Accept").dblclick()
    bench.is_saved().shows(second)
    assert Answer.objects.get().item == first


def test_offline_answers_are_never_shown_as_saved_and_arrive_later(project, bench):
    first, second, third = make_span_items(project, 3)
    bench.open().shows(first)
    bench.page.context.set_offline(True)
    bench.press("n Enter").shows(second).says("1 item not saved")
    bench.press("b").shows(first).press("p Enter").shows(second).press("n")
    bench.says("2 items not saved")
    expect(bench.page.locator("#save-state")).to_have_attribute("data-state", "failed")
    assert not Answer.objects.exists()

    bench.page.context.set_offline(False)
    bench.says("Draft saved").submit().shows(third)
    assert first.answers.values_list("content", "revision").get() == (
        spans(first, no_paper=True),
        2,
    )


def test_an_unsent_answer_survives_a_reload(project, bench):
    item = make_span_item(project)
    bench.open().shows(item)
    bench.page.route("**/answer/", lambda route: route.abort())
    bench.press("n Enter").says("1 item not saved")
    bench.page.on("dialog", lambda dialog: dialog.accept())
    bench.page.reload()
    bench.says("1 item not saved").page.unroute("**/answer/")
    bench.is_saved()
    assert item.answers.count() == 1


def test_an_answer_waits_while_the_database_is_down(project, bench):
    item = make_span_item(project)
    bench.open().shows(item)
    reply = {"error": "The database does not answer.", "code": "database_down"}
    bench.page.route("**/answer/", lambda route: route.fulfill(status=503, json=reply))
    bench.press("n Enter").says("1 item not saved. The database does not answer.")
    bench.page.unroute("**/answer/")
    bench.is_saved()
    assert item.answers.count() == 1


def test_being_signed_out_is_not_mistaken_for_a_save(project, bench):
    item = make_span_item(project)
    bench.open().shows(item)
    Session.objects.all().delete()
    bench.press("n Enter").says("1 item not saved. You are signed out.")


def test_the_stale_one_of_two_tabs_is_told(project, annotator, bench, bench_of):
    item = make_span_item(project, suggested=CLAIM)
    stale = bench_of(annotator).open().shows(item)
    bench.open().shows(item).submit()
    stale.press("w").says("in another tab or window")
    stale.press("Enter").says("was not saved")
    stale.page.get_by_role("link", name="Open it again").click()
    stale.shows(item).has_claims(CLAIM)
    assert item.answers.get().content == spans(item, CLAIM)


def test_skipping_with_a_comment_and_bringing_the_item_back(project, reviewer, bench, client_of):
    item = make_span_item(project)
    bench.open().shows(item).press("c N o Escape s").says("You skipped 1 item.")
    assert Lease.objects.values_list("state", "comment").get() == ("skipped", "No")
    bench.press("b").shows(item).press("s")
    bench.page.get_by_role("button", name="Bring back skipped items").click()
    bench.shows(item).press("c Backspace Backspace Escape n").submit()
    comments = client_of(reviewer).get(f"/projects/{project.slug}/review/?show=comments")
    assert "skipped it: No" in comments.text


def test_nobody_hears_done_while_another_holds_an_item(project, teammate, bench):
    item = make_span_item(project)
    present(item, teammate)
    bench.open("item", item.pk).says("not open to you")
    bench.page.get_by_role("link", name="Go to the queue").click()
    bench.says("1 item is in other people’s hands")
    assert Lease.objects.get().user == teammate


def test_an_annotator_chooses_their_task(project, annotator, bench):
    span, rating = make_span_item(project), make_rating_item(project, annotator)
    bench.open().shows(span).page.get_by_label("Give me").select_option("rating")
    bench.shows(rating).press("1 1 1").submit().says("1 item of the other task is open")
    bench.page.get_by_role("button", name="Take both tasks").click()
    bench.shows(span).page.get_by_label("Give me").focus()
    expect(bench.press("ArrowDown ArrowDown").page.get_by_label("Give me")).to_have_value("rating")
    bench.press("ArrowUp").shows(span).press("Escape n").submit()


def test_the_shortcuts_and_guidelines_are_a_key_away(project, bench):
    configure(project, guidelines="Leave out hedges.")
    item = make_span_item(project)
    dialog = bench.page.get_by_role("dialog")
    bench.open().shows(item).press("?")
    expect(dialog).to_contain_text("The link leads to no paper")
    bench.press("Escape g")
    expect(dialog).to_contain_text("Leave out hedges.")
    bench.press("Escape n").submit()


def test_the_round_waits_for_a_reviewer_and_leads_into_the_queue(
    project, reviewer, bench, bench_of
):
    first, second, work = make_span_items(project, 3)
    configure(project, pass_percent=50)
    for gold in (first, second):
        review(gold, reviewer, spans(gold))
        set_gold(gold, True)
    bench.open().says("The qualification round is not ready")
    desk = bench_of(reviewer).open("review_queue", query={"show": "gold"})
    desk.page.get_by_role("button", name="Open a round of 2 items").click()
    desk.says("A round of 2 items is open.")
    bench.open().shows(first).says("Qualification round: 0 of 2").press("n").submit()
    bench.shows(second).press("Space Space").submit().says("You passed").shows(work)
    desk.page.reload()
    expect(desk.says("1 of 2 · 50%").page.locator("td a")).to_contain_text(["risk number 1"])


def test_an_answer_whose_reply_was_lost_is_counted_once(project, bench):
    item = make_span_item(project)
    bench.open().shows(item)
    bench.page.route("**/answer/", lambda route: (route.fetch(), route.abort()))
    bench.press("n Enter").says("1 item not saved").page.unroute("**/answer/")
    bench.page.on("dialog", lambda dialog: dialog.accept())
    bench.page.reload()
    bench.says("The queue is empty").says("1 answer so far")


def test_opening_many_items_holds_two_and_a_late_answer_counts_if_its_place_is_free(
    project, annotator, teammate, bench, bench_of
):
    items = make_span_items(project, 5)
    left_open = bench_of(annotator).open().shows(items[0])
    for item in items[2:]:
        bench.open("item", item.pk).shows(item)
    held = Lease.objects.filter(state="held")
    assert {lease.item for lease in held.all()} == set(items[3:])
    present(items[1], teammate)
    left_open.press("n Enter").shows(items[3])
    assert items[0].answers.get().user == annotator


def test_spans_that_a_reviewer_built_on_open_as_final_and_closed_rows_do_not_open(
    project, annotator, teammate, reviewer, bench
):
    rating, theirs = make_rating_item(project, annotator), make_rating_item(project, teammate)
    review(rating, reviewer, ratings(1, 5, 1))
    set_gold(rating, True)
    bench.page.goto(f"/projects/{project.slug}/items/?kind=spans")
    expect(bench.page.locator(".items li")).to_have_count(2)
    bench.page.locator(".items a[href]").click()
    bench.says("its spans are final").press("e Enter").shows(theirs)
    assert Verdict.objects.get(claim=rating.claim, is_current=True).label == "supported"


def test_a_removed_members_tab_says_so_and_asks_no_more(project, annotator, bench):
    bench.page.clock.install()
    bench.open().says("The queue is empty")
    project.memberships.filter(user=annotator).delete()
    bench.page.clock.fast_forward(20_000)
    bench.says("You are no longer in this project")
    asked = []
    bench.page.on("request", lambda request: asked.append(request.url))
    bench.page.clock.fast_forward(60_000)
    bench.page.get_by_role("link", name="Your projects").click()
    assert [url for url in asked if "/annotate/" in url] == []
