"""What the readers of all formats share: the user's options, and notes on what they assumed."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from annotations.interchange.records import Document
from corpus.drafts import ArticleDraft, PaperDraft
from corpus.files import limits, values
from corpus.files.problems import FieldError, Place, Problem, quoted

MAX_NAME_LENGTH = 150
DEFAULT_AUTHOR = "imported"

Entry = Document | ArticleDraft | PaperDraft | Problem


@dataclass(frozen=True)
class ImportOptions:
    format: str = ""  # Empty means that it is detected.
    columns: Mapping[str, str] = field(default_factory=dict)  # From field to column.
    sheet: str = ""
    labels: tuple[str, ...] = ()  # The span labels that mark a claim.
    annotator: str = ""  # Whose answers they are, where the file does not say.
    skip_bad_rows: bool = False
    encoding: str = ""  # Of files that are not Unicode. Empty means that it is detected.


class Notes:
    """Things assumed or left out, each said once, with how often and where first."""

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._first: dict[str, Place | None] = {}

    def say(self, sentence: str) -> None:
        self._first.setdefault(sentence, None)

    def count(self, what: str, place: Place | None = None, times: int = 1) -> None:
        if times:
            self._first.setdefault(what, place)
            self._counts[what] += times

    def lines(self) -> list[str]:
        return [self._line(what, place) for what, place in self._first.items()]

    def _line(self, what: str, place: Place | None) -> str:
        if not (count := self._counts[what]):
            return what
        where = f" ({'first in ' if count > 1 else ''}{place})" if place else ""
        return f"{what}: {count:,}{where}."


@dataclass(frozen=True)
class Reading:
    options: ImportOptions
    notes: Notes = field(default_factory=Notes)
    # Who answered, where neither the rows nor the user say.
    file_author: str = DEFAULT_AUTHOR

    @property
    def author(self) -> str:
        return (self.options.annotator or self.file_author)[:MAX_NAME_LENGTH]


def person(value: object, field_name: str) -> str:
    return values.text(value, field_name)[:MAX_NAME_LENGTH]


def checked_sentence(text: str, field_name: str) -> str:
    if len(text) > limits.MAX_SENTENCE_LENGTH:
        raise FieldError(
            field_name,
            f"{quoted(text)} is over the limit of {limits.MAX_SENTENCE_LENGTH:,} characters for "
            "a sentence. Split it.",
        )
    return text


def score(value: object, field_name: str) -> float | None:
    number = values.number(value, field_name)
    if number is not None and not 1 <= number <= 5:
        raise FieldError(field_name, f"{quoted(value)} is not a score from 1 to 5.")
    return number
