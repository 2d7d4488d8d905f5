from argparse import ArgumentParser
from typing import Any

from jobs.commands import FactcheckCommand
from jobs.models import Queue
from jobs.worker import run_worker


class Command(FactcheckCommand):
    help = "Run one Celery worker. `serve` starts its own; use this on a further machine."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("queues", nargs="+", choices=Queue.values, help="the queues to serve")

    def handle(self, *, queues: list[str], **_: Any) -> None:
        run_worker(queues)
