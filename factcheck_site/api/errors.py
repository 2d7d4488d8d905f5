"""Every refusal as `{"error", "code"}`, with `fields` if the fault lies in some of them."""

from collections.abc import Iterator
from math import ceil
from typing import Any

from django.conf import settings
from django.core import exceptions as django
from django.http import Http404
from rest_framework import exceptions
from rest_framework.response import Response

from annotations.errors import AnnotationError
from corpus.limits import MEGABYTE
from jobs.errors import OutdatedError, UserError
from ml.errors import ModelError
from verification.registry.versions import WorseModelError

WHOLE_REQUEST = (django.NON_FIELD_ERRORS, "non_field_errors")


class RefusalError(exceptions.APIException):
    def __init__(self, status: int, code: str, message: str) -> None:
        super().__init__(message, code)
        self.status_code = status


def too_large(limit: int) -> RefusalError:
    message = f"The request is over the limit of {limit // MEGABYTE} MB. Send it in parts."
    return RefusalError(413, "too_large", message)


def handle_error(error: Exception, context: Any) -> Response | None:
    refusal = _as_refusal(error)
    if isinstance(refusal, exceptions.ValidationError):
        return _invalid(refusal)
    if not isinstance(refusal, exceptions.APIException):
        return None
    headers = {}
    if challenge := getattr(error, "auth_header", None):
        headers["WWW-Authenticate"] = challenge
    if wait := getattr(error, "wait", None):
        headers["Retry-After"] = str(ceil(wait))
    body = {"error": str(refusal.detail), "code": refusal.get_codes()}
    return Response(body, refusal.status_code, headers=headers)


def _as_refusal(error: Exception) -> Exception:
    match error:
        case AnnotationError():
            return RefusalError(error.status, error.code, str(error))
        case OutdatedError():
            return RefusalError(409, "stale", str(error))
        case WorseModelError():
            return RefusalError(409, "worse_model", str(error))
        case UserError() | ModelError():
            return RefusalError(400, "invalid", str(error))
        case exceptions.NotAuthenticated():
            return exceptions.NotAuthenticated(
                "Send the header “Authorization: Bearer TOKEN”. Make a token on your account page."
            )
        case Http404():
            return exceptions.NotFound("There is no such thing here, or it is not yours to see.")
        case django.PermissionDenied():
            return exceptions.PermissionDenied(*error.args)
        case django.RequestDataTooBig():
            return too_large(settings.DATA_UPLOAD_MAX_MEMORY_SIZE)
        case django.TooManyFieldsSent() | django.TooManyFilesSent():
            return exceptions.ParseError("The request has too many fields or files. Send fewer.")
    return error


def _invalid(error: exceptions.ValidationError) -> Response:
    fields: dict[str, list[str]] = {}
    lines = []
    for name, message in _messages(error.detail):
        lines.append(f"{name}: {message}" if name else message)
        if name:
            fields.setdefault(name, []).append(message)
    body = {"error": "\n".join(lines), "code": "invalid"}
    return Response(body | {"fields": fields} if fields else body, 400)


def _messages(detail: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[str, str]]:
    """Each message with the dotted name of its field, such as `papers.0.abstract`."""
    if isinstance(detail, dict):
        for key, inner in detail.items():
            yield from _messages(inner, path if key in WHOLE_REQUEST else (*path, str(key)))
    elif isinstance(detail, list):
        for index, inner in enumerate(detail):
            yield from _messages(inner, path if isinstance(inner, str) else (*path, str(index)))
    else:
        yield ".".join(path), str(detail)
