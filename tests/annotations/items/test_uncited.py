import pytest
from django.db import IntegrityError
from django.http import QueryDict

from annotations.errors import InvalidAnswerError, UnavailableError
from annotations.interchange.exporting import ANNOTATION_FORMATS, export
from annotations.items.searches import due_searches, record_evidence
from annotations.models import Item, Search, Verdict
from annotations.quality.figures import project_figures
from annotations.quality.filters import item_filter
from annotations.queue.presenting import present, question
from annotations.queue.qualification import open_round
from annotations.review.items import mark_as_claim, review, set_gold
from annotations.workbench.comparison import Comparison
from corpus.files.problems import BadRowsError
from corpus.models import Role, Sentence
from corpus.projects import create_project
from tests.support.builders import answer, configure, make_span_item, ratings, spans
from tests.support.files import exported, load
from tests.support.queue import next_item, next_items
from tests.support.uncited import (
    CLAIM,
    STORY,
    detect,
    find_evidence,
    make_story,
    search_of,
    verdict_of,
)

TRIMMED = "The Orrin glacier has lost half of its ice"


@pytest.fixture
def item(project):
    return detect(make_story(project))


def test_a_detected_claim_is_scored_at_once_and_rated_only_once_confirmed(item, annotator):
    assert (verdict_of(item).label, verdict_of(item).reason) == ("unchecked", "pending")
    rating = find_evidence(item, scores=(5, 2))
    assert (verdict_of(item).label, verdict_of(item).basis) == ("supported", "model")
    assert next_items(item.project, annotator, count=5) == [item]

    assert answer(item, annotator, spans(item, CLAIM)).outcome == "accepted"
    assert next_item(item.project, annotator) == rating
    [first, _] = present(rating, annotator)["passages"]
    assert (first["source"], first["retrieved_on"]) == ("Valley survey", "2024-03-05")
    answer(rating, annotator, ratings("x", 2))
    assert (verdict_of(item).reason, verdict_of(item).basis) == ("contradicted", "annotators")


def test_a_rejected_claim_is_withdrawn_and_its_ratings_count_if_it_comes_back(item, reviewer):
    rating = find_evidence(item)
    review(rating, reviewer, ratings(5, 1))
    review(item, reviewer, spans(item))
    rating.refresh_from_db()
    assert (rating.state, rating.answers.count()) == ("retired", 1)
    assert not Verdict.objects.filter(is_current=True).exists()
    assert "Verdict withdrawn" in [event.what for event in Comparison(item).history()]

    mark_as_claim(item.sentence, reviewer)
    assert (verdict_of(item).label, verdict_of(item).item) == ("supported", rating)


def test_a_trimmed_claim_gets_a_search_of_its_own(item, annotator):
    answer(item, annotator, spans(item, TRIMMED))
    assert [search.claim.text for search in due_searches()] == [TRIMMED]
    assert find_evidence(item).state == "open"


def test_a_later_detector_cannot_take_away_a_claim_that_somebody_rated(project, item, reviewer):
    unrated = detect(make_story(project, ["Snow is rarer now."]), "Snow is rarer now.")
    review(find_evidence(item), reviewer, ratings(5, 1))
    for each in (item, unrated):
        detect(each.sentence.article, each.sentence.text, is_claim=False)
    assert [each.claim.text for each in Verdict.objects.filter(is_current=True)] == [CLAIM]


def test_stored_evidence_is_final_even_if_the_job_runs_twice(item):
    stale = search_of(item)
    rating = find_evidence(item)
    record_evidence("selector 2", [(stale, rating.passages[:1])])
    assert Item.objects.get(kind="rating").passages == rating.passages
    assert search_of(item).model_version == "selector 1"


def test_a_claim_must_lie_in_its_own_sentence_and_has_no_paper(item, annotator):
    with pytest.raises(InvalidAnswerError, match="sentence that is asked about"):
        answer(item, annotator, spans(item, "We walked home"))
    with pytest.raises(InvalidAnswerError, match="has no link"):
        answer(item, annotator, spans(item, no_paper=True))


def test_a_sentence_has_one_detection_item(item):
    with pytest.raises(IntegrityError):
        Item.objects.create(project=item.project, kind="spans", sentence=item.sentence)


def test_nothing_shows_an_annotator_the_detectors_view_of_a_blind_sentence(
    project, annotator, reviewer
):
    configure(project, blind_percent=100)
    item = detect(make_story(project))
    rating = find_evidence(item)
    review(rating, reviewer, ratings(5, 1))
    assert present(item, annotator)["suggestion"] is None
    assert list(item_filter(project, annotator, Role.ANNOTATOR, QueryDict()).qs) == [item]
    with pytest.raises(UnavailableError, match="Settle that first"):
        set_gold(rating, True)


def test_a_gold_sentence_serves_in_the_qualification_round(project, item, reviewer, annotator):
    review(item, reviewer, spans(item, CLAIM))
    set_gold(item, True)
    configure(project, pass_percent=100)
    open_round(project)
    answer(next_item(project, annotator), annotator, spans(item))
    assert next_item(project, annotator) is None
    assert project.qualifications.get().percent == 0


def test_agreement_on_sentences_is_counted_apart_from_links(project, item, annotator, teammate):
    configure(project, overlap=2)
    other = detect(item.sentence.article, STORY[0], is_claim=False)
    for each, first, second in [(item, [CLAIM], [TRIMMED]), (other, [], [STORY[0]])]:
        answer(each, annotator, spans(each, *first))
        answer(each, teammate, spans(each, *second))
        assert each.state == "review"
    figures = project_figures(project)["agreement"]["people"]["all"]
    assert (figures["detection"]["value"], figures["detection"]["n"]) == (0.5, 2)
    assert figures["exact"]["all"]["n"] == 0


def test_a_new_version_withdraws_the_old_ones_claims(transactional_db, project, reviewer):
    old = make_story(project, url="https://news.example/orrin")
    item = detect(old)
    find_evidence(item)
    detect(old, STORY[0])
    make_story(project, STORY[:2], url="https://news.example/orrin")
    assert set(project.items.values_list("state", flat=True)) == {"retired"}
    assert not Verdict.objects.filter(is_current=True).exists()
    assert not due_searches().exists()
    with pytest.raises(UnavailableError, match="newer version"):
        mark_as_claim(Sentence.objects.get(pk=item.sentence_id), reviewer)


def test_a_new_threshold_has_open_items_and_passed_sentences_read_again(project, item, annotator):
    settled = detect(item.sentence.article, STORY[0])
    answer(settled, annotator, spans(settled))
    make_story(project, ["Only its links are checked."], claims="cited")
    configure(project, detection_threshold=0.5)
    assert list(project.items.filter(needs_suggestion=True)) == [item]
    assert Sentence.objects.filter(needs_detection=True).count() == len(STORY)


@pytest.fixture
def worked(project, item, annotator):
    find_evidence(item, scores=(5, 2), contribution=-1.25)
    answer(item, annotator, spans(item, TRIMMED))
    answer(find_evidence(item), annotator, ratings(5, 1))
    rejected = detect(item.sentence.article, STORY[0])
    answer(rejected, annotator, spans(rejected))
    link = make_span_item(project)
    answer(link, annotator, spans(link, "Coffee lowers"))
    return project


def test_the_lossless_format_keeps_detections_and_retrieved_evidence(worked, owner):
    first, other = exported(worked, "jsonl"), create_project("Other desk", owner)
    assert all(word in first for word in (b'"contribution": -1.25', b"2024-03-05", b"detections"))
    load(other, first, "all.jsonl")
    assert exported(other, "jsonl") == first
    [verdict] = other.verdicts.filter(is_current=True, citation=None)
    assert (verdict.claim.text, verdict.label) == (TRIMMED, "supported")
    assert not due_searches().filter(project=other).exists()
    assert load(other, first, "all.jsonl").added == {}


def test_a_detection_that_lies_outside_its_sentence_is_refused_on_import(worked, owner):
    broken = exported(worked, "jsonl").replace(
        b'"detections": [{"sentence": 0', b'"detections": [{"sentence": 2'
    )
    with pytest.raises(BadRowsError, match=r"detections\[0\]"):
        load(create_project("Other desk", owner), broken, "all.jsonl")


@pytest.mark.parametrize("name", [k for k, v in ANNOTATION_FORMATS.items() if v.kind == "spans"])
def test_other_formats_say_that_they_left_detections_out(worked, name):
    made = export(worked, "annotations", name)
    assert made.count == 1
    assert any("only the claims of links" in note and "2" in note for note in made.notes)
    assert b"Orrin" not in b"".join(made.chunks)


def test_imported_articles_and_sentences_follow_the_project(project):
    configure(project, claims="uncited")
    load(project, f"# High valley\n\n{CLAIM}", "story.md")
    load(project, "text\nSnow is rarer now.\n", "sentences.csv")
    waiting = Sentence.objects.filter(needs_detection=True)
    assert [each.text for each in waiting] == [CLAIM, "Snow is rarer now."]
    assert not Search.objects.exists()


def test_a_title_that_is_the_sentence_itself_is_not_shown_again(item):
    assert question(item)["article"]["title"] == "High valley"
    item.project.articles.update(title=CLAIM)
    assert question(item)["article"]["title"] == ""
