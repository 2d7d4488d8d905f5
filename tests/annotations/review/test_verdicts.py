from dataclasses import replace

import pytest
from django.db import IntegrityError

from annotations.errors import InvalidAnswerError, StaleError, UnavailableError
from annotations.queue.presenting import present
from annotations.review.items import review
from annotations.review.verdicts import rule
from corpus.drafts import PaperDraft, PassageDraft
from corpus.library import add_papers
from corpus.models import Paper
from corpus.papers import file_under
from tests.support.builders import (
    CLAIM,
    answer,
    configure,
    flagged,
    make_rating_item,
    make_span_item,
    rating_item,
    ratings,
    suggest,
)
from verification.pipeline.steps import unsynced_citations

SUPPORTS = ratings(1, 5, 1)
RECORD = PaperDraft(pmid="7")


@pytest.fixture
def item(project, annotator):
    return make_rating_item(project, annotator, suggested=(1, 5, 1))


@pytest.fixture
def verdict(project):
    return lambda: project.verdicts.with_review_cause().get(is_current=True)


@pytest.fixture
def update_record(project, item, django_capture_on_commit_callbacks):
    file_under(item.abstract.paper, "pmid:7")

    def update(**details):
        with django_capture_on_commit_callbacks(execute=True):
            add_papers(project, [replace(RECORD, **details)])

    return update


@pytest.mark.parametrize(
    ("content", "confidence", "label", "cause"),
    [
        (SUPPORTS, 0.8, "supported", ""),
        (SUPPORTS, 0.79, "supported", "unsure"),
        (ratings(1, 3, 1), 0.99, "uncertain", "uncertain"),
        (flagged(SUPPORTS, "preprint"), 0.99, "supported", "flagged"),
        (flagged(SUPPORTS, "number_mismatch"), 0.99, "uncertain", "flagged"),
    ],
)
def test_which_of_the_models_verdicts_need_review(item, verdict, content, confidence, label, cause):
    suggest(item, content, confidence=confidence)
    assert (verdict().label, verdict().review_cause) == (label, cause)


def test_a_new_threshold_holds_at_once(project, item, verdict):
    configure(project, review_threshold=0.95)
    assert verdict().review_cause == "unsure"


def test_the_database_refuses_a_models_flagged_support(project, item):
    with pytest.raises(IntegrityError):
        project.verdicts.update(flag_kinds="retracted")


def test_annotators_see_no_flags_so_their_support_of_a_flagged_claim_is_reviewed(
    item, verdict, annotator, reviewer
):
    suggest(item, flagged(SUPPORTS, "animal_study"))
    assert "animal_study" not in str(present(item, annotator))
    answer(item, annotator, SUPPORTS)
    assert (verdict().label, verdict().review_cause) == ("supported", "flagged")
    rule(verdict(), reviewer)
    assert (verdict().review_cause, verdict().flag_kinds) == ("", "animal_study")


def test_a_ruling_outlasts_models_and_annotators_but_not_a_later_review(
    item, verdict, annotator, reviewer
):
    for _ in range(2):
        rule(verdict(), reviewer, outcome="contradicted", passage=2, note="Read the end.")
    suggest(item, SUPPORTS, model="test-model 2")
    answer(item, annotator, SUPPORTS)
    assert (verdict().reason, verdict().passage) == ("contradicted", item.passages[2])
    noted = verdict().history.filter(basis="reviewer").get()
    assert (noted.author, noted.note) == ("reviewer", "Read the end.")

    for _ in range(2):
        review(item, reviewer, SUPPORTS)
        assert (verdict().label, verdict().note) == ("supported", "")
        rule(verdict(), reviewer, outcome="uncertain")


def test_what_cannot_be_ruled(project, item, verdict, reviewer):
    seen = verdict()
    suggest(item, ratings(1, 1, 1))
    with pytest.raises(StaleError):
        rule(seen, reviewer, seen=seen.updated_at)
    with pytest.raises(InvalidAnswerError, match="3 passages"):
        rule(seen, reviewer, passage=3)
    with pytest.raises(UnavailableError, match="no claim"):
        rule(make_span_item(project).citation.verdicts.get(), reviewer, outcome="supported")


def test_a_claim_with_no_abstract_can_be_decided_but_not_confirmed(project, verdict, reviewer):
    make_span_item(project, suggested=CLAIM, passages=None)
    with pytest.raises(InvalidAnswerError):
        rule(verdict(), reviewer)
    assert rule(verdict(), reviewer, outcome="supported").basis == "reviewer"


def test_a_late_retraction_takes_away_a_models_support(item, verdict, update_record):
    update_record(notice="retracted")
    assert (verdict().label, verdict().flag_kinds) == ("uncertain", "retracted")
    assert rating_item(item).needs_suggestion
    # The model may have read the record before it changed.
    suggest(item, SUPPORTS)
    assert verdict().label == "uncertain"


def test_a_retraction_whose_signal_was_lost_is_picked_up(item):
    Paper.objects.update(notice="retracted")
    assert unsynced_citations() == {item.citation_id}


@pytest.mark.parametrize("by_rating", [True, False])
def test_each_graver_notice_sends_a_persons_verdict_back_unchanged(
    item, verdict, reviewer, update_record, by_rating
):
    def decide():
        return review(item, reviewer, SUPPORTS) if by_rating else rule(verdict(), reviewer)

    decide()
    update_record(notice="corrected")
    assert verdict().review_cause == ""
    for notice in ("concern", "retracted"):
        update_record(notice=notice)
        assert (verdict().label, verdict().review_cause) == ("supported", "sent_back")
        assert verdict().history.last().heading == "Sent back for review"
        decide()
        update_record(title=f"Renamed after the {notice}")
        assert (verdict().review_cause, verdict().flag_kinds) == ("", "retracted")


def test_a_new_abstract_leaves_peoples_verdict_until_people_rate_it(
    item, verdict, annotator, update_record
):
    answer(item, annotator, SUPPORTS)
    update_record(passages=(PassageDraft("Coffee did nothing."),))
    newer = suggest(rating_item(item), ratings(3))
    assert (verdict().label, verdict().basis, verdict().item) == ("supported", "annotators", item)
    suggest(newer, ratings("x"))
    assert (verdict().label, verdict().passage) == ("supported", item.passages[1])
    assert (verdict().review_cause, verdict().item) == ("sent_back", newer)
    answer(newer, annotator, ratings("x"))
    assert (verdict().reason, verdict().review_cause) == ("contradicted", "")
