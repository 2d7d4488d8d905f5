"""News for the apps above. Each is sent after commit."""

from collections.abc import Iterable
from functools import partial

from django.db import transaction
from django.dispatch import Signal

# `project_id`: it has items marked `needs_suggestion`, or searches whose candidates wait.
suggestions_wanted = Signal()

# `project_id`: it has searches that are due.
evidence_wanted = Signal()

# `project_id`, `kind`: people settled an item of this kind.
item_settled = Signal()

# `project_id`: a reviewer ruled on a verdict.
verdict_ruled = Signal()


def announce(signal: Signal, project_ids: Iterable[int]) -> None:
    for project_id in set(project_ids):
        transaction.on_commit(partial(signal.send, None, project_id=project_id))
