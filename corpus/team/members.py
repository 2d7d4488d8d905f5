"""Changing who is on a project. A project that has an admin never loses its last one."""

from collections.abc import Collection

from django.db import transaction
from django.utils import timezone

from corpus.models import Invitation, Membership, Project, Role
from corpus.staleness import check_unchanged
from jobs.errors import UserError


@transaction.atomic
def change_role(membership: Membership, role: Role, *, seen: str | None = None) -> None:
    """`seen` is the role that was in view."""
    if role != membership.role:
        check_unchanged(seen, membership.role, f"The role of {membership.user}")
    if role != Role.ADMIN:
        _step_down(membership)
    Membership.objects.filter(pk=membership.pk).update(role=role)
    membership.role = role


@transaction.atomic
def remove_member(membership: Membership) -> None:
    """End a person's access. Their answers belong to their account, and so they stay."""
    _step_down(membership)
    membership.delete()


def check_an_admin_stays(project: Project, leaving: Collection[Membership]) -> None:
    admins = project.memberships.filter(role=Role.ADMIN, user__is_active=True)
    leaving_ids = {membership.pk for membership in leaving}
    admin_ids = set(admins.values_list("pk", flat=True))
    if admin_ids and admin_ids <= leaving_ids:
        raise UserError(
            f"That would leave “{project}” without an admin. Make somebody else an admin first."
        )


def _step_down(membership: Membership) -> None:
    # Without the lock, two admins could each remove the other at the same moment.
    project = Project.objects.select_for_update(no_key=True).get(pk=membership.project_id)
    check_an_admin_stays(project, [membership])
    # Or a former admin could come back through a link of their own.
    theirs = Invitation.objects.usable().filter(project=project, created_by=membership.user_id)
    theirs.update(revoked_at=timezone.now())
