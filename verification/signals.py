"""News for the apps above. Each is sent after commit."""

from django.dispatch import Signal

# `project_id`: a worker has done some of the project's work, which may have finished a check.
turn_ended = Signal()
