"""How often the model is right at each confidence, so that a project can choose its threshold."""

import json
from typing import NamedTuple

from django.db.models.functions import Coalesce

from annotations.verdicts.rules import PEOPLE
from corpus.models import Project
from ml.cards import STARTERS
from ml.evaluation.confidence import Decided, coverage

MIN_CLAIMS = 20
MAX_CLAIMS = 5000


class Curve(NamedTuple):
    title: str
    claims: int
    # `ml.evaluation.confidence.coverage`.
    points: list[dict[str, float]]


def project_curves(project: Project) -> list[Curve]:
    """Curves for claims that a model judged before people did, and so was not trained on."""
    rows = project.verdicts.filter(
        is_current=True,
        basis__in=PEOPLE,
        item__suggestion__created_at__lt=Coalesce("item__settled_at", "decided_at"),
    ).order_by("-pk")
    groups: dict[bool, list[Decided]] = {True: [], False: []}
    for label, content, confidence, is_blind, is_ruling in rows.values_list(
        "label",
        "item__suggestion__content",
        "item__suggestion__confidence",
        "item__is_blind",
        "is_ruling",
    )[:MAX_CLAIMS]:
        decided = Decided(confidence, content.get("verdict") == label)
        # A ruling is made with the model's verdict in view.
        groups[is_blind and not is_ruling].append(decided)
    titles = {True: "This project’s blind claims", False: "This project’s pre-filled claims"}
    return [
        Curve(titles[is_blind], len(decisions), coverage(decisions))
        for is_blind, decisions in groups.items()
        if len(decisions) >= MIN_CLAIMS
    ]


def starter_curves() -> list[Curve]:
    """On public test data, as `benchmarks/verdict_quality.py` measured them."""
    return [Curve(**curve) for curve in json.loads((STARTERS / "coverage.json").read_bytes())]
