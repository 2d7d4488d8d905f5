"""Run inside `factcheck shell`, on a database of the benchmark."""

import json

from django.contrib.auth.models import User
from django.db.models import Case, CharField, DateField, F, Value, When
from django.db.models.functions import Cast, Concat, Mod
from django.test import Client

from annotations.models import Answer, Basis, Verdict
from annotations.quality.tasks import count_figures
from annotations.verdicts.rules import VerdictState
from benchmarks.scale.factcheck import PROJECT
from benchmarks.scale.tasks import OVERLAP
from benchmarks.scale.tools import ANNOTATORS
from corpus.models import Project, Role
from jobs.database import prepare_database
from jobs.running import execute
from verification.reports.overview import count_report

Label, Reason = Verdict.Label, Verdict.Reason
OUTCOMES = [(Label.SUPPORTED, ""), (Label.UNCERTAIN, ""), (Label.UNSUPPORTED, Reason.UNRELATED)]


def show(result: object) -> None:
    print(json.dumps(result))


def create_team() -> list[str]:
    """Each member's session key, the admin's first."""
    prepare_database()
    project = Project.objects.create(name=PROJECT, slug=PROJECT, overlap=OVERLAP)
    keys = []
    for number in range(ANNOTATORS + 1):
        user, client = User.objects.create_user(f"member{number}"), Client()
        project.memberships.create(user=user, role=Role.ANNOTATOR if number else Role.ADMIN)
        client.force_login(user, "django.contrib.auth.backends.ModelBackend")
        keys.append(client.cookies["sessionid"].value)
    return keys


def count_answers() -> int:
    return Answer.objects.count()


def fill_report() -> None:
    """No model runs here, so verdicts, publishers and dates are written straight to the rows."""
    prepare_database()  # It may have been loaded by an earlier commit.
    project = Project.objects.get(slug=PROJECT)
    claims = project.verdicts.exclude(claim=None).alias(turn=Mod("pk", len(OUTCOMES)))
    for turn, (label, reason) in enumerate(OUTCOMES):
        rank = VerdictState(label, reason).rank
        claims.filter(turn=turn).update(
            label=label, reason=reason, rank=rank, basis=Basis.MODEL, confidence=0.9
        )
    days = [When(turn=n, then=Value(f"2030-{n + 1:02}-01")) for n in range(12)]
    project.articles.alias(turn=Mod("pk", len(days))).update(
        publisher=Concat(Value("Publisher "), Cast(F("pk") % 20, CharField())),
        published_on=Cast(Case(*days), DateField()),
    )


def take_snapshots() -> None:
    """Do a worker's part, which the dashboard and the report of a large project wait for."""
    for kind in (count_figures, count_report):
        execute(kind.enqueue(project_id=Project.objects.get(slug=PROJECT).pk).pk, kind.function)
