"""A loopback SMTP server. Import the `smtp` fixture, which makes it the site's."""

import socket
from email import message_from_bytes, policy

import pytest
from aiosmtpd.controller import Controller

SITE = "https://factcheck.example"


class MailServer:
    def __init__(self):
        # Each has `recipients`, from its envelope.
        self.messages = []
        self.refused_addresses = set()
        self.is_full = False
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        self.controller = Controller(self, "127.0.0.1", self.port, server_hostname="localhost")
        self.controller.start()

    async def handle_RCPT(self, server, session, envelope, address, options):  # noqa: N802
        if address in self.refused_addresses:
            return "550 No such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):  # noqa: N802
        if self.is_full:
            return "452 Try later"
        message = message_from_bytes(envelope.content, policy=policy.default)
        message.recipients = envelope.rcpt_tos
        self.messages.append(message)
        return "250 OK"


@pytest.fixture
def smtp(settings, monkeypatch):
    # Django would ask DNS for this machine's name.
    monkeypatch.setattr(socket, "getfqdn", lambda *_: "localhost")
    server = MailServer()
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", server.port
    settings.SITE_URL, settings.DEFAULT_FROM_EMAIL = SITE, "Factcheck <desk@factcheck.example>"
    yield server
    server.controller.stop()
