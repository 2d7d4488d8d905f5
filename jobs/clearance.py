"""Whether the work in hand may reach an outside service. The HTTP client asks before each request.

Every page, job and command starts with the way shut. `corpus.confidential.asking_about` opens it,
for code that says what its requests are about. Code that forgets fails, and leaks nothing.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from enum import Enum, auto


class Clearance(Enum):
    UNDECLARED = auto()
    # Its requests are about nothing confidential.
    PUBLIC = auto()
    CONFIDENTIAL = auto()


# The default is for a program that calls the client itself, in no page, job or command.
_clearance = ContextVar("clearance", default=Clearance.PUBLIC)


def current_clearance() -> Clearance:
    return _clearance.get()


@contextmanager
def clearance(wanted: Clearance) -> Iterator[None]:
    """Within confidential work, nothing opens the way again."""
    is_sealed = _clearance.get() is Clearance.CONFIDENTIAL
    token = _clearance.set(Clearance.CONFIDENTIAL if is_sealed else wanted)
    try:
        yield
    finally:
        _clearance.reset(token)
