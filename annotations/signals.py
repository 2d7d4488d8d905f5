"""News for the apps above. Both are sent after commit."""

from django.dispatch import Signal

# `project_id`: it has items marked `needs_suggestion`.
suggestions_wanted = Signal()

# `project_id`, `kind`: people settled an item of this kind.
item_settled = Signal()
