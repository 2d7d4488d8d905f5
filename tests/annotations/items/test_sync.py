from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotations.items.suggestions import record_suggestions, request_fresh_suggestions
from annotations.items.sync import sync_citations
from annotations.models import Claim, Item, Verdict, VerdictChange
from annotations.review.items import review
from annotations.signals import suggestions_wanted
from corpus.models import Citation, Sentence
from corpus.signals import article_replaced, citations_changed
from tests.support.builders import (
    CLAIM,
    answer,
    configure,
    make_abstract,
    make_article,
    make_rating_item,
    make_span_item,
    make_span_items,
    rating_item,
    ratings,
    spans,
    suggest,
)


def current():
    return Verdict.objects.get(is_current=True)


def test_a_new_link_is_listed_as_not_checked_yet(project):
    item = make_span_item(project)
    assert (item.state, item.needs_suggestion) == ("open", True)
    assert (current().label, current().reason, current().claim) == ("unchecked", "pending", None)


def test_a_link_in_a_reference_list_gets_no_item(project):
    article = make_article(project, ["No link here."])
    entry = article.sentences.create(position=1, text="Doe 2020", kind=Sentence.Kind.REFERENCE)
    citation = entry.citations.create(start=0, end=3, url="https://journal.example/1")
    citations_changed.send(None, citation_ids=[citation.pk])
    assert not Item.objects.exists()
    assert not Verdict.objects.exists()


def test_the_models_claim_is_scored_but_nobody_is_asked(project):
    rating = rating_item(make_span_item(project, suggested=CLAIM))
    assert (rating.state, rating.needs_suggestion, rating.claim.text) == ("waiting", True, CLAIM)

    scores = ratings(1.2, 3.9, 1.0) | {"verdict": "supported", "reason": "", "deciding": 1}
    suggest(rating, scores, model="support 1", confidence=0.75)
    verdict = current()
    assert (verdict.label, verdict.basis, verdict.score) == ("supported", "model", 3.9)
    assert (verdict.passage, verdict.model_version) == (rating.passages[1], "support 1")
    assert (rating.needs_suggestion, rating.uncertainty) == (False, 0.25)


def test_a_models_claim_may_lie_in_a_neighbouring_sentence(project):
    item = make_span_item(project, suggested="Tea was not examined")
    assert current().sentence.text == "Tea was not examined."
    assert rating_item(item).citation == item.citation


def test_a_link_says_why_it_is_unchecked(project, annotator):
    item = make_span_item(project, passages=None)
    suggest(item, spans(item))
    assert (current().reason, current().basis) == ("no_claim", "model")
    suggest(item, spans(item, CLAIM))
    assert (current().reason, current().claim.text) == ("not_found", CLAIM)
    answer(item, annotator, spans(item, no_paper=True))
    assert (current().reason, current().basis) == ("no_paper", "annotators")


def test_syncing_again_changes_nothing(project, annotator):
    item = make_rating_item(project, annotator, suggested=(1, 5, 1))
    tables = (Item, Claim, Verdict, VerdictChange)
    before = [list(table.objects.order_by("pk").values()) for table in tables]
    sync_citations([item.citation_id])
    assert [list(table.objects.order_by("pk").values()) for table in tables] == before


def test_settled_spans_open_their_rating_item(project, annotator):
    item = make_span_item(project, suggested=CLAIM)
    waiting = rating_item(item)
    answer(item, annotator, spans(item, CLAIM))
    assert (rating_item(item), rating_item(item).state) == (waiting, "open")


def test_ratings_of_a_changed_span_are_kept_but_decide_nothing(project, annotator, reviewer):
    old = make_rating_item(project, annotator)
    answer(old, annotator, ratings(1, 5, 1))
    item = Item.objects.get(kind="spans")

    review(item, reviewer, spans(item, "Coffee lowers the risk"))
    old.refresh_from_db()
    assert (old.state, old.answers.count()) == ("retired", 1)
    assert (current().label, current().claim.text) == ("unchecked", "Coffee lowers the risk")
    last = old.claim.verdict.history.last()
    assert (last.is_current, last.changed_by) == (False, reviewer)

    review(item, reviewer, spans(item, CLAIM))
    assert (current().label, current().item) == ("supported", old)


def test_a_later_model_never_changes_a_persons_verdict(project, reviewer):
    item = make_span_item(project, suggested=CLAIM)
    rating = rating_item(item)
    review(rating, reviewer, ratings(1, 1, 1))
    suggest(rating, ratings(5, 5, 5), model="support 2")
    suggest(item, spans(item, "Coffee lowers"), model="spans 2")
    assert (current().label, current().basis) == ("unsupported", "reviewer")
    assert current().claim.text == CLAIM


def test_ratings_stay_with_their_version_of_the_abstract(project, annotator):
    old = make_rating_item(project, annotator)
    answer(old, annotator, ratings(1, 5, 1))
    Citation.objects.update(abstract=make_abstract(project, ["Coffee did nothing."]))
    citations_changed.send(None, citation_ids=[old.citation_id])
    old.refresh_from_db()
    assert old.state == "retired"
    assert (current().basis, current().item.state) == ("annotators", "retired")


def test_a_replaced_article_leaves_the_queue_and_the_report(project, annotator):
    article = make_rating_item(project, annotator).sentence.article
    article.replaced_by = make_article(project, ["Corrected."])
    article.save()
    article_replaced.send(None, article_id=article.pk)
    assert set(Item.objects.values_list("state", "needs_suggestion")) == {("retired", False)}
    assert not Verdict.objects.filter(is_current=True).exists()


def test_a_new_model_is_asked_only_about_unfinished_items(
    project, annotator, django_capture_on_commit_callbacks
):
    done, left = (make_span_item(project, suggested=CLAIM) for _ in range(2))
    answer(done, annotator, spans(done, CLAIM))
    heard = []

    def listen(project_id, **_):
        heard.append(project_id)

    suggestions_wanted.connect(listen)
    with django_capture_on_commit_callbacks(execute=True):
        request_fresh_suggestions(project, "spans")
    assert list(Item.objects.filter(kind="spans", needs_suggestion=True)) == [left]
    assert heard == [project.pk]


def test_the_set_share_of_items_is_blind(project):
    configure(project, blind_percent=10)
    assert 18 <= sum(item.is_blind for item in make_span_items(project, 200)) <= 22


def test_recording_suggestions_takes_no_more_queries_for_more_items(project):
    def queries_for(count):
        proposals = [(item, spans(item, "Coffee"), 0.5) for item in make_span_items(project, count)]
        with CaptureQueriesContext(connection) as queries:
            record_suggestions("spans 1", proposals)
        return len(queries)

    # Above this, Django splits a write of verdicts to stay within 999 parameters on SQLite.
    assert queries_for(10) == queries_for(30)
