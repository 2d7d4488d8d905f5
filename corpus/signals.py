"""News for the apps above. Each is sent after commit, and may be sent twice."""

from django.dispatch import Signal

# `citation_ids`: these were stored, or their state or abstract changed.
citations_changed = Signal()

# `article_id`: a newer version has taken this article's place.
article_replaced = Signal()

# `project_id`: it has sentences marked `needs_detection`, or articles marked `needs_placing`.
detection_wanted = Signal()

# `paper_ids`: their records changed, as by a retraction.
papers_changed = Signal()

# `paper_ids`: each has a new full text, which may be one project's alone.
full_texts_added = Signal()

# `paper_ids`: passages from these papers became evidence for claims that cite nothing.
sources_found = Signal()

# Crossref has been asked about the papers of new checks, whether or not it answered.
notices_asked = Signal()
