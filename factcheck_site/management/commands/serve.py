import socket
from argparse import ArgumentParser
from typing import Any

from django.conf import settings

from factcheck_site import supervisor
from factcheck_site.first_admin import setup_path
from jobs.commands import FactcheckCommand
from jobs.models import Queue

EVERY_INTERFACE = ("0.0.0.0", "::")


class Command(FactcheckCommand):
    help = "Run the web server and the workers, until Ctrl-C."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="default: %(default)s")
        parser.add_argument("--port", type=int, default=8000, help="default: %(default)s")
        parser.add_argument(
            "--workers",
            nargs="*",
            choices=Queue.values,
            default=Queue.values,
            help="the queues to start workers for (default: all)",
        )

    def handle(self, *, host: str, port: int, workers: list[str], **_: Any) -> None:
        listener = supervisor.listen(host, port)
        name = socket.gethostname() if host in EVERY_INTERFACE else host
        name = f"[{name}]" if ":" in name else name
        address = f"http://{name}:{listener.getsockname()[1]}"

        supervisor.prepare_embedded_broker()
        self.note(f"Factcheck is at {address}/ (Ctrl-C stops it)")
        if path := setup_path():
            if settings.SECURE_SSL_REDIRECT and settings.PUBLIC_HOSTS:
                address = f"https://{settings.PUBLIC_HOSTS[0].lstrip('.')}"
            self.note(f"Create the admin with this one-time link: {address}{path}")
        supervisor.supervise(
            [
                supervisor.web_server(listener, [name]),
                *(supervisor.worker(Queue(queue)) for queue in workers),
            ]
        )
