import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext
from hypothesis import given
from hypothesis import strategies as st

from annotations.interchange import importing
from corpus.models import Project, Sentence
from jobs.errors import UserError
from jobs.models import Job
from tests.support.builders import configure
from tests.support.files import answers_in, json_lines, load, read, seeded, zipped

PAGE = '<p>Coffee cuts risk, <a href="https://doi.org/10.1000/a">a study</a> found.</p>'


def rows(numbers, claim="cuts risk"):
    return json_lines(
        *(
            {"text": f"Tea {n} cuts risk.", "url": f"https://a.example/{n}", "claim": claim}
            for n in numbers
        )
    )


def command(*arguments):
    out, err = StringIO(), StringIO()
    call_command("import_file", *map(str, arguments), stdout=out, stderr=err)
    return out.getvalue(), err.getvalue()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.html", PAGE),
        ("a.md", "Coffee cuts risk, [a study](https://doi.org/10.1000/a) found."),
        ("a.txt", "Coffee cuts risk, text says (https://doi.org/10.1000/a)."),
        ("a.zip", zipped({"a.html": PAGE, "a_files/frame.html": "<p>Ad.</p>", "b.png": "x"})),
    ],
    ids=lambda value: str(value)[:8],
)
def test_articles_are_imported_once(project, name, content):
    assert load(project, content, name).added == {"article": 1, "link": 1}
    assert load(project, content, name).added == {}
    assert project.items.count() == 1


def test_a_table_saved_as_unicode_text_is_no_article():
    content = "text\turl\r\nTea helps.\thttps://a.example/1\r\n".encode("utf-16")
    assert read(content, "a.txt").formats == ["sentences"]


def test_one_zip_may_hold_a_page_and_the_papers_that_it_cites(project):
    page = PAGE.replace("doi.org/10.1000", "a.example")
    files = {"a.html": page, "papers.csv": "url,abstract\nhttps://a.example/a,It did."}
    load(project, zipped(files), "a.zip")
    assert project.items.get().citation.abstract.passages.get().text == "It did."


def test_an_unreadable_page_in_a_zip_is_a_bad_row(project):
    data = zipped({"a.html": PAGE, "b.html": ""})
    with pytest.raises(UserError, match=r"b.html: .* is empty"):
        load(project, data, "a.zip")
    assert load(project, data, "a.zip", skip_bad_rows=True).added["article"] == 1


def test_a_changed_answer_keeps_its_history_and_is_reported(project):
    load(project, rows([1]), "a.jsonl")
    summary = load(project, rows([1], claim="Tea"), "a.jsonl")
    assert answers_in(project).get().history.count() == 1
    assert "took the place of one imported before" in summary.notes[-1]


def test_an_interrupted_import_is_finished_by_the_next_with_no_duplicates(project, monkeypatch):
    def die_half_way(done, total, message):
        if done >= 4:
            raise SystemExit

    monkeypatch.setattr(importing, "BATCH_SIZE", 2)
    with pytest.raises(SystemExit):
        load(project, rows(range(7)), "a.jsonl", progress=die_half_way)
    assert load(project, rows(range(7)), "a.jsonl").added["answer"] == 3
    assert (Sentence.objects.count(), project.items.count(), answers_in(project).count()) == (
        7,
    ) * 3


def test_a_new_link_ends_as_one_that_was_stored_before_its_answers(project):
    def task(number, ends):
        marks = [{"start": 0, "end": end, "labels": ["Claim"]} for end in ends]
        results = [[{"type": "labels", "value": mark}] for mark in marks]
        return {
            "data": {"text": f"Tea heals {number}.", "url": f"https://doi.org/10.1000/{number}"},
            "annotations": [{"completed_by": n, "result": each} for n, each in enumerate(results)],
        }

    def outcome(into):
        items = into.items.order_by("pk").values_list("state", "dispute", "answer_count", "taken")
        verdicts = into.verdicts.filter(is_current=True).order_by("sentence")
        return list(items), list(verdicts.values_list("claim__text", "reason", "basis"))

    answered = [task(n, ends) for n, ends in enumerate([[], [3], [4, 3], [3, 9]] * 3)]
    other = Project.objects.create(name="Other", slug="other", overlap=2)
    configure(project, overlap=2)
    load(project, json.dumps(answered), "a.json")
    load(other, json.dumps([task(n, []) for n in range(len(answered))]), "a.json")
    load(other, json.dumps(answered), "a.json")
    assert outcome(project) == outcome(other)
    assert [item[0] for item in outcome(project)[0][:4]] == ["open", "open", "settled", "review"]


def test_appending_takes_the_same_queries_whatever_the_project_holds(project):
    def queries(numbers):
        with CaptureQueriesContext(connection) as captured:
            load(project, rows(numbers), "a.jsonl")
        return len(captured)

    load(project, rows([0]), "a.jsonl")
    few = queries(range(1, 11))
    load(project, rows(range(100, 700)), "a.jsonl")
    assert queries(range(20, 40)) == few


def test_the_command_creates_the_project_and_queues_the_look_ups(db, tmp_path):
    (path := tmp_path / "a.csv").write_text("Satz;Link\nTea helps.;https://a.example/1\n;x\n")
    out, err = command(path, "--project", "Desk", "--map", "text=Satz", "--skip-bad-rows")
    assert out == "Read as “Table of sentences”. Added 1 sentence, 1 link. Skipped 1 bad row.\n"
    assert "Skipped a.csv, line 3, field “text”" in err
    assert Project.objects.get().name == "Desk"
    assert Job.objects.filter(kind__endswith="resolve_project", state=Job.State.QUEUED).exists()


def test_a_failed_command_creates_no_project(db, tmp_path):
    (path := tmp_path / "a.jsonl").write_text(rows([1]) + "{}\n")
    with pytest.raises(CommandError, match="line 2, field “text”"):
        command(path, "--project", "Desk")
    assert not Project.objects.exists()


@pytest.mark.parametrize("name", ["a.txt", "a.ann", ""])
def test_the_command_takes_either_file_of_a_brat_pair_or_their_folder(db, tmp_path, name):
    (tmp_path / "a.txt").write_text("Heat kills.")
    (tmp_path / "a.ann").write_text("T1\tClaim 0 4\tHeat\n")
    out, _ = command(tmp_path / name, "--project", "Desk")
    assert out == "Read as “brat”. Added 1 sentence, 1 link, 1 answer.\n"


SPAN = {"start": 0, "end": 4, "text": "Heat", "labels": ["Claim"]}
RESULTS = [
    {"id": "a", "type": "labels", "value": SPAN},
    {"id": "b", "type": "labels", "value": {**SPAN, "start": 5, "end": 10, "text": "kills"}},
    {"type": "relation", "from_id": "a", "to_id": "b", "labels": ["Same claim"]},
]
WORK = {"completed_by": {"id": 1}, "lead_time": 2, "score": 0.5, "result": RESULTS}
RATING = {"result": [{"type": "rating", "value": {"rating": 4}}]}
TEXT = {"text": "Heat kills.", "url": "https://a.example", "anchor": "kills", "start": 5, "end": 10}
CLAIM = {"sentence": 0, "fragments": [[0, 4]]}
PAPER = {"passages": [{"text": "It does."}], "year": 2020}
ANSWER = {"author": "a", "content": {"claims": [CLAIM]}, "created_at": "2024-01-01T00:00:00Z"}
RATED = {"author": "a", "content": {"ratings": [{"score": 4}]}}
GOOD_RECORDS = [
    {**TEXT, "claim": "Heat", "abstract": ["It does."]},
    {"text": "Heat kills.", "citations": [{"start": 0, "end": 4, "url": "https://a.example"}]},
    {**TEXT, "label": [[0, 4, "Claim"], [5, 10, "Claim"]], "fragments": [[[0, 4], [5, 10]]]},
    {"data": TEXT, "annotations": [WORK], "predictions": [WORK]},
    {"data": {"claim": "Heat", "passage": "Hot."}, "annotations": [RATING]},
    {"claim": "Heat", "evidences": [{"evidence": "Hot.", "evidence_label": "SUPPORTS"}]},
    {
        "factcheck": 1,
        "sentences": [{"text": "Heat kills."}],
        "links": [
            {
                "sentence": 0,
                "start": 5,
                "end": 10,
                "url": "",
                "paper": PAPER,
                "spans": {"answers": [ANSWER]},
                "rated": [
                    {"claim": CLAIM, "abstract": PAPER["passages"], "task": {"answers": [RATED]}}
                ],
            }
        ],
    },
]
ODD_VALUES = [None, True, -1, 0, 3, 10**30, 1.5, "", " ", "x", "\0", "\ud800", [], [[]], [1], {}]


def paths_in(value, path=()):
    children = value.items() if isinstance(value, dict) else []
    for key, child in enumerate(value) if isinstance(value, list) else children:
        yield (*path, key)
        yield from paths_in(child, (*path, key))


@pytest.mark.parametrize("record", GOOD_RECORDS)
@seeded
@given(data=st.data())
def test_a_record_with_one_odd_value_is_stored_or_refused_before_storing(project, record, data):
    *path, key = data.draw(st.sampled_from(list(paths_in(record))))
    holder = changed = json.loads(json.dumps(record))
    for step in path:
        holder = holder[step]
    holder[key] = data.draw(st.sampled_from(ODD_VALUES))

    steps = []
    try:
        load(project, json.dumps(changed), "a.jsonl", progress=lambda *s: steps.append(s))
    except UserError:
        assert steps == [(0, 0, "Reading the file")]
    else:
        assert steps[-1] == (1, 1, "Storing: 1 of 1")
