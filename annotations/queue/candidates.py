"""The head of a person's queue: open items with a free slot, which they have yet to deal with."""

import random
from collections.abc import Collection
from typing import NamedTuple

from django.contrib.auth.models import User
from django.db import connection

from annotations.models import Answer, Item, Lease
from corpus.models import Project

# One for each kind of item, since each then reads the start of an index and stops. They are in SQL
# because the ORM cannot join limited queries by UNION on SQLite.
_HEAD = f"""
    SELECT * FROM (
        SELECT needs_suggestion, uncertainty, id FROM {Item._meta.db_table} item
        WHERE project_id = %s AND kind = %s AND taken < %s AND state = '{Item.State.OPEN}' {{only}}
        AND NOT EXISTS (
            SELECT 1 FROM {Answer._meta.db_table}
            WHERE item_id = item.id AND user_id = %s AND kind = '{Answer.Kind.ANNOTATION}'
        )
        AND NOT EXISTS (
            SELECT 1 FROM {Lease._meta.db_table}
            WHERE item_id = item.id AND user_id = %s AND state <> '{Lease.State.LAPSED}'
        )
        ORDER BY {{order}} LIMIT %s
    ) head
"""


class _Queue(NamedTuple):
    """Each matches an index of `Item`. Items that the model has seen come first."""

    only: str
    order: str


_OLDEST = _Queue("", "needs_suggestion, id")
_OLDEST_BLIND = _Queue("AND is_blind", "needs_suggestion, id")
_LEAST_SURE = _Queue("AND NOT is_blind", "needs_suggestion, uncertainty DESC, id")


def candidates_for(project: Project, user: User, kinds: Collection[str], count: int) -> list[int]:
    """The ids of the first `count` items, in the project's order."""

    def first(queue: _Queue) -> list[int]:
        heads = " UNION ALL ".join(_HEAD.format(**queue._asdict()) for _ in kinds)
        asked = [(project.pk, kind, project.overlap, user.pk, user.pk, count) for kind in kinds]
        with connection.cursor() as cursor:
            values = [value for head in asked for value in head]
            cursor.execute(f"{heads} ORDER BY {queue.order}", values)
            return [pk for *_, pk in cursor.fetchall()[:count]]

    if not kinds:
        return []
    if project.queue_order != Project.QueueOrder.UNCERTAINTY:
        return first(_OLDEST)
    # A blind item's place must not tell how sure the model is, so those are mixed in by age.
    if random.random() * 100 < project.blind_percent:
        return first(_OLDEST_BLIND) or first(_LEAST_SURE)
    return first(_LEAST_SURE) or first(_OLDEST_BLIND)
