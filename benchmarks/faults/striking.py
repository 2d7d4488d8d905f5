"""Choosing faults, and landing each while work is really under way."""

import random
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import cycle, islice
from threading import Event

import psycopg

from benchmarks.faults.ledger import Activity, Ledger
from benchmarks.faults.site import JOB_LOST_AFTER_SECONDS, Site, Target, ViolationError, wait_for

# Each target once, then more of those that come back without importing torch.
MIX = [
    *Target,
    *(Target.WEB, Target.DATABASE, Target.INTAKE, Target.BROKER) * 2,
    *(Target.WEB, Target.DATABASE, Target.INTAKE, Target.WEB, Target.CHECKS, Target.TRAINING),
]
WORK_OF = {
    Target.INTAKE: Activity.IMPORTING,
    Target.CHECKS: Activity.CHECKING,
    Target.TRAINING: Activity.TRAINING,
}
# Most are brief. The last is long enough for every worker and job to look dead.
OUTAGE_SECONDS = (0, 0, 1, 2, JOB_LOST_AFTER_SECONDS + 2)

# Past reading its file or loading its model: an import is storing, and a model has done a batch.
JOBS_UNDER_WAY = """
    SELECT queue, started_at FROM jobs_job WHERE state = 'running' AND (
        kind LIKE '%.import_upload' AND total > 0
        OR kind LIKE '%.prefill_project' AND done > 0
        OR kind LIKE '%.train' AND done > 0
    )
"""


@dataclass(frozen=True)
class Fault:
    target: Target
    # As seen just before it struck.
    under_way: frozenset[Activity]


def plan(faults: int, draw: random.Random) -> list[tuple[Target, Activity]]:
    """Each fault, with the activity that it waits for. A worker is killed during its own."""
    turns = {target: cycle(Activity) for target in Target}
    aimed = [
        (target, WORK_OF.get(target) or next(turns[target]))
        for target in islice(cycle(MIX), faults)
    ]
    return draw.sample(aimed, len(aimed))


class Striker:
    def __init__(
        self, site: Site, ledger: Ledger, wanted: Mapping[Activity, Event], draw: random.Random
    ) -> None:
        self.site, self.ledger, self.wanted, self.random = site, ledger, wanted, draw
        self.struck_at = dict.fromkeys(Target, datetime.now(UTC))

    def strike(self, target: Target, aim: Activity) -> Fault:
        outage_seconds = self.random.choice(OUTAGE_SECONDS)
        in_request = self._falls_in_request(target, aim)

        def seen_at_work() -> frozenset[Activity] | None:
            jobs, requests = self._jobs(connection), set(self.ledger.under_way)
            # Not always at first sight, so that faults fall at every stage of the work.
            seen, chance = (requests, 0.4) if in_request else (jobs, 0.1)
            if self.ledger.violations:
                raise ViolationError("The faults ended early, because a client had to stop.")
            return frozenset(jobs | requests) if aim in seen and random.random() < chance else None

        self.wanted[aim].set()
        with psycopg.connect(self.site.database.url, autocommit=True) as connection:
            under_way = wait_for(seen_at_work, f"{aim}, to crash {target}", every=0.03)
            self.wanted[aim].clear()
            self.struck_at[target] = datetime.now(UTC)
            self.site.crash(target, outage_seconds)
        return Fault(target, under_way)

    def _falls_in_request(self, target: Target, aim: Activity) -> bool:
        """Work begins with a request, and all but annotating goes on in a job."""
        if target == Target.WEB or aim == Activity.ANNOTATING:
            return True
        return target not in WORK_OF and self.random.random() < 0.3

    def _jobs(self, connection: psycopg.Connection) -> set[Activity]:
        """An attempt from before an earlier fault may be dead and still be marked as running."""
        return {
            WORK_OF[queue]
            for queue, started_at in connection.execute(JOBS_UNDER_WAY)
            if started_at > max(self.struck_at[queue], self.struck_at[Target.DATABASE])
        }
