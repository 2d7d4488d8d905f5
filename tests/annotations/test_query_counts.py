"""How many queries the busiest paths take. Each costs about a twentieth of an answer's time."""

from contextlib import contextmanager

import pytest
from django.db import connection
from django.urls import reverse

from annotations.answers.annotating import submit
from annotations.models import Item
from corpus.models import Project
from tests.support.builders import answer, configure, make_span_items, spans
from tests.support.files import exported, json_lines, load


@contextmanager
def statements():
    """All but savepoints, which stand for transactions here."""
    sent = []

    def note(execute, sql, *rest):
        if "SAVEPOINT" not in sql:
            sent.append(sql)
        return execute(sql, *rest)

    with connection.execute_wrapper(note):
        yield sent


@pytest.mark.parametrize(("earlier", "expected"), [(0, 16), (1, 17), (2, 27)])
def test_submit_and_next(project, annotator, join, client_of, earlier, expected):
    """The third answer settles the item, and so makes its claim, rating item and verdict."""
    configure(project, overlap=3)
    item, kept, _ = make_span_items(project, 3)
    content = spans(item, "Coffee")
    for number in range(earlier):
        answer(item, join(f"other{number}"), content)
    client = client_of(annotator)
    client.post(reverse("workbench:next", args=[project.slug]), {}, "application/json")
    url = reverse("workbench:answer", args=[project.slug, item.pk])
    with statements() as sent:
        reply = client.post(
            url, {"content": content, "next": {"have": [kept.pk]}}, "application/json"
        )
    assert len(reply.json()["next"]["tasks"]) == 1
    assert len(sent) == expected


def test_an_answer_is_settled_by_the_overlap_as_it_is_now(project, annotator):
    [item] = make_span_items(project, 1)
    assert item.project.overlap == 1
    Project.objects.update(overlap=2)
    submit(item, annotator, spans(item, "Coffee"))
    assert Item.objects.get().state == "open"


def test_a_batch_of_an_import_and_of_an_export(project):
    rows = (
        {"text": f"Tea {n} cuts risk.", "url": f"https://a.example/{n}", "claim": "cuts risk"}
        for n in range(20)
    )
    with statements() as importing:
        load(project, json_lines(*rows), "a.jsonl")
    with statements() as exporting:
        exported(project, "label-studio")
    # PostgreSQL takes those rows by COPY.
    others = [sql for sql in importing if not sql.startswith("INSERT")]
    assert (len(others), len(exporting)) == (14, 14)
