"""Keeps keys, passwords and secret links out of logs, and out of the errors that pages show."""

import logging
import os
import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote, unquote

from django.conf import settings

HIDDEN = "[hidden]"
# A shorter value may be a common word, such as `factcheck`. It is hidden only by its shape.
SHORTEST_SECRET = 12

_SECRET_VARIABLE = re.compile(r"(KEY|TOKEN|SECRET|PASSWORD)$")
_URL_PASSWORD = re.compile(r"(://[^/\s:]*:)([^/\s]+)(?=@)")
# The first group of each is kept.
_SHAPES = (
    _URL_PASSWORD,
    re.compile(r"((?:key|token|secret|password|signature)=)[^&\s\"]+", re.IGNORECASE),
    re.compile(r"(fct_|Bearer )[\w-]{20,}"),
    re.compile(r"(whsec_)[\w+/=]{20,}"),
    re.compile(r"((?:/|%2F)(?:setup|join|reset(?:/|%2F)[\w-]+)(?:/|%2F))[\w-]{20,}"),
)


def redact(text: str) -> str:
    for secret in sorted(_configured_secrets(), key=len, reverse=True):
        if len(secret) >= SHORTEST_SECRET:
            text = text.replace(secret, HIDDEN)
    for shape in _SHAPES:
        text = shape.sub(rf"\1{HIDDEN}", text)
    return text


class RedactedRecord(logging.LogRecord):
    """A filter would miss the handlers that gunicorn, Celery and transformers add by themselves."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        if self.exc_info:
            self.exc_text = redact(logging.Formatter().formatException(self.exc_info))

    def getMessage(self) -> str:  # noqa: N802
        return redact(super().getMessage())


def _configured_secrets() -> Iterator[str]:
    yield settings.SECRET_KEY
    for name, value in os.environ.copy().items():
        if _SECRET_VARIABLE.search(name):
            yield from (value.strip(), quote(value.strip(), safe=""))
        elif found := _URL_PASSWORD.search(value):
            yield from (found[2], unquote(found[2]))
