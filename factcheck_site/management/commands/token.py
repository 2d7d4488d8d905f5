from argparse import ArgumentParser
from typing import Any

from django.contrib.auth.models import User
from django.utils import timezone

from corpus.text import one_line
from factcheck_site.tokens import issue_token, revoke_token
from jobs.commands import FactcheckCommand
from jobs.errors import UserError


class Command(FactcheckCommand):
    help = "Print a new API token for a user, or revoke one."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("user", metavar="USER", help="a username")
        choice = parser.add_mutually_exclusive_group()
        choice.add_argument("--name", help="what the token is for (default: the date and time)")
        choice.add_argument("--revoke", metavar="NAME", help="revoke the token with this name")

    def handle(self, *, user: str, name: str | None, revoke: str | None, **_: Any) -> None:
        owner = User.objects.filter(username=one_line(user)).first()
        if owner is None or (revoke is None and not owner.is_active):
            raise UserError(
                f"No active account is named “{user}”. Check the spelling, or make the first "
                "account through the link that `factcheck serve` prints."
            )
        if revoke is not None:
            revoke_token(owner, revoke)
            self.note(f"“{revoke}” no longer works.")
            return
        name = name or f"Command line, {timezone.localtime():%Y-%m-%d %H:%M:%S}"
        self.stdout.write(issue_token(owner, name))
        self.note(f"This is “{name}”. Keep it now: it cannot be shown again.")
