import json
import tracemalloc

import pytest

from annotations.answers.annotating import change
from annotations.interchange import loading
from annotations.interchange.exporting import ANNOTATION_FORMATS, export
from annotations.items.sync import sync_citations
from annotations.models import Item, Verdict
from annotations.review.items import review, set_gold
from annotations.review.verdicts import rule
from corpus.articles import store_article
from corpus.library import paste_abstract
from corpus.reading import read_article
from jobs.errors import UserError
from tests.support.builders import (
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
from tests.support.files import answers_in, exported, json_lines, load, marked_words, read

HARD_CASES = {
    "😀 Coffee cuts risk, [a study] says.": ["Coffee"],
    "Heat rose.\r\nDeaths rose, [a study] says.": ["Deaths"],
    "Tea  with  milk helps, [a study] says.": ["Tea  with  milk"],
    "Heat, like smoke, raises asthma risk, [a study] says.": ["Heat … raises asthma risk"],
    "Salt harms and [a study] says sugar does too.": ["Salt harms", "sugar does too"],
    "It appeared in [a journal].": [],
}
SPAN_FORMATS = ["jsonl", "brat", "doccano", "label-studio"]


@pytest.fixture
def busy_project(project, annotator, reviewer):
    """Settled spans of every hard kind, and ratings for each of their claims."""
    for sentence, claims in HARD_CASES.items():
        item = make_span_item(project, [sentence])
        answer(item, annotator, spans(item, *claims), seconds=4.5, comment="=Sure")
    for number, item in enumerate(project.items.filter(kind=Item.Kind.RATING).order_by("pk")):
        answer(item, annotator, ratings(1, "x" if number % 2 else 5, 2))
    review(item, reviewer, ratings(1, 5, 3), "Read it again.")
    return project


def reread(project, format, **options):
    made = export(project, "annotations", format, **options)
    return read(b"".join(made.chunks), made.filename)


def move(source, target, format):
    made = export(source, "annotations", format)
    return load(target, b"".join(made.chunks), made.filename)


def verdicts(project):
    current = Verdict.objects.filter(project=project, is_current=True)
    rows = current.values_list("sentence__text", "claim__fragments", "label", "reason", "basis")
    return sorted(rows, key=str)


@pytest.mark.parametrize("format", ANNOTATION_FORMATS)
def test_export_import_export_gives_the_same_content(busy_project, other_project, format):
    assert move(busy_project, other_project, format).added["answer"] >= len(HARD_CASES)
    first, second = exported(busy_project, format), exported(other_project, format)
    if format == "brat":  # A zip holds the time at which it was made.
        first, second = (read(each, "a.zip").documents for each in (first, second))
    assert second == first
    assert move(busy_project, other_project, format).added == {}


@pytest.mark.parametrize("format", SPAN_FORMATS)
def test_texts_and_offsets_are_exact_in_each_export(busy_project, format):
    documents = reread(busy_project, format).documents
    said = [each.links[0].spans.answers[0].content.claims for each in documents]
    texts = [sentence.replace("[", "").replace("]", "") for sentence in HARD_CASES]
    assert [each.sentences[0].text for each in documents] == texts
    assert [[claim.fragments for claim in claims] for claims in said] == [
        [((2, 8),)],
        [((12, 18),)],
        [((0, 15),)],
        [((0, 4), (18, 36))],
        [((0, 10),), ((28, 42),)],
        [],
    ]


def test_other_tools_get_code_points(busy_project):
    assert json.loads(exported(busy_project, "doccano").splitlines()[0])["label"][0] == [
        2,
        8,
        "Claim",
    ]
    value = json.loads(exported(busy_project, "label-studio"))[0]["annotations"][0]["result"][1][
        "value"
    ]
    assert (value["start"], value["end"], value["text"]) == (2, 8, "Coffee")


def test_the_beyond_belief_files_are_written_as_published(project, annotator):
    item = make_rating_item(project, annotator)
    answer(item, annotator, ratings(1, 4, 2))
    columns = exported(project, "beyond-belief-columns").decode()
    assert columns.startswith("Coffee\tO\tB-CHE\nlowers\tO\tI-CHE\n")
    assert columns.endswith(
        "gout\tO\tI-CHE\n,\tO\tO\na\tI\tO\nstudy\tI\tO\nfound\tO\tO\n.\tO\tO\n\n"
    )
    assert exported(project, "beyond-belief-pairs").decode().splitlines()[::2] == [
        "index\tsentence1\tsentence2\tscore",
        "2\tCoffee lowers the risk of gout\tCoffee drinkers had a lower risk of gout.\t4.0",
    ]


def test_one_claim_rated_against_two_papers_stays_two_abstracts(project, annotator):
    for passages in (["One."], ["Two."]):
        answer(make_rating_item(project, annotator, passages=passages), annotator, ratings(5))
    [document] = reread(project, "beyond-belief-pairs").documents
    assert [rated.passages for rated in document.rated_claims()] == [["One."], ["Two."]]


def test_the_own_format_keeps_a_ruling(project, other_project, annotator, reviewer):
    make_rating_item(project, annotator, suggested=(1, 5, 1))
    ruled = project.verdicts.get(is_current=True)
    rule(ruled, reviewer, outcome="contradicted", passage=2, note="Read the end.")
    for _ in range(2):
        load(other_project, exported(project, "jsonl"), "project.jsonl")
    fields = ("label", "reason", "basis", "decided_by", "decided_at", "note", "passage__text")
    ours, theirs = (
        each.verdicts.values(*fields).get(is_current=True) for each in (project, other_project)
    )
    assert ours == theirs


def test_the_own_format_keeps_history_suggestions_flags_and_old_abstracts(
    project, other_project, annotator, reviewer
):
    item = make_rating_item(project, annotator, suggested=(1, 2.5, 1))
    answer(item, annotator, ratings(1, 2, 1))
    change(item, annotator, ratings(1, 4, 1), revision=1)
    paste_abstract(item.citation, "A corrected abstract.")
    sync_citations([item.citation_id])
    gold = make_span_item(project, ["Nuts help, [a study] says."], suggested="Nuts")
    review(gold, reviewer, spans(gold, no_paper=True))
    set_gold(gold, True)
    suggest(rating_item(make_span_item(project, suggested="Coffee")), ratings(0.7, 5.2, 1))
    load(
        project,
        json_lines(
            {"claim": "Ice", "evidences": [{"evidence": "Melts.", "evidence_label": "REFUTES"}]}
        ),
        "a.jsonl",
    )
    Item.objects.filter(pk=item.pk).update(is_blind=True)

    move(project, other_project, "jsonl")
    assert exported(other_project, "jsonl") == exported(project, "jsonl")
    assert verdicts(other_project) == verdicts(project)
    copy = answers_in(other_project).get(revision=2)
    assert copy.content == ratings(1, 4, 1)
    assert copy.history.get().content == ratings(1, 2, 1)
    assert (copy.suggestion.model_version, copy.outcome) == ("test-model 1", "edited")
    assert (copy.item.state, copy.item.is_blind) == (Item.State.RETIRED, True)


def test_a_project_gains_nothing_from_its_own_export(busy_project):
    before = exported(busy_project, "jsonl")
    assert move(busy_project, busy_project, "jsonl").added == {}
    assert exported(busy_project, "jsonl") == before


def test_versions_of_an_article_stay_versions(transactional_db, project, other_project):
    for word in ("raises", "lowers"):
        page = f'<p>Tea {word} risk, <a href="https://doi.org/10.1000/a">a study</a> says.</p>'
        store_article(project, read_article(page, url="https://news.example/tea"))
    move(project, other_project, "jsonl")
    assert exported(other_project, "jsonl") == exported(project, "jsonl")
    assert other_project.articles.get(replaced_by=None).version == 2
    assert "newer version took their place: 1." in export(project, "sentences", "csv").notes[-1]


def test_agreement_on_a_claim_of_two_fragments_survives(
    project, other_project, annotator, teammate
):
    for each in (project, other_project):
        configure(each, overlap=2)
    item = make_span_item(project, ["Heat, like smoke, raises asthma risk, [a study] says."])
    for user in (annotator, teammate):
        answer(item, user, spans(item, "Heat … raises asthma risk"))
    move(project, other_project, "label-studio")
    copy = other_project.items.get()
    assert (copy.state, copy.answer_count) == (Item.State.SETTLED, 2)
    assert copy.resolution["claims"][0]["fragments"] == [[0, 4], [18, 36]]


@pytest.mark.parametrize("format", SPAN_FORMATS)
def test_a_claim_next_door_and_the_no_paper_mark_are_kept(project, annotator, format):
    item = make_span_item(project)
    answer(item, annotator, spans(item, "Tea was not examined"))
    dead = make_span_item(project, ["See [this page]."])
    answer(dead, annotator, spans(dead, no_paper=True))
    first, second = reread(project, format).documents
    assert list(marked_words(first)["a study"].values()) == [["Tea was not examined"]]
    assert second.links[0].spans.answers[0].content.no_paper


def test_columns_count_the_claims_that_they_cannot_hold(project, annotator):
    for claims in (["Tea was not examined"], ["Coffee lowers", "lowers the risk"]):
        item = make_span_item(project, passages=None)
        answer(item, annotator, spans(item, *claims))
    made = export(project, "annotations", "beyond-belief-columns")
    assert (made.count, list(made.chunks)) == (0, [])
    assert made.notes[-2:] == [
        "Items left out because a claim lies in a neighbouring sentence: 1.",
        "Items left out because their claims overlap: 1.",
    ]


def test_an_empty_export_says_what_was_left_out_and_why(project, annotator):
    make_rating_item(project, annotator)
    make_span_item(project, suggested="Coffee")
    made = export(project, "annotations", "doccano", only="reviewed")
    assert (made.count, list(made.chunks)) == (0, [])
    assert made.notes[2:] == [
        "Items left out because this format holds no ratings: 2.",
        "Items left out because they still need answers: 1.",
        "Items left out because no reviewer has answered them: 1.",
    ]


@pytest.mark.parametrize("format", ANNOTATION_FORMATS)
def test_suggestions_are_never_exported_as_answers(project, format):
    suggest(rating_item(make_span_item(project, suggested="Coffee")), ratings(1, 5, 1))
    made = export(project, "annotations", format)
    documents = reread(project, format).documents if made.count else []
    assert [
        each for document in documents for task in document.tasks() for each in task.answers
    ] == []


def test_an_unknown_format_is_refused_with_the_choices(project):
    with pytest.raises(UserError, match="“brat” is not one of jsonl, csv"):
        export(project, "sentences", "brat")


@pytest.mark.parametrize(("what", "format"), [("annotations", "jsonl"), ("sentences", "csv")])
def test_memory_does_not_grow_with_the_project(project, monkeypatch, what, format):
    def peak_after_adding(numbers):
        rows = ({"text": f"Tea {n} " + "helps " * 300, "claim": "Tea"} for n in numbers)
        load(project, json_lines(*rows), "a.jsonl")
        tracemalloc.start()
        size = sum(len(chunk) for chunk in export(project, what, format).chunks)
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return size, peak

    monkeypatch.setattr(loading, "SENTENCES_AT_A_TIME", 20)
    small_size, small_peak = peak_after_adding(range(100))
    large_size, large_peak = peak_after_adding(range(100, 800))
    assert large_peak - small_peak < (large_size - small_size) / 2


def test_the_notes_tell_of_agreed_ratings_that_wait_for_a_reviewer(project, annotator):
    answer(make_rating_item(project, annotator), annotator, ratings(1, 3, 1))
    for only, rows, said in [("all", 3, "included although"), ("settled", 0, "left out because")]:
        made = export(project, "annotations", "beyond-belief-pairs", only=only)
        assert len(b"".join(made.chunks).splitlines()) == 1 + rows
        assert f"Items {said} they wait for a reviewer" in " ".join(made.notes)


def test_sentences_can_be_narrowed_to_the_settled_or_the_reviewed(project, annotator, reviewer):
    first, second, _ = make_span_items(project, 3)
    review(first, reviewer, spans(first, "Coffee"))
    answer(second, annotator, spans(second, "Coffee"))
    for only, count in [("all", 3), ("settled", 2), ("reviewed", 1)]:
        made = export(project, "sentences", "jsonl", only=only)
        assert len(b"".join(made.chunks).splitlines()) == made.count == count
    assert "a reviewer has settled none of their items: 2" in " ".join(made.notes)
