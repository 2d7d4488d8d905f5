"""Refusals. Each has the HTTP status and the code with which pages and the API report it."""

from jobs.errors import UserError


class AnnotationError(UserError):
    status = 400
    code = "invalid"


class InvalidAnswerError(AnnotationError):
    """The content does not fit the item."""


class NotQualifiedError(AnnotationError):
    status = 403
    code = "not_qualified"


class UnavailableError(AnnotationError):
    """The item is not this person's to answer: it is taken, closed or not asked yet."""

    status = 409
    code = "unavailable"


class StaleError(AnnotationError):
    """The request was made without knowing of a later change, which stands."""

    status = 409
    code = "stale"
