from typing import NamedTuple

from django.db.models.functions import Lower

from annotations.models import Qualification
from annotations.queue.qualification import has_passed
from corpus.models import Project, Role


class RoundResult(NamedTuple):
    name: str
    result: Qualification | None  # None until they finish the round.
    passed: bool


def round_results(project: Project) -> list[RoundResult]:
    """How each annotator did in the qualification round. The other roles do not take it."""
    results = {result.user_id: result for result in project.qualifications.all()}
    annotators = project.memberships.filter(role=Role.ANNOTATOR).order_by(Lower("user__username"))
    return [
        RoundResult(name, result := results.get(user), bool(result and has_passed(project, result)))
        for user, name in annotators.values_list("user", "user__username")
    ]
