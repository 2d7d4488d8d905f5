"""Reading brat, doccano and Label Studio."""

import json

import pytest

from annotations.models import Item
from tests.support.files import answers_in, exported, json_lines, load, marked_words, read, zipped

HEAT = "Heat, like smoke, raises asthma risk."
LINKED = "Heat kills, a study says, and cold too, a report says."


def brat(text, ann, **options):
    return read(zipped({"news/a.txt": text, "news/a.ann": ann}), "a.zip", **options)


def labels(start, end, text, label="Claim", **more):
    value = {"start": start, "end": end, "text": text, "labels": [label]}
    return {"type": "labels", "value": value, **more}


def label_studio(*tasks, **options):
    return read(json.dumps(tasks), "a.json", **options)


def test_brat_fragments_are_one_claim_and_other_lines_are_counted():
    ann = "T1\tClaim 0 4;18 36\tHeat raises asthma risk\nA1\tSure T1\nE1\tX:T1\n*\tEq T1 T1\n"
    contents = brat(HEAT, ann)
    assert marked_words(contents.documents[0]) == {HEAT: {"imported": ["Heat raises asthma risk"]}}
    assert "left out: 3 (first in news/a.ann, line 2)" in contents.notes.lines()[0]


@pytest.mark.parametrize("offsets", ["12 18", "11 17"])
def test_brat_line_ends_are_counted_either_way(offsets):
    [document] = brat("Heat rose.\r\nDeaths rose.", f"T1\tClaim {offsets}\tDeaths\r\n").documents
    assert document.links[0].spans.answers[0].content.claims[0].fragments == ((12, 18),)


def test_a_brat_relation_beats_nearness_and_a_note_gives_the_url():
    ann = (
        "T1\tLink 12 19\ta study\nT2\tLink 40 48\ta report\nT3\tClaim 0 10\tHeat kills\n"
        "T4\tClaim 30 38\tcold too\nR1\tCites Arg1:T3 Arg2:T2\t\n"
        "#1\tAnnotatorNotes T2\thttps://a.example/2\n"
    )
    [document] = brat(LINKED, ann).documents
    assert marked_words(document) == {
        "a study": {"imported": []},
        "a report": {"imported": ["Heat kills", "cold too"]},
    }
    assert [link.url for link in document.links] == ["", "https://a.example/2"]


def test_an_empty_ann_file_is_a_text_that_nobody_has_marked():
    [document] = brat(HEAT, "").documents
    assert (document.sentences[0].text, document.links) == (HEAT, [])


def test_bad_brat_lines_and_missing_texts_are_named():
    files = {"a.txt": HEAT, "a.ann": "T1\tClaim 0 4\tCold\n\nT2\tClaim\nwhat", "b.ann": ""}
    places = [str(problem.place) for problem in read(zipped(files), "a.zip").problems]
    assert places == ["a.ann, line 1", "a.ann, line 3", "a.ann, line 4", "b.ann"]


def test_brat_folders_with_the_same_files_are_annotators():
    files = {f"{who}/a.txt": HEAT for who in ("ana", "bo")}
    files |= {f"{who}/a.ann": "T1\tClaim 0 4\tHeat" for who in ("ana", "bo")}
    [document] = read(zipped(files), "a.zip").documents
    assert marked_words(document) == {HEAT: {"ana": ["Heat"], "bo": ["Heat"]}}


def test_a_long_text_is_split_into_sentences_but_never_through_a_span():
    text = "Nothing happened on that day. " * 25 + "Heat rose. Deaths rose. It ended."
    start = text.index("Heat")
    [document] = brat(text, f"T1\tClaim {start} {start + 17}\tHeat rose. Deaths").documents
    assert len(document.sentences) == 27
    assert marked_words(document) == {
        "Heat rose. Deaths rose.": {"imported": ["Heat rose. Deaths"]}
    }


@pytest.mark.parametrize(
    "record",
    [
        {"text": HEAT, "label": [[0, 4, "CLAIM"]]},
        {"data": HEAT, "label": [{"start_offset": 0, "end_offset": 4, "label": "Claim"}]},
        {"text": HEAT, "entities": [{"id": 1, "start_offset": 0, "end_offset": 4, "label": "x"}]},
        {"text": HEAT, "label": [{"start": 0, "end": 4, "text": "Heat", "labels": ["Claim"]}]},
    ],
)
def test_each_form_of_a_doccano_span_is_read(record):
    contents = read(json_lines(record), "a.jsonl")
    assert contents.formats == ["doccano"]
    assert marked_words(contents.documents[0]) == {HEAT: {"imported": ["Heat"]}}


def test_other_labels_are_left_out_aloud_or_chosen():
    content = json_lines({"text": HEAT, "label": [[0, 4, "Claim"], [11, 16, "Thing"]]})
    contents = read(content, "a.jsonl")
    assert marked_words(contents.documents[0])[HEAT] == {"imported": ["Heat"]}
    assert "Spans labelled “Thing”, left out: 1 (a.jsonl, line 1)." in contents.notes.lines()
    chosen = read(content, "a.jsonl", labels=("thing",))
    assert marked_words(chosen.documents[0])[HEAT] == {"imported": ["smoke"]}


def test_too_many_spans_on_one_text_are_refused():
    [problem] = read(json_lines({"text": HEAT, "label": [[0, 4, "C"]] * 5001}), "a.jsonl").problems
    assert "limit of 5,000 links or spans" in problem.message


def test_doccanos_zip_gives_each_annotator_and_sends_a_disagreement_to_review(project):
    files = {
        "ana.jsonl": json_lines({"text": HEAT, "label": [[0, 4, "Claim"]]}),
        "bo.jsonl": json_lines({"text": HEAT, "label": [[18, 36, "Claim"]]}),
    }
    load(project, zipped(files), "export.zip")
    assert [answer.author for answer in answers_in(project)] == ["ana", "bo"]
    assert project.items.get().state == Item.State.REVIEW


@pytest.mark.parametrize("span", [[4, 0, "C"], [0, 99, "C"], ["0", 4, "C"], [5, 6, "C"], [0, 4]])
def test_a_bad_doccano_span_is_named(span):
    [problem] = read(json_lines({"text": HEAT, "label": [[0, 4, "C"], span]}), "a.jsonl").problems
    assert (problem.place.line, problem.field) == (1, "label[1]")


@pytest.mark.parametrize("offsets", [(2, 8), (3, 9)])
def test_label_studio_offsets_in_utf16_units_become_code_points(project, offsets):
    task = {
        "data": {"text": "😀 Coffee cuts risk"},
        "annotations": [{"result": [labels(*offsets, "Coffee")]}],
    }
    load(project, json.dumps([task]), "a.json")
    assert answers_in(project).get().content["claims"][0]["fragments"] == [[2, 8]]


def test_label_studios_authors_skips_and_old_key_are_understood():
    heat = [labels(0, 4, "Heat")]
    completions = [
        {"completed_by": 7, "result": heat},
        {"completed_by": {"id": 2, "email": "ana@news.example"}, "result": []},
        {"completed_by": None, "result": heat},
        {"completed_by": 9, "result": [], "was_cancelled": True},
    ]
    contents = label_studio({"data": {"ner": HEAT}, "completions": completions, "predictions": [4]})
    assert marked_words(contents.documents[0]) == {
        HEAT: {"user 7": ["Heat"], "ana@news.example": [], "imported": ["Heat"]}
    }
    assert [note.split()[0] for note in contents.notes.lines()[:2]] == ["Annotations", "Tasks"]


def test_predictions_are_suggestions_and_count_as_no_work(project):
    predictions = [{"model_version": "v3", "score": 0.75, "result": [labels(0, 4, "Heat")]}]
    content = json.dumps([{"data": {"text": HEAT}, "annotations": [], "predictions": predictions}])
    load(project, content, "a.json")
    item = project.items.get()
    assert (item.state, item.answer_count, item.answers.count()) == (Item.State.OPEN, 0, 0)
    assert (item.suggestion.model_version, item.suggestion.confidence) == ("v3", 0.75)
    assert load(project, content, "a.json").added == {}


def test_an_unclear_text_key_is_asked_for():
    task = {"data": {"story": HEAT, "source": "wire"}, "annotations": []}
    [problem] = label_studio(task).problems
    assert "“story”, “source”" in problem.message
    assert label_studio(task, columns={"text": "story"}).documents[0].sentences[0].text == HEAT


def test_label_studio_ratings_of_consecutive_pairs_form_one_answer():
    def task(passage, rating):
        result = [{"type": "rating", "value": {"rating": rating}}]
        return {"data": {"claim": HEAT, "passage": passage}, "annotations": [{"result": result}]}

    [rated] = label_studio(task("One.", 2), task("Two.", 5)).documents[0].rated_claims()
    assert rated.passages == ["One.", "Two."]
    assert [rating.score for rating in rated.task.answers[0].content.ratings] == [2, 5]
    [problem] = label_studio(task("One.", 2), task("Two.", 9)).problems
    assert (problem.place.item, problem.field) == (2, "annotations[0].result[0].value.rating")


@pytest.fixture
def unlike_rows(project):
    """One text with a URL, and one with none."""
    rows = [{"text": HEAT, "url": "https://pubmed.gov/7"}, {"text": "Heat kills."}]
    content = json_lines(*({**row, "label": [[0, 4, "Claim"]]} for row in rows))
    load(project, content, "a.jsonl")


def test_every_row_for_doccano_has_the_same_keys(project, unlike_rows):
    rows = [json.loads(line) for line in exported(project, "doccano").splitlines()]
    assert [list(row) for row in rows] == [["text", "label", "url", "fragments", "no_paper"]] * 2


def test_no_answer_is_ground_truth_in_label_studio(project, unlike_rows):
    tasks = json.loads(exported(project, "label-studio"))
    assert [each["ground_truth"] for task in tasks for each in task["annotations"]] == [False] * 2
