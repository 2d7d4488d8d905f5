from django.db import transaction
from django.dispatch import Signal

from corpus.models import Project

# `project_id`: it wants another number of people for each item. Sent after commit.
overlap_changed = Signal()


@transaction.atomic
def save_settings(project: Project) -> None:
    """Store a project's changed settings. Its slug stays, so that links to it keep working."""
    stored = Project.objects.select_for_update(no_key=True).get(pk=project.pk)
    project.save()
    if project.overlap != stored.overlap:
        transaction.on_commit(lambda: overlap_changed.send(Project, project_id=project.pk))
