"""A Celery worker with a heartbeat, which also recovers and schedules jobs."""

import os
import signal
import socket
from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any

from celery import current_app
from celery.exceptions import WorkerTerminate
from celery.signals import worker_ready
from django.db.models import Q
from django.utils import timezone
from kombu.transport import sqlalchemy as embedded_broker

from jobs.control import enqueue_scheduled_jobs, recover_lost_jobs, send_again
from jobs.models import Worker, silent_since
from jobs.running import heartbeat

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)


def run_worker(queues: Sequence[str]) -> None:
    """Serve these queues until the process is told to stop."""
    name = f"{socket.gethostname()}:{os.getpid()}"
    # This transport polls, by default once a second, and takes no option for it.
    embedded_broker.Transport.polling_interval = 0.15

    def beat() -> None:
        for queue in queues:
            Worker.objects.update_or_create(
                name=name, queue=queue, defaults={"seen_at": timezone.now()}
            )
        recover_lost_jobs()
        enqueue_scheduled_jobs()

    with ExitStack() as lifetime:

        @worker_ready.connect
        def start(**_: Any) -> None:
            for number in STOP_SIGNALS:
                signal.signal(number, _stop_now)
            Worker.objects.filter(seen_at__lt=silent_since()).delete()
            send_again(Q(queue__in=queues))
            beat()
            lifetime.callback(Worker.objects.filter(name=name).delete)
            lifetime.enter_context(heartbeat(beat))

        # The solo pool, because forked children can use neither CUDA nor data loader workers.
        options = ["--pool=solo", "--without-gossip", "--without-mingle", "--without-heartbeat"]
        current_app.worker_main(["--quiet", "worker", f"--queues={','.join(queues)}", *options])


def _stop_now(*_: object) -> None:
    """Celery would wait for the running job, which may train for hours. Jobs can resume."""
    # Not SIG_IGN: Ctrl-C sends both signals, and Python prints an error for one that is pending.
    for number in STOP_SIGNALS:
        signal.signal(number, lambda *_: None)
    raise WorkerTerminate(0)
