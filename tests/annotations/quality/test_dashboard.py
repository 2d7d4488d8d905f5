import re
from html import unescape

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from annotations.quality import snapshots
from jobs.models import Job

HEAT = [[[0, 4]]]


@pytest.fixture
def url(project):
    return reverse("quality:dashboard", args=[project.slug])


@pytest.fixture
def large(monkeypatch):
    monkeypatch.setattr(snapshots, "MOST_ITEMS_COUNTED_LIVE", 0)


@pytest.mark.parametrize("route", ["quality:dashboard", "quality:pair"])
def test_figures_are_for_reviewers(route, project, client_of, annotator, outsider):
    url = reverse(route, args=[project.slug])
    assert client_of(annotator).get(url).status_code == 403
    assert client_of(outsider).get(url).status_code == 404


def test_empty_states_say_what_to_do(desk, url, client_of, owner, annotator):
    client = client_of(owner)
    assert "Import a file" in client.get(url).text
    item = desk.spans(suggested=HEAT)
    assert "No annotator has answered yet" in client.get(url).text
    desk.answer(item, annotator, HEAT)
    assert "ask for two people for each item" in client.get(url).text


def test_an_undefined_figure_is_shown_as_such(desk, url, client_of, reviewer, annotator, teammate):
    item = desk.rating()
    desk.answer(item, annotator, [5, 5])
    desk.answer(item, teammate, [5, 5])
    html = client_of(reviewer).get(url).text
    assert set(re.findall(r'class="value[^>]*>([^<]*)', html)) == {"Undefined", "—"}
    assert "every score is the same" in html


def test_a_pair_links_to_its_breakdown_and_names_stay_text(
    desk, url, client_of, reviewer, annotator
):
    item = desk.spans(is_blind=True)
    desk.answer(item, annotator, HEAT)
    desk.answer(item, "<b>Kim</b> & co", HEAT)
    client = client_of(reviewer)
    dashboard = client.get(url).text
    link = unescape(re.search(r'href="([^"]*/pair/[^"]*)"', dashboard)[1])
    pair = client.get(link).text
    assert "100%" in pair
    assert "&lt;b&gt;Kim" in pair
    assert "<b>" not in dashboard + pair
    assert client.get(link + "x").status_code == 404


@pytest.mark.parametrize("route", ["quality:dashboard", "quality:items"])
def test_queries_do_not_grow_with_items_or_people(route, desk, project, client_of, reviewer, join):
    client = client_of(reviewer)

    def queries_after_adding(names):
        people = [join(name) for name in names]
        for _ in people:
            spans, rating = desk.spans(suggested=HEAT), desk.rating(suggested=[2.0])
            for person in people:
                desk.answer(spans, person, HEAT, outcome="accepted", seconds=3, comment="Odd.")
                desk.answer(rating, person, [4])
        with CaptureQueriesContext(connection) as queries:
            assert client.get(reverse(route, args=[project.slug])).status_code == 200
        return len(queries)

    assert queries_after_adding("ab") == queries_after_adding("cdefgh")


def test_a_large_project_is_counted_by_a_worker_and_read_from_its_result(
    large, run_jobs, desk, url, client_of, reviewer, annotator
):
    desk.answer(desk.spans(), annotator, HEAT)
    client = client_of(reviewer)
    waiting = client.get(url)
    assert waiting.context["figures"] is None
    assert "No worker is running" in waiting.text

    run_jobs("intake")
    with CaptureQueriesContext(connection) as queries:
        assert client.get(url).context["figures"]["activity"]["answers"] == 1
    assert not any('"content"' in query["sql"] for query in queries)
    assert Job.objects.count() == 1


def test_stale_figures_are_shown_while_new_ones_are_counted(
    large, run_jobs, desk, project, annotator
):
    def answers_shown():
        return snapshots.current_figures(project).figures["activity"]["answers"]

    desk.spans()
    snapshots.current_figures(project)
    run_jobs("intake")
    for answers in range(3):
        desk.answer(desk.spans(), annotator, HEAT)
        Job.objects.update(finished_at=timezone.now() - snapshots.FRESH_FOR)
        assert answers_shown() == answers
        run_jobs("intake")
        assert answers_shown() == answers + 1
    assert Job.objects.count() == 2


def test_a_reviewer_can_ask_for_a_new_count(
    large, run_jobs, desk, url, client_of, reviewer, annotator
):
    item, client = desk.spans(), client_of(reviewer)
    client.get(url)
    run_jobs("intake")
    desk.answer(item, annotator, HEAT)
    client.post(url)
    run_jobs("intake")
    assert client.get(url).context["figures"]["activity"]["answers"] == 1


def test_qualification_results_are_listed(
    project, url, client_of, reviewer, annotator, teammate, join
):
    join("newcomer")
    project.pass_percent = 80
    project.save()
    project.qualifications.create(user=annotator, percent=90, passed=True)
    project.qualifications.create(user=teammate, percent=40, passed=False)
    html = client_of(reviewer).get(url).text
    results = re.findall(r'class="badge[^>]*>([^<]*)', html)
    assert results == ["Passed", "Not finished", "Not passed"]
    assert "40%" in html
