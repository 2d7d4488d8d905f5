"""Where users name an encoding: a field for forms, and a flag for commands."""

from typing import Any

from django import forms
from django.core.management.base import CommandParser

from corpus.files.notes import ENCODING_HELP, checked_encoding, reading_files
from jobs.commands import FactcheckCommand
from jobs.errors import UserError


class EncodingField(forms.CharField):
    def __init__(self) -> None:
        super().__init__(required=False, max_length=40, help_text=ENCODING_HELP)

    def validate(self, value: str) -> None:
        try:
            checked_encoding(value)
        except UserError as error:
            raise forms.ValidationError(str(error)) from error


class ReadingCommand(FactcheckCommand):
    """Takes `--encoding`, and says what was assumed in reading its files."""

    def create_parser(self, prog_name: str, subcommand: str, **options: Any) -> CommandParser:
        parser = super().create_parser(prog_name, subcommand, **options)
        parser.add_argument(
            "--encoding", default="", help="of files that are not Unicode; default: detected"
        )
        return parser

    def run(self, *args: Any, **options: Any) -> Any:
        with reading_files(options.get("encoding", "")) as notes:
            output = super().run(*args, **options)
        for line in notes.lines:
            self.note(line)
        return output
