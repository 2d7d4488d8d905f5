"""Refusing, before any rule sees it, a request that no database or reply could hold."""

import codecs
import json
from collections.abc import Mapping
from math import isfinite
from typing import IO, Any

from django.conf import settings
from django.http import HttpRequest
from rest_framework import parsers
from rest_framework.exceptions import ParseError
from rest_framework.negotiation import DefaultContentNegotiation

from corpus.files.limits import MAX_FILE_BYTES, MAX_NESTING
from corpus.limits import MEGABYTE
from factcheck_site.api.errors import RefusalError, too_large
from jobs.text import NOT_TEXT

LARGEST_INTEGER = 2**63 - 1
CHARSETS = ("utf-8", "ascii", "iso8859-1")
TOO_DEEP = f"The JSON is nested more than {MAX_NESTING} levels deep. Check it against the schema."


class AlwaysJSON(DefaultContentNegotiation):
    """So that `Accept: text/csv` gets its download, or else an error that can be read.

    It also leaves `?format=` to the downloads.
    """

    def select_renderer(self, request: Any, renderers: Any, format_suffix: Any = None) -> Any:
        return renderers[0], renderers[0].media_type


class JSONParser(parsers.JSONParser):
    def parse(
        self,
        stream: IO[Any],
        media_type: str | None = None,
        parser_context: Mapping[str, Any] | None = None,
    ) -> dict[str, Any]:
        limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        if len(body := stream.read(limit + 1)) > limit:
            raise too_large(limit)
        try:
            data = json.loads(body)
        except RecursionError:
            raise ParseError(TOO_DEEP) from None
        except ValueError as error:
            raise ParseError(f"The body is not JSON in UTF-8: {error}") from error
        if not isinstance(data, dict):
            raise ParseError("Send a JSON object, in braces.")
        check_values(data)
        return data


def check_request(request: HttpRequest) -> None:
    """What can be told from the headers and the query, with the body unread."""
    length = request.headers.get("Content-Length", "")
    if not length and "Transfer-Encoding" in request.headers:
        # Django would take such a body for empty, and the request would seem to succeed.
        raise RefusalError(411, "length_required", "Send the body with a Content-Length header.")
    # The spare megabyte is for the form around the largest file.
    if length.isdecimal() and float(length) > MAX_FILE_BYTES + MEGABYTE:
        raise too_large(MAX_FILE_BYTES)
    if request.encoding and codecs.lookup(request.encoding).name not in CHARSETS:
        raise RefusalError(415, "unsupported_media_type", "Send the request in UTF-8.")
    check_values(dict(request.GET.lists()))


def check_values(value: object, depth: int = 0) -> None:
    match value:
        case dict() | list() if depth >= MAX_NESTING:
            raise ParseError(TOO_DEEP)
        case dict():
            check_values([*value, *value.values()], depth)
        case list():
            for each in value:
                check_values(each, depth + 1)
        case str() if NOT_TEXT.search(value):
            raise ParseError("Some text holds a NUL or half of a surrogate pair. Remove it.")
        case int() if abs(value) > LARGEST_INTEGER:
            raise ParseError("A whole number does not fit in 64 bits. Send a smaller one.")
        case float() if not isfinite(value):
            raise ParseError("A number is infinite or NaN. Send a finite one, or null.")
