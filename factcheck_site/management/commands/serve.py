import socket
from argparse import ArgumentParser
from typing import Any

from django.conf import settings

from factcheck_site import machines, supervisor
from factcheck_site.first_admin import setup_path
from factcheck_site.serving import serving
from jobs.commands import FactcheckCommand
from jobs.models import Queue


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
            help="the queues to start workers for (default: all); name none for a web server alone",
        )

    def handle(self, *, host: str, port: int, workers: list[str], **_: Any) -> None:
        listener = supervisor.listen(host, port)
        name = host
        if host in supervisor.LOOPBACK_FOR:  # It listens on every interface.
            name = _public_host() or socket.gethostname()
        name = f"[{name}]" if ":" in name else name
        address = f"http://{name}:{listener.getsockname()[1]}"

        machines.agree_on_secret_key()
        machines.warn_of_disagreements()
        supervisor.prepare_embedded_broker()
        welcome = f"Factcheck is at {address}/ (Ctrl-C stops it)"
        if not workers:
            welcome += "\nNo worker runs here. Start them elsewhere with `factcheck worker QUEUE`."
        if path := setup_path():
            if settings.SECURE_SSL_REDIRECT and _public_host():
                address = f"https://{_public_host()}"
            welcome += f"\nCreate the admin with this one-time link: {address}{path}"
        children = [
            supervisor.web_server(listener, [name]),
            *(supervisor.worker(Queue(queue)) for queue in workers),
        ]
        with serving():
            supervisor.supervise(children, listener, on_ready=lambda: self.note(welcome))


def _public_host() -> str:
    return next((name.lstrip(".") for name in settings.PUBLIC_HOSTS if name != "*"), "")
