"""Gives every Celery worker a heartbeat, which also recovers and schedules jobs."""

import os
import socket
from contextlib import ExitStack
from typing import Any

from celery import current_app
from celery.signals import worker_ready, worker_shutdown
from django.db.models import Q
from django.utils import timezone

from jobs.control import enqueue_scheduled_jobs, recover_lost_jobs, send_again
from jobs.models import Worker, silent_since
from jobs.running import heartbeat

_lifetime = ExitStack()


def worker_name(pid: int) -> str:
    return f"{socket.gethostname()}:{pid}"


@worker_ready.connect
def start_heartbeat(**_: Any) -> None:
    name = worker_name(os.getpid())
    queues = list(current_app.amqp.queues.consume_from)

    def beat() -> None:
        for queue in queues:
            Worker.objects.update_or_create(
                name=name, queue=queue, defaults={"seen_at": timezone.now()}
            )
        recover_lost_jobs()
        enqueue_scheduled_jobs()

    Worker.objects.filter(seen_at__lt=silent_since()).delete()
    send_again(Q(queue__in=queues))
    beat()
    _lifetime.callback(Worker.objects.filter(name=name).delete)
    _lifetime.enter_context(heartbeat(beat))


@worker_shutdown.connect
def stop_heartbeat(**_: Any) -> None:
    _lifetime.close()
