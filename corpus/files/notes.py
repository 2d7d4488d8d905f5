"""The encoding that a user names for some files, and what they should hear of the reading."""

import codecs
import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

from corpus.files.problems import PROBLEMS_LISTED, quoted
from jobs.errors import UserError
from jobs.text import CONTROLS, without_nul

ENCODING_HELP = "For a file that is not Unicode, such as cp1250 or mac-roman. Empty detects it."


@dataclass
class FileNotes:
    encoding: str = ""  # As the user named it.
    encodings: set[str] = field(default_factory=set)  # In which the files were read.
    lines: list[str] = field(default_factory=list)

    def say(self, line: str) -> None:
        if len(self.lines) >= PROBLEMS_LISTED:
            line = "There are more such notes."
        if line not in self.lines:
            self.lines.append(line)

    def say_guessed(self, subject: str, encoding: str, text: str) -> None:
        words = dict.fromkeys(re.findall(r"\w{0,20}(?:[^\x00-\x7f]\w{0,20})+", text))
        self.say(
            f"{subject} is not Unicode, and was read as {encoding}, which gives "
            f"{', '.join(map(quoted, [*words][:5]))}. If that is wrong, name its encoding."
        )


_notes: ContextVar[FileNotes] = ContextVar("file_notes")


@contextmanager
def reading_files(encoding: str = "") -> Iterator[FileNotes]:
    """Within it, every reader takes `encoding` for a file that is not Unicode, and leaves notes."""
    token = _notes.set(notes := FileNotes(checked_encoding(encoding)))
    try:
        yield notes
    finally:
        _notes.reset(token)


def current_notes() -> FileNotes:
    return _notes.get(None) or FileNotes()


def checked_encoding(name: str) -> str:
    if name and not codec_named(name):
        raise UserError(f"{quoted(name)} is no encoding. Name one such as cp1250 or mac-roman.")
    return codec_named(name)


def codec_named(name: str) -> str:
    """Empty if it is no text encoding. As in browsers, Latin-1 and ASCII mean cp1252."""
    try:
        b"text".decode(name, "replace")
    except (LookupError, ValueError):
        return ""
    codec = codecs.lookup(name).name
    return "cp1252" if codec in ("iso8859-1", "ascii") else codec


def note_controls(text: str) -> str:
    """Returns the text as it is. `storable` replaces them later."""
    if found := CONTROLS.search(text):
        current_notes().say(f"The control character U+{ord(found[0]):04X} is read as a space.")
    return text


def without_noted_nul(text: str) -> str:
    if (cleaned := without_nul(text)) != text:
        current_notes().say("The control character U+0000 is left out.")
    return cleaned
