"""Invitation links: each lets one person in, once, until it expires or is revoked."""

import hashlib
import secrets
from datetime import timedelta

from django.contrib.auth.forms import BaseUserCreationForm
from django.contrib.auth.models import User
from django.db import IntegrityError, transaction
from django.db.models.functions import Coalesce, Now
from django.utils import timezone

from corpus.models import Invitation, Project, Role
from jobs.errors import UserError


def invite(project: Project, by: User, *, role: Role, days: int, note: str = "") -> str:
    """Make an invitation and return its token, which cannot be recovered later."""
    token = secrets.token_urlsafe(32)
    project.invitations.create(
        role=role,
        note=note,
        token_digest=_digest(token),
        created_by=by,
        expires_at=timezone.now() + timedelta(days=days),
    )
    return token


def find_invitation(token: str) -> Invitation | None:
    return Invitation.objects.select_related("project").filter(token_digest=_digest(token)).first()


def check_usable(invitation: Invitation) -> None:
    if invitation.accepted_at:
        problem = "has been used already"
    elif invitation.revoked_at:
        problem = "was revoked"
    elif invitation.expires_at <= timezone.now():
        problem = "has expired"
    elif not Invitation.objects.usable().filter(pk=invitation.pk).exists():
        problem = "was made by somebody who is no longer an admin here"
    else:
        return
    raise UserError(f"This invitation {problem}. Ask an admin of the project for a new link.")


def revoke(invitation: Invitation) -> None:
    unused = Invitation.objects.filter(pk=invitation.pk, accepted_at=None)
    if not unused.update(revoked_at=Coalesce("revoked_at", Now())):
        raise UserError("Somebody has used that link already. Remove them from the team instead.")


@transaction.atomic
def accept(invitation: Invitation, user: User) -> None:
    """Let `user` in. A member keeps their role, and leaves the link for whoever it is meant for."""
    _, is_new = invitation.project.memberships.get_or_create(
        user=user, defaults={"role": invitation.role}
    )
    usable = Invitation.objects.usable().filter(pk=invitation.pk)
    if is_new and not usable.update(accepted_by=user, accepted_at=timezone.now()):
        invitation.refresh_from_db()
        check_usable(invitation)


@transaction.atomic
def sign_up(invitation: Invitation, account: BaseUserCreationForm[User]) -> User:
    """Create the account of a valid form and let it in, or do neither."""
    try:
        user = account.save()
    except IntegrityError:
        raise UserError("That username was taken a moment ago. Choose another.") from None
    accept(invitation, user)
    return user


def _digest(token: str) -> str:
    # The token is 256 random bits, so a fast hash without salt is enough.
    return hashlib.sha256(token.encode()).hexdigest()
