import pytest
from django.urls import reverse

from annotations.items.searches import due_searches, record_evidence, record_retrieval
from annotations.models import Item, Lease
from annotations.review.items import review
from corpus.projects import create_project
from jobs.errors import UserError
from ml.evaluation import compare
from ml.records import SpanExample, SpanPrediction
from tests.support.builders import answer, make_span_item, ratings, spans
from tests.support.files import json_lines, load
from tests.support.uncited import CLAIM, detect, find_evidence, make_story, search_of, verdict_of
from verification.models import Comparison, TrainingRun
from verification.registry.versions import (
    WorseModelError,
    activate,
    active_version,
    roll_back,
    starter,
)


def found_worse(version, project):
    example = SpanExample("Oats ease cramp", (0, 4), ((0, 15),))
    right, wrong = SpanPrediction(example.spans, 1), SpanPrediction((), 1)
    figures = {"all": compare("spans", [example], [right], [wrong]).to_dict()}
    Comparison.objects.create(
        version=version, baseline=starter("spans"), project=project, data="it", figures=figures
    )


def page_of_version(version):
    return reverse("admin:verification_modelversion_change", args=[version.pk])


def test_a_projects_choice_beats_the_sites_which_beats_the_starter(project, make_version):
    other, ours, default = create_project("Other"), make_version(project), make_version()
    assert active_version("spans", project).is_starter
    activate(ours, project, None)
    activate(default, None, None)
    assert [active_version("spans", one) for one in (project, other)] == [ours, default]
    assert active_version("support", project).is_starter


def test_rolling_back_walks_back_to_the_starter(project, make_version):
    first, second = make_version(project), make_version(project)
    activate(first, project, None)
    activate(second, project, None)
    assert [roll_back("spans", project) for _ in range(2)] == [first, starter("spans")]
    with pytest.raises(UserError, match="nothing to roll back"):
        roll_back("spans", project)


def test_activation_refreshes_only_the_open_items_that_use_it(project, make_version, settle_spans):
    ours = make_span_item(project, suggested="Coffee")
    make_span_item(create_project("Other"), suggested="Coffee")
    settle_spans([1])
    Item.objects.update(needs_suggestion=False)
    activate(make_version(project), project, None)
    assert list(Item.objects.filter(needs_suggestion=True)) == [ours]


def test_a_project_can_pin_the_sites_default(project, owner, client_of, make_version):
    activate(pinned := make_version(), None, None)
    client, url = client_of(owner), page_of_version(pinned)
    offered = client.get(url).text
    for _ in range(2):
        said = client.post(url, {"activate": "", "seen": pinned.pk}, follow=True).text
        assert f"Health desk keeps {pinned}" in said
    activate(later := make_version(), None, None)
    assert active_version("spans", project) == pinned
    assert ["Keep it in Health desk" in it for it in (offered, client.get(url).text)] == [
        True,
        False,
    ]
    assert roll_back("spans", project) == later


def test_pinning_the_sites_verifier_leaves_the_judge_as_it_is(project, make_version):
    verifier, judge = make_version(recipe="support-cpu"), make_version(recipe="judge-cpu")
    for version, scope in ((verifier, None), (judge, None), (verifier, project)):
        activate(version, scope, None)
    assert [active_version(it, project) for it in ("support", "judge")] == [verifier, judge]


def test_a_new_selector_chooses_again_where_nobody_has_seen_the_evidence(
    project, owner, annotator, make_version
):
    untouched, fruitless, rated, held = (
        detect(make_story(project, [CLAIM, f"Day {day} was cold."])) for day in range(4)
    )
    find_evidence(untouched, scores=(5, 1))
    record_retrieval(
        search_of(fruitless), verdict_of(untouched).item.passages, (), was_answered=True
    )
    record_evidence("selector 1", [(search_of(fruitless), [])])
    review(rated, owner, spans(rated, CLAIM))
    answer(find_evidence(rated), annotator, ratings(5, 1))
    Lease.objects.create(item=find_evidence(held), user=annotator, expires_at="2100-01-01T00:00Z")
    evidence = {"evidence_label": "SUPPORTS", "article": "Ice", "evidence": "The ice shrank."}
    load(project, json_lines({"claim": "Ice shrinks.", "evidences": [evidence]}), "climate.jsonl")
    assert not due_searches().exists()

    activate(make_version(project, "selection-cpu"), project, None)
    assert set(due_searches()) == {search_of(untouched), search_of(fruitless)}


def test_a_worse_model_asks_for_confirmation(project, owner, client_of, make_version):
    version = make_version(project)
    found_worse(version, project)
    with pytest.raises(WorseModelError):
        activate(version, project, owner)
    client, url = client_of(owner), page_of_version(version)
    assert "did worse than the active" in client.post(url, {"activate": ""}, follow=True).text
    assert active_version("spans", project).is_starter
    client.post(url, {"activate": "", "sure": "on"})
    assert active_version("spans", project) == version


def test_the_list_rolls_back_in_one_click(project, owner, client_of, make_version):
    activate(make_version(project), project, None)
    url = reverse("admin:verification_modelversion_changelist")
    page = client_of(owner).post(url, {"roll_back": "spans", "scope": project.pk}, follow=True)
    assert "Rolled back to spans-starter" in page.text
    assert "still repeats" not in page.text


def test_undoing_a_pin_says_what_may_change_the_model_again(project, owner, client_of):
    activate(starter("spans"), project, owner)
    run = TrainingRun.objects.create(
        task="spans", project=project, stored_recipe={}, retrain_every=5
    )
    url = reverse("admin:verification_modelversion_changelist")
    page = client_of(owner).post(url, {"roll_back": "spans", "scope": project.pk}, follow=True)
    [said] = map(str, page.context["messages"])
    assert "follows the site's default again" in said
    assert f"Run {run.pk} still repeats" in said


def test_a_projects_admin_reaches_no_other_project_nor_the_sites_default(
    project, owner, client_of, make_version
):
    other, client = create_project("Other"), client_of(owner)
    assert client.get(page_of_version(make_version(other))).status_code == 404
    ours = make_version(project)
    for scope in ("site", other.pk):
        refused = client.post(f"{page_of_version(ours)}?scope={scope}", {"activate": ""})
        assert refused.status_code == 404
    assert not ours.activations.exists()
