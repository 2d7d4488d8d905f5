"""What annotations does when something changes in the corpus or the team.

Every command loads this file, so each receiver imports its own work.
"""

from collections.abc import Iterable
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models.signals import post_save, pre_delete, pre_save
from django.dispatch import receiver

from annotations.models import Lease
from corpus.bulk import BATCH_SIZE
from corpus.models import Membership, Project
from corpus.signals import article_replaced, citations_changed, full_texts_added, papers_changed


@receiver(citations_changed)
def sync_changed_citations(citation_ids: Iterable[int], **_: Any) -> None:
    from annotations.items.sync import sync_citations
    from corpus.story import follow_citations

    # First, or a check could seem finished in between.
    follow_citations(citation_ids)
    sync_citations(citation_ids)


@receiver([papers_changed, full_texts_added])
def follow_changed_records(paper_ids: Iterable[int], **_: Any) -> None:
    from annotations.items.suggestions import follow_records

    follow_records(paper_ids)


@receiver(article_replaced)
def retire_replaced_article(article_id: int, **_: Any) -> None:
    from annotations.items.sync import pass_on

    pass_on(article_id)


@receiver(pre_save, sender=Project)
def apply_changed_blind_share(instance: Project, raw: bool, **_: Any) -> None:
    from annotations.queue.blinding import redraw_blind

    stored = Project.objects.filter(pk=instance.pk)
    if not raw and stored.exclude(blind_percent=instance.blind_percent).exists():
        redraw_blind(instance)


@receiver(pre_save, sender=Project)
def apply_changed_threshold(instance: Project, raw: bool, **_: Any) -> None:
    from annotations.items.suggestions import request_fresh_detection

    stored = Project.objects.filter(pk=instance.pk)
    threshold = instance.detection_threshold
    if not raw and stored.exclude(detection_threshold=threshold).exists():
        # Stored first, or a worker could read the sentences again by the old one.
        with transaction.atomic():
            stored.update(detection_threshold=threshold)
            request_fresh_detection(instance)


@receiver(post_save, sender=Project)
def apply_saved_overlap(instance: Project, created: bool, raw: bool, **_: Any) -> None:
    from annotations.consensus.storing import apply_overlap, behind_overlap
    from annotations.tasks import follow_overlap

    if created or raw:
        return
    if behind_overlap(instance)[BATCH_SIZE:].exists():
        follow_overlap.enqueue(project_id=instance.pk)
    else:
        apply_overlap(instance)


@receiver(pre_delete, sender=Membership)
def free_leases_of_removed_member(instance: Membership, **_: Any) -> None:
    from annotations.queue.leases import end_leases

    end_leases(Lease.objects.filter(user=instance.user_id, item__project=instance.project_id))


@receiver(pre_delete, sender=User)
def free_leases_of_deleted_user(instance: User, **_: Any) -> None:
    from annotations.queue.leases import end_leases

    end_leases(Lease.objects.filter(user=instance))
