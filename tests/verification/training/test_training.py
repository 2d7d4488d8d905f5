import pytest
from django.urls import reverse

from annotations.models import Item
from annotations.review.items import review
from corpus.projects import create_project
from jobs.models import Job, Queue
from tests.support.builders import (
    answer,
    configure,
    make_rating_item,
    make_span_item,
    ratings,
    spans,
)
from tests.support.files import load_ratings
from tests.support.public_data import SMALL_ENCODER
from verification.models import TrainingRun
from verification.pipeline.checks import check_claim
from verification.registry.model_files import local_folder
from verification.registry.versions import activate
from verification.training import running
from verification.training.checkpoints import work_folder
from verification.training.launching import retrain_if_due
from verification.training.recorder import Recorder

LAUNCH = reverse("admin:verification_trainingrun_add")


@pytest.fixture
def local_encoder(tmp_path):
    """Enough of a folder to pass the launch checks without asking the hub."""
    (tmp_path / "config.json").write_text("{}")
    return tmp_path


@pytest.fixture
def launch(admin_client, project):
    def post(button="launch", **fields):
        defaults = {"recipe": "spans-cpu-baseline", "project": project.pk, "use_answers": "on"}
        return admin_client.post(LAUNCH, {**defaults, button: "", **fields}, follow=True)

    return post


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({}, "Too few settled answers: 0 to train on"),
        ({"use_answers": ""}, "a public data set, or both"),
        ({"dataset": "beyond_belief"}, "fetch_dataset"),
        ({"encoder": "/no/such/folder"}, "There is no model in the folder"),
        ({"settings": "batch_size=many"}, "batch_size must be a whole number"),
        ({"settings": "colour=red"}, "is not NAME=VALUE"),
        ({"recipe": "stance-tiny-uda8"}, "UDA needs a project’s unlabelled set"),
        ({"recipe": "stance-tiny"}, "fetch_dataset fever"),
        ({"recipe": "judge-cpu"}, "A new judge needs near misses"),
        ({"recipe": "judge-refit", "epochs": 5}, "Changes to the recipe are not used"),
        ({"recipe": "strength-cpu"}, "Answers do not teach this model"),
        (
            {"recipe": "strength-cpu", "dataset": "causal_strength", "retrain_every": 5},
            "nothing to retrain it for",
        ),
    ],
)
def test_the_form_names_what_would_stop_a_run(launch, local_encoder, fields, message):
    assert message in launch(**{"encoder": local_encoder, **fields}).text
    assert not TrainingRun.objects.exists()


def test_the_form_shows_how_much_data_there_is(launch, local_encoder, public_data):
    page = launch("check", dataset="beyond_belief", encoder=local_encoder)
    assert "18 examples to train on, 3 for choosing and measuring" in page.text
    assert not TrainingRun.objects.exists()


def test_the_form_is_for_the_project_that_one_came_from(admin_client, project, owner):
    last = create_project("Zoology desk", owner)
    models = f"{reverse('admin:verification_modelversion_changelist')}?from={last.pk}"
    assert models in admin_client.get(reverse("quality:items", args=[last.slug])).text
    assert f'href="{LAUNCH}?project={last.pk}"' in admin_client.get(models).text
    assert (
        f'<option value="{last.pk}" selected>'
        in admin_client.get(f"{LAUNCH}?project={last.pk}").text
    )


def test_data_on_hand_counts_raters_who_agree_on_an_uncertain_verdict(admin_client, project):
    load_ratings(project, [5, 3])
    assert project.items.filter(state=Item.State.REVIEW).count() == 1
    assert [it.rating for it in admin_client.get(LAUNCH).context["projects"]] == [2]


def test_only_the_sites_admin_names_files_on_the_server(project, owner, client_of, local_encoder):
    fields = {"recipe": "spans-cpu", "project": project.pk, "encoder": local_encoder}
    assert "may name files on the server" in client_of(owner).post(LAUNCH, fields).text


@pytest.mark.models
def test_a_run_can_be_cancelled_and_resumed_and_is_compared_on_held_out_items(
    run_jobs, launch, project, settle_spans, monkeypatch
):
    items = settle_spans(range(30))
    Item.objects.filter(pk__in=[item.pk for item in items[::2]]).update(is_blind=True)
    activate_small = launch(encoder=SMALL_ENCODER, epochs=1)
    run_jobs(Queue.TRAINING)
    activate(TrainingRun.objects.get().version, project, None, confirmed=True)

    page = launch(from_active="on", epochs=3)
    url = page.request["PATH_INFO"]
    assert url != activate_small.request["PATH_INFO"]

    class CancelsAfterAnEpoch(Recorder):
        def __call__(self, progress):
            super().__call__(progress)
            if progress.dev:
                page.client.post(url, {"cancel": ""})

    with monkeypatch.context() as patch:
        patch.setattr(running, "Recorder", CancelsAfterAnEpoch)
        run_jobs(Queue.TRAINING)
    run = TrainingRun.objects.first()
    assert (run.job.state, run.version) == (Job.State.CANCELLED, None)

    settle_spans(range(30, 35))
    page.client.post(url, {"resume": ""})
    run_jobs(Queue.TRAINING)
    run.refresh_from_db()
    assert [point["epoch"] for point in run.curve] == [1, 2, 3]
    assert run.log.count("epoch 1:") == 1
    assert run.version.card["train_size"] == run.start_from.card["train_size"]
    assert (local_folder(run.version) / "card.json").exists()
    assert not work_folder(run).exists()
    assert run.answers == run.version.card["train_size"] + run.version.card["dev_size"]

    figures = run.version.comparisons.get().figures
    assert figures["all"]["examples"] == sum(figures[g]["examples"] for g in ("blind", "unaided"))
    assert "Learning curve" in page.client.get(url).text
    version_page = reverse("admin:verification_modelversion_change", args=[run.version_id])
    assert "the held-out items of Health desk" in page.client.get(version_page).text


def test_retraining_starts_after_enough_items_have_settled(
    run_jobs, launch, local_encoder, public_data, settle_spans
):
    launch(dataset="beyond_belief", encoder=local_encoder, retrain_every=3)
    Job.objects.update(state=Job.State.SUCCEEDED)
    settle_spans(range(2))
    assert TrainingRun.objects.count() == 1
    settle_spans(range(2, 8))
    assert [(run.is_automatic, run.retrain_every) for run in TrainingRun.objects.all()] == [
        (True, 3),
        (False, None),
    ]


def test_retraining_counts_only_the_items_that_teach_its_task(project, owner, settle_spans):
    for task in ("spans", "checkworthy"):
        TrainingRun.objects.create(task=task, stored_recipe={}, project=project, retrain_every=1)

    def repeated():
        retrain_if_due(project.pk)
        return {run.task for run in TrainingRun.objects.filter(is_automatic=True)}

    load_ratings(project, [5])
    link = make_span_item(project)
    review(link, owner, spans(link, no_paper=True))
    assert repeated() == set()
    settle_spans([1])
    assert repeated() == {"spans"}
    check_claim(project, owner, "Sea level has risen since 1990.")
    assert repeated() == {"spans", "checkworthy"}


def test_retraining_counts_agreed_ratings_that_wait_in_review(project):
    load_ratings(project, [4])
    TrainingRun.objects.create(task="support", stored_recipe={}, project=project, retrain_every=1)
    retrain_if_due(project.pk)
    assert TrainingRun.objects.count() == 1
    load_ratings(project, [4, 3])
    retrain_if_due(project.pk)
    assert TrainingRun.objects.count() == 2


def test_the_form_says_what_is_left_out_and_what_activation_will_need(
    launch, local_encoder, project, annotator, teammate
):
    configure(project, overlap=2)
    item = make_rating_item(project, [annotator, teammate])
    answer(item, annotator, ratings(1, 5, 1))
    answer(item, teammate, ratings(1, 1, 1))
    page = launch("check", recipe="support-cpu", encoder=local_encoder, retrain_every=5).text
    assert "Items left out until a reviewer settles their annotators’ disagreement: 1." in page
    assert "until 30 items are held out. There are 0" in page


def test_the_launch_page_counts_uncited_sentences_apart_from_spans(project, owner, client_of):
    check_claim(project, owner, "Sea level has risen since 1990.")
    listed = client_of(owner).get(LAUNCH).context["projects"].get(pk=project.pk)
    assert (listed.spans, listed.detections, listed.rating) == (0, 1, 0)
