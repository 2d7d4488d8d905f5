import pytest

from annotations.answers.annotating import change, previous_item, save_draft, submit
from annotations.errors import InvalidAnswerError, StaleError, UnavailableError
from annotations.models import Answer, Verdict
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


def test_an_edit_stands_with_the_old_answer_in_its_history(project, annotator):
    item = make_rating_item(project, annotator)
    answer(item, annotator, ratings(1, 2, 1))
    changed = change(item, annotator, ratings(1, 4, 1), revision=1)
    assert present(item, annotator)["answer"]["content"] == ratings(1, 4, 1)
    assert [(old.revision, old.content) for old in changed.history.all()] == [(1, ratings(1, 2, 1))]
    history = item.claim.verdict.history.values_list("label", "changed_by")
    assert list(history) == [("unsupported", annotator.pk), ("uncertain", annotator.pk)]


def test_a_draft_that_arrives_after_the_submit_is_refused(project, annotator):
    item = make_span_item(project)
    answer(item, annotator, spans(item, CLAIM))
    with pytest.raises(StaleError):
        save_draft(item, annotator, spans(item, "Coffee"))
    assert item.answers.get().content == spans(item, CLAIM)


def test_a_stale_tab_can_neither_submit_nor_change(project, annotator):
    item = make_span_item(project)
    answer(item, annotator, spans(item, CLAIM))
    change(item, annotator, spans(item, "Coffee lowers"), revision=1)
    with pytest.raises(StaleError):
        submit(item, annotator, spans(item, "gout"))
    with pytest.raises(StaleError):
        change(item, annotator, spans(item, "gout"), revision=1)
    assert item.answers.get().content == spans(item, "Coffee lowers")


def test_sending_an_answer_or_a_change_twice_stores_it_once(project, annotator):
    item = make_span_item(project)
    for _ in range(2):
        submit(item, annotator, spans(item, CLAIM))
    for _ in range(2):
        change(item, annotator, spans(item, "Coffee"), revision=1)
    assert item.answers.get().revision == 2


def test_an_unfinished_draft_comes_back_with_the_item(project, annotator):
    item = make_rating_item(project, annotator)
    draft = {"ratings": [{"score": 5, "contradicts": False}, None, None]}
    save_draft(item, annotator, draft, "Half way")
    assert present(item, annotator)["draft"] == {"content": draft, "comment": "Half way"}
    assert not item.answers.exists()


def test_an_answer_is_final_once_a_reviewer_has_decided(project, annotator, reviewer):
    item = make_span_item(project)
    answer(item, annotator, spans(item, CLAIM))
    review(item, reviewer, spans(item, "Coffee"))
    with pytest.raises(UnavailableError, match="reviewer"):
        change(item, annotator, spans(item, "gout"), revision=1)


def test_work_in_hand_is_kept_when_a_reviewer_decides_first(project, annotator, reviewer):
    item = make_span_item(project)
    present(item, annotator)
    review(item, reviewer, spans(item, "Coffee"))
    answer(item, annotator, spans(item, CLAIM))
    assert (item.answers.count(), item.resolution) == (2, spans(item, "Coffee"))


def test_going_back_walks_through_ones_own_answers(project, annotator, teammate):
    first, second, third = make_span_items(project, 3)
    for item, user in [(first, annotator), (second, teammate), (third, annotator)]:
        answer(item, user, spans(item))
    assert previous_item(project, annotator) == third
    assert previous_item(project, annotator, before=third.pk) == first
    assert previous_item(project, annotator, before=first.pk) is None


def test_a_claims_text_is_its_slice_with_every_space(project, annotator):
    item = make_span_item(project, ["Heat rose.\r\nDeaths  rose, [data] show."])
    answer(item, annotator, spans(item, "\nDeaths  rose"))
    claim = rating_item(item).claim
    assert (claim.fragments, claim.text) == ([[12, 24]], "Deaths  rose")


@pytest.mark.parametrize(
    "fragments",
    [[], [[5, 5]], [[-1, 3]], [[0, 999]], [[6, 7]], [[0.0, 3]], [[True, 3]], [3], "0-3"],
)
def test_fragments_that_mark_no_words_are_refused(project, annotator, fragments):
    item = make_span_item(project)
    with pytest.raises(InvalidAnswerError, match="fragment"):
        submit(
            item, annotator, {"claims": [{"sentence": item.sentence_id, "fragments": fragments}]}
        )


def test_a_claim_in_another_article_is_refused(project, annotator):
    item, other = make_span_item(project), make_span_item(project)
    with pytest.raises(InvalidAnswerError, match="beside it"):
        submit(item, annotator, spans(other, CLAIM))


@pytest.mark.parametrize(
    "content",
    [
        None,
        ratings(1, 2),
        ratings(1, 2, 6),
        ratings(1, 2, 3.5),
        ratings(1, 2, float("nan")),
        ratings(1, 2, "3"),
        {"ratings": [None] * 3},
    ],
)
def test_ratings_off_the_scale_or_incomplete_are_refused(project, annotator, content):
    item = make_rating_item(project, annotator)
    with pytest.raises(InvalidAnswerError):
        submit(item, annotator, content)


def test_a_comment_that_no_database_could_hold_is_mended(project, annotator):
    item = make_span_item(project)
    assert answer(item, annotator, spans(item), comment="a\0b \ud83d").comment == "ab \ufffd"


def test_suggestions_count_as_no_work(project):
    for item in make_span_items(project, 10):
        suggest(item, spans(item, "Coffee"))
    assert not Answer.objects.exists()
    progress = project.items.values_list("answer_count", "taken", "settled_at")
    assert set(progress) == {(0, 0, None)}
    assert not Verdict.objects.filter(basis__in=["annotators", "reviewer"]).exists()


@pytest.mark.parametrize(
    ("words", "outcome"), [(CLAIM, "accepted"), ("Coffee lowers", "edited"), ("found", "rejected")]
)
def test_the_suggestions_origin_and_outcome_are_kept(project, annotator, words, outcome):
    item = make_span_item(project, suggested=CLAIM)
    stored = answer(item, annotator, spans(item, words))
    assert (stored.suggestion.model_version, stored.suggestion.confidence) == ("test-model 1", 0.9)
    assert stored.outcome == outcome


def test_the_suggestion_is_frozen_when_the_item_is_leased(project, annotator):
    item = make_span_item(project, suggested=CLAIM)
    shown = present(item, annotator)["suggestion"]
    suggest(item, spans(item, "gout"), model="test-model 2")
    assert present(item, annotator)["suggestion"] == shown
    assert answer(item, annotator, shown["content"]).outcome == "accepted"


def test_a_blind_item_keeps_a_suggestion_that_came_after_its_lease(project, annotator):
    configure(project, blind_percent=100)
    item = make_span_item(project)
    present(item, annotator)
    suggest(item, spans(item, CLAIM))
    stored = answer(item, annotator, spans(item, CLAIM))
    assert (stored.suggestion, stored.outcome) == (item.suggestion, "")
