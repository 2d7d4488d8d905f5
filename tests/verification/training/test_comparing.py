"""From the end of training to activation. Only what each model predicts is scripted."""

import re
from collections import OrderedDict
from dataclasses import replace
from types import SimpleNamespace

import pytest
from django.urls import reverse

from annotations.review.items import review
from corpus.fulltext.drafts import BodyPassage, WholePaper
from corpus.fulltext.storing import add_full_text
from corpus.models import Citation, Paper
from ml.cards import Card, write_card
from ml.progress import ignore_progress
from ml.recipes import RECIPES
from ml.records import (
    CAUSAL,
    LABELS,
    EvidencePrediction,
    JudgePrediction,
    LabelPrediction,
    SpanPrediction,
    SupportPrediction,
)
from ml.verdicts import OUTCOMES, rated_verdict
from tests.support.builders import CLAIM, make_rating_item, ratings, spans
from tests.support.files import load_ratings
from tests.support.uncited import CLAIM as UNCITED
from tests.support.uncited import detect, find_evidence, make_story
from verification.models import ModelVersion, Placement, TrainingRun
from verification.pipeline.steps import run_steps
from verification.registry import serving
from verification.registry.model_files import local_folder
from verification.registry.versions import WorseModelError, activate, active_version, starter
from verification.training.running import carry_out
from verification.training.splits import split_of

# People's score of each claim: 26 are true, and 14 false.
SCORES = [5] * 26 + [1] * 14
TRUE = set(range(26))


def number_of(example):
    return int(re.search(r"\d+", example.claim)[0])


def verdict(is_passed):
    return JudgePrediction(*OUTCOMES["supported" if is_passed else "unrelated"], 0.9, 0)


def judge_passing(numbers):
    return lambda example: verdict(number_of(example) in numbers)


def verifier(score_of):
    def predict(example):
        scores = (score_of(example),) * len(example.passages)
        return SupportPrediction(scores, rated_verdict(scores), None, 0, 0.9)

    return predict


def labelling(label, *others):
    one = LabelPrediction(label, {label: 0.9} | dict.fromkeys(others, 0.1 / len(others)))
    priors = dict.fromkeys(one.chances, 1 / len(one.chances))
    return lambda example: EvidencePrediction((one,) * len(example.passages), priors)


@pytest.fixture
def script(db, monkeypatch):
    """Give a version its prediction for each example. `script.loaded` lists the loads."""
    scripts = {}

    def give(version, predict):
        scripts[local_folder(version)] = predict
        return version

    def load(task, folder, on_progress):
        give.loaded.append(task)
        return SimpleNamespace(predict=lambda examples: list(map(scripts[folder], examples)))

    give.loaded = []
    monkeypatch.setattr(serving, "load", load)
    monkeypatch.setattr(serving, "_warm", OrderedDict())
    give(starter("support"), verifier(lambda _: 3.0))
    give(starter("stance"), labelling("SUPPORTS", "REFUTES", "NOT_ENOUGH_INFO"))
    chances = {label: float(label == CAUSAL) for label in LABELS["strength"]}
    give(starter("strength"), lambda _: LabelPrediction(CAUSAL, chances))
    return give


@pytest.fixture
def finish(project, script, settings, tmp_path):
    """Carry out an automatic run that has just trained a model with these predictions."""
    settings.MEDIA_ROOT = tmp_path

    def run_with(recipe, predict, on_progress=ignore_progress, **fields):
        chosen = replace(RECIPES[recipe], learns_from_dev=False)
        card, folder = Card(chosen.task, chosen, 1, "digest"), f"{TrainingRun.objects.count()}"
        (tmp_path / folder).mkdir()
        write_card(card, tmp_path / folder)
        version = ModelVersion.objects.create(
            task=card.task, project=project, storage_folder=folder, stored_card=card.to_dict()
        )
        run = TrainingRun.objects.create(
            task=card.task,
            stored_recipe=chosen.to_dict(),
            project=project,
            version=script(version, predict),
            **{"is_automatic": True} | fields,
        )
        carry_out(run, on_progress)
        return TrainingRun.objects.get(pk=run.pk)

    return run_with


def hold_out_all():
    Placement.objects.bulk_create(
        Placement(citation=link, split="test") for link in Citation.objects.all()
    )


@pytest.fixture
def rated(project, script):
    """Forty held-out claims, and an active judge that misses half of the true ones."""
    load_ratings(project, SCORES)
    hold_out_all()
    script(starter("judge"), judge_passing(range(13)))


def is_active(run):
    return active_version(run.task, run.project) == run.version


def test_one_item_activates_nothing(project, script, finish):
    load_ratings(project, [5])
    hold_out_all()
    script(starter("judge"), judge_passing([]))
    run = finish("judge-cpu", judge_passing([0]))
    assert not is_active(run)
    assert "Not activated. Too little is held out" in run.log


def test_a_judge_is_activated_only_if_it_is_better_beyond_chance_and_as_safe(
    rated, finish, owner, client_of
):
    lucky = finish("judge-cpu", judge_passing(range(16)))
    lax = finish("judge-cpu", judge_passing(range(28)))
    manual = finish("judge-cpu", judge_passing(TRUE), is_automatic=False)
    assert not any(map(is_active, (lucky, lax, manual)))
    assert "could be chance" in lucky.outcome
    assert lax.comparison.figures["all"]["significant"]
    assert "It passes 2 of the 14 false claims, and the active model 0." in lax.outcome
    assert manual.comparison.is_better
    with pytest.raises(WorseModelError):
        activate(lax.version, lax.project, owner)

    page = client_of(owner).get(
        reverse("admin:verification_modelversion_change", args=[lax.version_id])
    )
    assert lax.comparison.reason in page.text
    assert "Herb 27 eases cramp" in page.text
    shown = client_of(owner).get(f"/api/v1/training-runs/{lax.pk}/").json()
    assert shown["outcome"] == lax.outcome
    assert shown["comparison"]["verdicts"]["false_passes"]["b"]["value"] == 2 / 14

    better = finish("judge-cpu", judge_passing(TRUE))
    assert is_active(better)
    assert better.outcome.startswith("Activated.")
    assert better.outcome in better.log
    page = client_of(owner).get(
        reverse("admin:verification_modelversion_change", args=[better.version_id])
    )
    assert f"Before: {starter('judge')}" in page.text
    assert "Where the final verdicts differ (13 of 40 items)" in page.text
    carry_out(better, ignore_progress)
    assert TrainingRun.objects.get(pk=better.pk).outcome == better.outcome


def test_a_verifier_is_judged_by_the_verdicts_of_the_judge_that_would_come_with_it(
    rated, finish, project
):
    """Its scores are nearer to people's, but the panel would pass false claims on them."""
    nearer = verifier(lambda it: 5.0 if number_of(it) < 31 else 1.0)
    run = finish("support-cpu", nearer)
    assert not is_active(run)
    assert (run.comparison.figures["all"]["better"], run.comparison.is_worse) == ("b", True)
    assert run.comparison.verdicts["judges"][1].startswith("judge-panel")
    assert "It passes 5 of the 14 false claims" in run.outcome

    activate(starter("judge"), project, None)
    assert is_active(finish("support-cpu", nearer))


def test_a_model_that_an_admin_activates_meanwhile_is_not_replaced(rated, finish, project, script):
    def choose_the_panel(progress):
        if progress.total:
            activate(starter("judge", "panel"), project, None)

    run = finish("judge-cpu", judge_passing(TRUE), choose_the_panel)
    assert (run.comparison.is_better, is_active(run)) == (True, False)
    assert "The active model changed" in run.outcome


def test_a_verdict_is_compared_as_its_flags_leave_it_and_each_model_is_loaded_once(
    project, script, finish
):
    load_ratings(project, [5, 5])
    hold_out_all()
    Paper.objects.filter(pk=Paper.objects.first().pk).update(notice="retracted")
    script(starter("judge"), judge_passing([]))
    run = finish("judge-cpu", judge_passing([0, 1]))
    assert run.comparison.verdicts["right"]["b"]["value"] == 0.5
    assert (script.loaded.count("judge"), script.loaded.count("support")) == (2, 1)
    assert not serving._warm


def test_judges_are_asked_just_what_the_check_asked_so_that_its_readings_serve_again(
    project, owner, annotator, script, finish
):
    checked, compared = [], []
    item = make_rating_item(project, annotator)
    body = WholePaper(body=(BodyPassage("Coffee lowered the risk of gout.", "Results"),))
    add_full_text(item.abstract.paper, body, project.pk)
    script(starter("selection"), labelling("YES", "NO"))
    script(starter("judge"), lambda it: checked.append(it) or verdict(it.from_body))
    list(run_steps(project, ignore_progress))
    asked = list(checked)
    item.refresh_from_db()
    review(item, owner, ratings(1, 2, 1, 5))
    hold_out_all()
    finish("judge-cpu", lambda it: compared.append(it) or verdict(it.from_body))
    assert [it.from_body for it in asked] == [0, 1]
    assert compared == asked


def test_an_extractor_that_drops_the_false_words_makes_a_false_pass(
    project, owner, annotator, script, finish
):
    review(make_rating_item(project, annotator), owner, ratings(1, "x", 1))
    hold_out_all()
    script(starter("judge"), lambda it: verdict(it.claim != CLAIM))
    script(starter("spans"), lambda _: SpanPrediction(((0, len(CLAIM)),), 1))
    run = finish("spans-cpu", lambda _: SpanPrediction(((0, len("Coffee lowers")),), 1))
    passes = run.comparison.verdicts["false_passes"]
    assert (passes["a"]["value"], passes["b"]["value"]) == (0, 1)


def test_a_selector_is_judged_on_the_passages_that_it_keeps(project, owner, script, finish):
    article = make_story(project)
    article.digest = next(str(it) for it in range(100) if split_of(str(it)) == "test")
    article.save()
    review(item := detect(article), owner, spans(item, UNCITED))
    review(find_evidence(item), owner, ratings(5, 2))
    script(starter("judge"), lambda _: verdict(True))
    script(starter("selection"), labelling("YES", "NO"))
    right = finish("selection-cpu", labelling("NO", "YES")).comparison.verdicts["right"]
    assert (right["a"]["value"], right["b"]["value"]) == (1, 0)


def test_a_dev_split_that_either_model_learnt_from_is_not_compared_on(project, public_data, finish):
    def on_public_data(**fields):
        return finish("support-cpu", verifier(lambda _: 5.0), dataset="beyond_belief", **fields)

    run = on_public_data()
    assert not run.version.comparisons.exists()
    assert "support-starter" in run.outcome
    assert "has learnt from the dev split" in run.outcome

    activate(run.version, project, None)
    assert not on_public_data(start_from=starter("support")).comparison
    fair = on_public_data()
    assert fair.comparison.data == "the dev split of Beyond Belief"
    assert "also chose the new model’s epoch" in fair.outcome
