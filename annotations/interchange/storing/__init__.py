"""Making rows of checked records. Every step first looks for what is there, so it can be rerun."""

from collections import Counter
from collections.abc import Sequence

from django.contrib.auth.models import User
from django.db import transaction

from annotations.interchange.records import Document
from annotations.interchange.storing.citations import store_citations
from annotations.interchange.storing.placings import store_placings
from annotations.interchange.storing.rulings import store_rulings
from annotations.interchange.storing.tasks import store_tasks
from annotations.interchange.storing.texts import retire_earlier_versions, store_texts
from corpus.articles import take_turn
from corpus.models import Project
from corpus.scopes import want_detection, want_placing


@transaction.atomic
def store_documents(
    project: Project, documents: Sequence[Document], added_by: User | None
) -> Counter[str]:
    """Store one batch, and count what was new."""
    take_turn(project)
    added: Counter[str] = Counter()
    texts = store_texts(project, documents, added_by, added)
    links = store_citations(project, texts, added)
    store_tasks(project, texts, links, added)
    store_placings(texts, links)
    store_rulings(texts)
    new = [text.article for text in texts if text.is_new]
    want_detection(project.pk, new)
    want_placing(project.pk, new)
    retire_earlier_versions(project, texts)
    return added
