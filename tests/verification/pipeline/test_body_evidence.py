"""Passages from a paper's body as a rating item's evidence."""

import json

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from annotations.review.verdicts import rule
from corpus.fulltext.drafts import BodyPassage, WholePaper
from corpus.fulltext.storing import add_full_text
from corpus.projects import create_project
from jobs.errors import UserError
from ml.judging.records import Judgement
from tests.support.builders import answer, make_rating_item, ratings
from tests.support.files import exported, load
from verification.pipeline.judging import judge_items, save_judged
from verification.pipeline.predicting import read_examples
from verification.reports.findings import finding
from verification.reports.queries import current_verdicts
from verification.reports.report import report_on
from verification.reports.word.wording import comment_on
from verification.training.examples import example_of

ABSTRACT = ("We followed 900 women.", "Coffee was popular.")
BODY = (
    BodyPassage("Nurses asked about drinks.", "Methods", 2),
    BodyPassage("Coffee lowered the risk of <b>gout</b>.", "Results", 4),
)


class LastPassageDecides:
    """Stands for the models, so that these tests are about storing alone."""

    def judge(self, claims):
        return [self._judged(claim) for claim in claims]

    def _judged(self, claim):
        chosen = tuple(range(len(claim.body)))[-1:]
        count = len(claim.passages) + len(chosen)
        stances = ("NOT_ENOUGH_INFO",) * count
        return Judgement(
            (*[1.0] * (count - 1), 5.0),
            stances,
            "supported",
            None,
            count - 1,
            0.9,
            from_body=chosen,
        )

    def names(self, read_by):
        return "judge"


@pytest.fixture
def item(project, teammate):
    return make_rating_item(project, teammate, passages=ABSTRACT)


def add_body(item, project_id=None):
    add_full_text(item.abstract.paper, WholePaper(body=BODY), project_id or item.project_id)


def judged(item):
    item.refresh_from_db()
    return judge_items([item], LastPassageDecides())


def texts(item):
    item.refresh_from_db()
    return item.passage_texts


def test_the_chosen_passages_follow_the_abstract_and_the_verdict_says_where_it_rests(
    project, item, reviewer, client
):
    save_judged(judged(item))
    assert finding(current_verdicts(project).get()).read == "abstract"
    add_body(item)
    save_judged(judged(item))
    assert texts(item) == (*ABSTRACT, BODY[1].text)

    record = finding(current_verdicts(project).get()).as_record()
    [deciding] = (it for it in record["evidence"] if it["deciding"])
    assert (record["read"], deciding["section"], deciding["page"]) == ("full_text", "Results", 4)
    assert "what was read of the cited paper" in report_on(item.sentence.article).caveat
    client.force_login(reviewer)
    page = client.get(
        reverse("verification:article", args=[project.slug, item.sentence.article_id])
    )
    assert '#passage">Results, page 4</a>' in page.text
    assert "&lt;b&gt;gout" in page.text
    assert "full text" in page.text
    assert "never skips review when it rests on the full text" in page.text
    comment = comment_on(finding(current_verdicts(project).get()))
    assert f"Evidence: “{BODY[1].text}” (Results, page 4)" in comment.texts


def test_saving_four_judged_items_takes_no_more_queries_than_two(project, teammate):
    def queries(count):
        items = [make_rating_item(project, teammate, passages=ABSTRACT) for _ in range(count)]
        for item in items:
            add_body(item)
        found = judge_items(items, LastPassageDecides())
        with CaptureQueriesContext(connection) as made:
            save_judged(found)
        assert {texts(item) for item in items} == {(*ABSTRACT, BODY[1].text)}
        return len(made)

    assert queries(4) == queries(2)


def test_a_full_text_that_arrives_has_the_claim_judged_again(
    item, django_capture_on_commit_callbacks
):
    save_judged(judged(item))
    with django_capture_on_commit_callbacks(execute=True):
        add_body(item)
    item.refresh_from_db()
    assert item.needs_suggestion


def test_ratings_keep_the_evidence_on_which_they_were_given(item, annotator):
    save_judged(judged(item))
    add_body(item)
    meanwhile = judged(item)
    answer(item, annotator, ratings(1, 2))
    save_judged(meanwhile)
    save_judged(judged(item))
    assert texts(item) == ABSTRACT
    assert len(item.suggestion.content["ratings"]) == 2


def test_a_ruling_keeps_its_evidence(project, item, reviewer):
    save_judged(judged(item))
    rule(current_verdicts(project).get(), reviewer, outcome="uncertain")
    add_body(item)
    save_judged(judged(item))
    assert texts(item) == ABSTRACT


def test_another_projects_full_text_is_not_read(item):
    add_body(item, create_project("Other").pk)
    save_judged(judged(item))
    assert texts(item) == ABSTRACT


def test_an_export_carries_the_passages_with_their_ratings(project, item, annotator):
    add_body(item)
    save_judged(judged(item))
    item.refresh_from_db()
    answer(item, annotator, ratings(1, 1, 5))
    copy = create_project("Copy")
    for _ in range(2):
        load(copy, exported(project, "jsonl"), "copy.jsonl")
    found = finding(current_verdicts(copy).get())
    assert (found.verdict.label, found.deciding.place) == ("supported", "Results, page 4")


def test_an_import_may_not_change_the_evidence_that_was_ruled_on(
    project, item, annotator, reviewer
):
    copy = create_project("Copy")
    save_judged(judged(item))
    load(copy, exported(project, "jsonl"), "before.jsonl")
    rule(current_verdicts(copy).get(), reviewer, outcome="uncertain")
    add_body(item)
    save_judged(judged(item))
    item.refresh_from_db()
    answer(item, annotator, ratings(1, 1, 5))
    with pytest.raises(UserError, match="on other passages of its paper"):
        load(copy, exported(project, "jsonl"), "after.jsonl")


def test_predict_cuts_a_body_into_sentences_and_names_a_bad_one():
    def body_of(body):
        [cited] = read_examples("support", json.dumps({"claim": "A", "abstract": [], "body": body}))
        return [(it.text, it.section, it.cites_others) for it in cited.body]

    assert body_of([{"text": "Oats are old [3]. Oats ease cramp.", "section": "Results"}]) == [
        ("Oats are old.", "Results", True),
        ("Oats ease cramp.", "Results", False),
    ]
    with pytest.raises(UserError, match="Line 1: “body” must be a list of objects"):
        body_of("Oats ease cramp.")


def test_a_ruling_teaches_the_judge_on_the_passages_that_were_in_view(item, reviewer):
    defining = BodyPassage("Serum urate (SU) was measured.", "Methods", 1)
    add_full_text(item.abstract.paper, WholePaper(body=(defining, *BODY)), item.project_id)
    save_judged(judged(item))
    rule(current_verdicts(item.project).get(), reviewer, outcome="supported")
    example = example_of("judge", type(item).objects.get(pk=item.pk))
    assert (example.passages, example.from_body) == ((*ABSTRACT, BODY[-1].text), 1)
    assert [short for short, _ in example.abbreviations] == ["SU"]
