"""How much a file may hold. docs/formats.md lists these."""

from corpus.limits import MAX_ZIP_UNPACKED_BYTES, MEGABYTE
from jobs.errors import UserError

MAX_FILE_BYTES = 250 * MEGABYTE
MAX_UNPACKED_BYTES = MAX_ZIP_UNPACKED_BYTES
MAX_MEMBERS = 250_000
MAX_ROWS = 1_000_000
MAX_COLUMNS = 1_000
MAX_NESTING = 64
MAX_TEXT_LENGTH = 1_000_000
MAX_SENTENCE_LENGTH = 10_000


def check_size(size: int, name: str) -> None:
    if size > MAX_FILE_BYTES:
        raise UserError(
            f"“{name}” is larger than the limit of {MAX_FILE_BYTES // MEGABYTE} MB. "
            "Split it into smaller files."
        )


def check_rows(count: int, name: str) -> None:
    if count > MAX_ROWS:
        raise UserError(
            f"“{name}” has more than the limit of {MAX_ROWS:,} rows. Split it into smaller files."
        )
