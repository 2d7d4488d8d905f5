class UserError(Exception):
    """A failure that the user can mend. Its message names the cause and the remedy."""


class JobStopped(Exception):  # noqa: N818
    """Raised inside a job that was cancelled, or that was handed to another worker."""
