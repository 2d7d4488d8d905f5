"""One project for each queue order. Its database holds all that is done, so a replay can resume."""

import random
import sys
import time
from collections.abc import Sequence
from pathlib import Path

from django.contrib.auth.models import User
from django.db import transaction

from annotations.answers.annotating import submit
from annotations.interchange.storing import store_documents
from annotations.models import Answer
from annotations.queue.ordering import next_leases
from benchmarks.loop.points import Points
from benchmarks.loop.replays import Replay
from corpus.bulk import batches
from corpus.models import Project
from corpus.projects import create_project
from jobs.kinds import jobs_suppressed
from ml.cards import read_card
from ml.evaluation import compare
from ml.progress import ignore_progress
from verification.models import ModelVersion, TrainingRun
from verification.registry import serving
from verification.registry.model_files import local_folder, store_folder
from verification.registry.versions import activate, starter
from verification.training.curves import TEACHING_RECIPES
from verification.training.running import carry_out


@jobs_suppressed()
def run_replay(
    name: str, replay: Replay, sizes: Sequence[int], points: Points, start: Path | None
) -> None:
    origin = _stored(start) if start else starter(replay.task)
    user = User.objects.get_or_create(username="replay")[0]
    points.begin(name, replay.task, str(origin))
    for order in Project.QueueOrder:
        wanted = [size for size in sizes if not points.has(name, order, size)]
        if not wanted:
            continue
        project = _project(f"{name}: {origin}, by {order}", replay, order, origin, user)
        untaught, figures = replay.measure(project, local_folder(origin))
        points.add(name, order, 0, figures)
        for size in wanted:
            print(f"{project}: {size} answers", file=sys.stderr)
            with serving.borrowing():
                _answer_up_to(size, replay, project, user)
            began = time.process_time()
            run = _train(replay, project, origin)
            seconds = time.process_time() - began
            assert run.version
            with serving.borrowing():
                found, figures = replay.measure(project, local_folder(run.version))
            figures |= {
                "p_value": compare(replay.task, replay.held_out, untaught, found).p_value,
                "passes_gate": bool(run.comparison and run.comparison.is_better),
                "seconds": round(seconds),
            }
            # Whatever the gate says, so that the queue follows the newest model.
            activate(run.version, project, user, confirmed=True)
            points.add(name, order, size, figures)


def _stored(folder: Path) -> ModelVersion:
    card = read_card(folder)
    known = ModelVersion.objects.filter(project=None, stored_card=card.to_dict()).first()
    return known or ModelVersion.objects.create(
        task=card.task, storage_folder=store_folder(folder), stored_card=card.to_dict()
    )


@transaction.atomic
def _project(name: str, replay: Replay, order: str, origin: ModelVersion, user: User) -> Project:
    if project := Project.objects.filter(name=name).first():
        return project
    project = create_project(name, user, queue_order=order)
    activate(origin, project, user)
    for documents in batches(replay.documents()):
        store_documents(project, documents, user)
    return project


def _answer_up_to(size: int, replay: Replay, project: Project, user: User) -> None:
    if project.queue_order == Project.QueueOrder.UNCERTAINTY:  # The other asks no model.
        replay.suggest(project)
    for number in range(Answer.objects.filter(item__project=project, user=user).count(), size):
        random.seed(number)  # The queue mixes in blind items by chance.
        leases = next_leases(project, user, [replay.kind], 1)
        if not leases:
            sys.exit(f"The pool holds only {number} items. Give smaller --sizes.")
        submit(leases[0].item, user, replay.answer(leases[0].item))


def _train(replay: Replay, project: Project, origin: ModelVersion) -> TrainingRun:
    """From the origin each time, since a run learns from all the answers so far."""
    last = Answer.objects.filter(item__project=project).latest("updated_at")
    run = project.training_runs.filter(created_at__gt=last.updated_at).first()
    run = run or project.training_runs.create(
        task=replay.task, stored_recipe=TEACHING_RECIPES[replay.task].to_dict(), start_from=origin
    )
    carry_out(run, ignore_progress)
    return run
