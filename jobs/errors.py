from django.db import InterfaceError, OperationalError

# A lost connection, a deadlock or a lock that was held too long: worth trying again.
PASSING_DATABASE_ERRORS = (OperationalError, InterfaceError)


class UserError(Exception):
    """A failure that the user can mend. Its message names the cause and the remedy."""


class JobStopped(Exception):  # noqa: N818
    """Raised inside a job that was cancelled, or that was handed to another worker."""


class OutdatedError(UserError):
    """The request was made without knowing of a later change, which stands."""
