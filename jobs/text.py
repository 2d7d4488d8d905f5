"""The characters that no database, XML file or UTF-8 encoder takes, and what becomes of them."""

import re

# PostgreSQL refuses NUL, and no UTF-8 encoder takes a lone surrogate.
NOT_TEXT = re.compile("[\0\ud800-\udfff]")
# XML refuses these.
CONTROLS = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f]")
_UNSTORABLE = re.compile(f"[{CONTROLS.pattern[1:-1]}\ud800-\udfff\ufffe\uffff]")


def storable(text: str) -> str:
    """Replace what no database should hold, one character for one, so that offsets stay valid."""
    return _UNSTORABLE.sub(lambda found: " " if found[0] < " " else "\ufffd", text)


def without_nul(text: str) -> str:
    """For text that has no offsets yet. A NUL is padding, so it leaves no space behind."""
    return text.replace("\0", "")
