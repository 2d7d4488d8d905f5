from typing import Any

from django.core.management.base import BaseCommand, CommandError

from jobs.errors import UserError
from ml.errors import ModelError


class FactcheckCommand(BaseCommand):
    """A command that ends with a plain message, and no traceback, on a fault the user can mend."""

    requires_system_checks: list[str] = []
    suppressed_base_arguments = {"--settings", "--pythonpath", "--no-color", "--force-color"}

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            return super().execute(*args, **options)
        except (UserError, ModelError) as error:
            raise CommandError(str(error)) from error

    def note(self, message: str) -> None:
        """Tell the user something on standard error, which keeps standard output for data."""
        self.stderr.write(message, style_func=str)
