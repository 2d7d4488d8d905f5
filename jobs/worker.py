"""A Celery worker with a heartbeat, which also recovers and schedules jobs."""

import signal
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from typing import Any

from celery import current_app
from celery.exceptions import WorkerTerminate
from celery.signals import worker_ready
from django.db.models import Q
from django.utils import timezone
from kombu.transport import sqlalchemy as embedded_broker

from jobs.control import enqueue_scheduled_jobs, recover_lost_jobs, send_again
from jobs.errors import PASSING_DATABASE_ERRORS
from jobs.models import Worker, silent_since, worker_name
from jobs.running import heartbeat, try_to

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)
# After an outage every heartbeat is old, so the living get this many beats to renew theirs.
BEATS_OF_GRACE = 3


class Upkeep:
    """What a worker does at each heartbeat, whether or not it is running a job."""

    def __init__(self, queues: Sequence[str]) -> None:
        self.name = worker_name()
        self.queues = queues
        self.beats_in_a_row = 0

    def beat(self) -> None:
        earlier, self.beats_in_a_row = self.beats_in_a_row, 0
        for queue in self.queues:
            Worker.objects.update_or_create(
                name=self.name, queue=queue, defaults={"seen_at": timezone.now()}
            )
        if not earlier:
            Worker.objects.filter(seen_at__lt=silent_since()).delete()
            send_again(Q(queue__in=self.queues))
        if earlier >= BEATS_OF_GRACE:
            recover_lost_jobs()
        # A first beat follows a crash or an outage, and scheduled jobs pick up what those dropped.
        enqueue_scheduled_jobs(even_if_early=not earlier)
        self.beats_in_a_row = earlier + 1

    def sign_off(self) -> None:
        with suppress(*PASSING_DATABASE_ERRORS):
            Worker.objects.filter(name=self.name).delete()


def run_worker(queues: Sequence[str]) -> None:
    """Serve these queues until the process is told to stop."""
    upkeep = Upkeep(queues)
    # This transport polls, by default once a second, and takes no option for it.
    embedded_broker.Transport.polling_interval = 0.15
    # Now, so that the apps' own `worker_ready` receivers run before the first heartbeat.
    current_app.loader.init_worker()

    with ExitStack() as lifetime:

        @worker_ready.connect
        def start(**_: Any) -> None:
            for number in STOP_SIGNALS:
                signal.signal(number, _stop_now)
            lifetime.callback(upkeep.sign_off)
            try_to(upkeep.beat)
            lifetime.enter_context(heartbeat(upkeep.beat))

        # The solo pool, because forked children can use neither CUDA nor data loader workers.
        options = ["--pool=solo", "--without-gossip", "--without-mingle", "--without-heartbeat"]
        current_app.worker_main(["--quiet", "worker", f"--queues={','.join(queues)}", *options])


def _stop_now(*_: object) -> None:
    """Celery would wait for the running job, which may train for hours. Jobs can resume."""
    # Not SIG_IGN: Ctrl-C sends both signals, and Python prints an error for one that is pending.
    for number in STOP_SIGNALS:
        signal.signal(number, lambda *_: None)
    raise WorkerTerminate(0)
