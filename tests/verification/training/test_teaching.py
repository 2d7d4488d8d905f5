"""Ratings and rulings teach the judge, and admins see what they are worth."""

import shutil
from dataclasses import replace

import pytest
from django.core.management import call_command
from django.urls import reverse

from annotations.models import Item
from annotations.review.items import review
from annotations.review.verdicts import rule
from corpus.projects import create_project
from jobs.models import Job, Queue
from ml.cards import read_card
from ml.judging import reader
from ml.judging.encoding import Encoders
from ml.loading import load_model
from ml.progress import ignore_progress
from ml.recipes import RECIPES
from ml.records import JudgeExample, SpanExample, SupportExample
from ml.tiny_encoders import write_tiny_encoder
from ml.training import train
from tests.support.builders import make_span_item, rating_item, ratings, spans
from verification.models import ModelVersion, TrainingRun
from verification.pipeline.steps import run_steps
from verification.registry import serving
from verification.registry.model_files import store_folder
from verification.registry.versions import activate, active_version
from verification.training.data import project_data
from verification.training.examples import example_of

CURVES = reverse("admin:verification_trainingrun_curves")
LAUNCH = reverse("admin:verification_trainingrun_add")
SAID = {"supported": "sweet", "contradicted": "sour", "uncertain": "ripe", "unrelated": "tall"}
WORDS = ["A study found that berry is. We grew it", *SAID.values()]


def abstract(number):
    return (f"Berry {number} is sweet.", "We grew it.")


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    """By task, the folder of a model on tiny encoders."""
    work = tmp_path_factory.mktemp("models")
    entailing, ranking = str(work / "entailing"), str(work / "ranking")
    write_tiny_encoder(entailing, "bert", WORDS, ("entailment", "neutral", "contradiction"))
    write_tiny_encoder(ranking, "bert", WORDS)
    judged = [
        JudgeExample(f"berry {n} is {word}", abstract(n), outcome=outcome, wrong_words=wrong)
        for n in range(8)
        for outcome, word in SAID.items()
        for wrong in [word * (outcome != "supported")]
    ]
    scored = [SupportExample(it.claim, it.passages, (5.0, 1.0)) for it in judged[::4]]
    marked = [SpanExample(f"A study found that {it.claim}.", (2, 7)) for it in judged[::4]]
    tiny = {"encoder": ranking, "adapter_rank": 0, "epochs": 1}
    for recipe, examples in (
        (replace(RECIPES["judge-cpu"], encoder=entailing, extra_encoders=(ranking,)), judged),
        (replace(RECIPES["support-cpu"], **tiny), scored),
        (replace(RECIPES["spans-cpu-baseline"], **tiny), marked),
    ):
        folder = work / recipe.task
        train(recipe, examples[4:], examples[:4], folder, data_dir=work, checkpoints=work)
    return {task: work / task for task in ("judge", "support", "spans")}


@pytest.fixture
def tiny_site(models, settings, tmp_path, db):
    settings.INT8, settings.PREDICTION_CACHE = False, tmp_path / "predictions.sqlite3"
    for task, folder in models.items():
        card = read_card(folder).to_dict()
        stored = {"storage_folder": store_folder(folder), "stored_card": card}
        activate(ModelVersion.objects.create(task=task, **stored), None, None)
    with serving.borrowing():
        yield


@pytest.fixture
def read(monkeypatch):
    """The claims that encoders read from now on."""
    claims, real = [], Encoders.read

    def noting(self, questions):
        claims.extend(it.cited.claim for it in questions)
        return real(self, questions)

    monkeypatch.setattr(Encoders, "read", noting)
    return claims


def claim_items(project, owner, numbers):
    """Each with what people would say of it."""
    items = {}
    for number in numbers:
        outcome = list(SAID)[number % len(SAID)]
        claim = f"berry {number} is {SAID[outcome]}"
        link = make_span_item(
            project, [f"[A study] found that {claim}."], passages=abstract(number)
        )
        link.citation.url = f"https://journal.example/fruit-{number}"
        link.citation.save()
        review(link, owner, spans(link, claim))
        items[rating_item(link)] = outcome
    return items


def ruled(item, user, outcome):
    return rule(Item.objects.get(pk=item.pk).claim.verdict, user, outcome=outcome)


def outcomes(project):
    data = project_data("judge", project)
    return [row.example.outcome for row in (*data.train, *data.dev, *data.test)]


def test_a_ruling_teaches_the_judge_alone_and_prevails_over_ratings(project, owner):
    [item] = claim_items(project, owner, [0])
    assert outcomes(project) == []
    ruled(item, owner, "disputed")
    assert outcomes(project) == ["uncertain"]
    assert example_of("support", Item.objects.get(pk=item.pk)) is None
    review(item, owner, ratings(5, 1))
    assert outcomes(project) == ["supported"]
    ruled(item, owner, "contradicted")
    assert outcomes(project) == ["contradicted"]


def test_the_launch_page_counts_rulings(project, owner, client_of):
    item, _ = claim_items(project, owner, [0, 1])
    ruled(item, owner, "contradicted")
    page = client_of(owner).get(reverse("admin:verification_trainingrun_add"))
    listed = page.context["projects"].get(pk=project.pk)
    assert (listed.spans, listed.rating, listed.rulings) == (2, 0, 1)


def test_a_ruling_is_compared_among_the_prefilled_answers(project, owner):
    [item] = claim_items(project, owner, [0])
    project.items.update(is_blind=True)
    ruled(item, owner, "contradicted")
    data = project_data("judge", project)
    [row] = (*data.train, *data.dev, *data.test)
    assert (row.is_blind, row.is_prefilled) == (False, True)


@pytest.mark.parametrize(
    "change", [{"is_sent_back": True}, {"rested_on": "earlier"}, {"flag_kinds": "retracted"}]
)
def test_a_ruling_that_may_not_be_about_this_evidence_teaches_nothing(project, owner, change):
    [item] = claim_items(project, owner, [0])
    ruled(item, owner, "contradicted")
    project.verdicts.update(**change)
    assert outcomes(project) == []
    assert example_of("judge", Item.objects.get(pk=item.pk)) is None


def test_readings_serve_only_the_same_text_encoders_and_probes(models, tmp_path, read):
    asked = JudgeExample("berry 9 is sweet", abstract(9))

    def reads(folder, example=asked):
        read.clear()
        load_model(folder, cache=tmp_path / "cache").model.readings([example])
        return bool(read)

    assert [reads(models["judge"]) for _ in range(2)] == [True, False]
    assert reads(models["judge"], replace(asked, passages=abstract(10)))
    other = shutil.copytree(models["judge"], tmp_path / "other")
    judge = load_model(other).model
    judge.weights["words"] += 1
    judge.save(other)
    assert reads(other)
    (models["judge"].parent / "entailing" / "model.safetensors").touch()
    assert reads(models["judge"])
    assert b"berry" not in (tmp_path / "cache").read_bytes().lower()


def test_a_refit_follows_rulings_and_reads_nothing_again(
    run_jobs, tiny_site, project, owner, client_of, read, monkeypatch
):
    items = claim_items(project, owner, range(30))
    list(run_steps(project, ignore_progress))
    assert len(read) == 30
    *answered, (last, _), (left_open, _) = items.items()
    for item, outcome in answered:
        ruled(item, owner, outcome)
    with monkeypatch.context() as patch:
        patch.setattr(serving, "_warm", type(serving._warm)())
        patch.setattr(reader, "_loaded", {})
        patch.setattr(reader, "Encoders", None)  # They are not even loaded.
        fields = {"recipe": "judge-refit", "project": project.pk, "retrain_every": 1}
        switches = dict.fromkeys(("use_answers", "from_active", "launch"), "on")
        client_of(owner).post(LAUNCH, fields | switches)
        run_jobs(Queue.TRAINING)
        run = TrainingRun.objects.get()
        assert run.comparison, run.job.error or run.log
        activate(run.version, project, owner, confirmed=True)
        list(run_steps(project, ignore_progress))
        left_open.refresh_from_db()
        assert left_open.suggestion.model_version.startswith(f"judge-refit#{run.version_id}")

        ruled(last, owner, "supported")
        run_jobs(Queue.TRAINING)
    again = TrainingRun.objects.first()
    assert (again.is_automatic, again.start_from) == (True, run.version)
    assert again.outcome.startswith("Not activated")


def test_the_command_says_that_it_has_activated_a_refit(tiny_site, project, owner, capsys):
    for item, outcome in claim_items(project, owner, range(30)).items():
        ruled(item, owner, outcome)
    call_command("train", "judge", "--project", project.name, "--from-active", "--activate")
    version = TrainingRun.objects.get().version
    assert active_version("judge", project) == version
    assert capsys.readouterr().err.endswith(f"{version} is active in {project}.\n")


def test_admins_measure_their_projects_curves(run_jobs, tiny_site, project, owner, client_of):
    client = client_of(owner)
    client.post(CURVES, {"judge": ""})
    run_jobs(Queue.TRAINING)
    assert "Annotate more items" in client.get(CURVES).text

    for item, outcome in claim_items(project, owner, range(56)).items():
        ruled(item, owner, outcome)
    for task in ("judge", "spans"):
        client.post(CURVES, {task: ""})
    run_jobs(Queue.TRAINING)
    page = client.get(CURVES)
    for section in page.context["sections"]:
        assert section.job.state == Job.State.SUCCEEDED, section.job.error
        data = project_data(section.task, project)
        sizes = [int(label) for label, _ in section.chart.rows]
        assert sizes == sorted(set(sizes))
        assert (sizes[0], sizes[-1]) == (0, len(data.train) + len(data.dev))
        assert f"On {len(data.test)} held-out items" in page.text
    assert "Other claims supported" in page.text
    assert ModelVersion.objects.filter(is_starter=False).count() == 3
    assert client.get(CURVES, {"project": create_project("Other desk").pk}).status_code == 404
