"""Invitation links: each lets one person in, once, until it expires or is revoked."""

import hashlib
import secrets
from datetime import timedelta
from typing import Any, NamedTuple

from django.contrib.auth.forms import BaseUserCreationForm
from django.contrib.auth.models import User
from django.db import IntegrityError, transaction
from django.db.models.functions import Coalesce, Now
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone

from corpus.mail import MailError, in_quotes, send_mail, site_link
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


class NewLink(NamedTuple):
    invitation: Invitation
    link: str
    is_mailed: bool = False
    mail_error: str = ""


def make_link(
    request: HttpRequest,
    project: Project,
    by: User,
    *,
    email: str = "",
    note: str = "",
    **terms: Any,
) -> NewLink:
    """Invite somebody, by mail if there is an address. That goes now, as no token is stored."""
    token = invite(project, by, note=note or email, **terms)
    invitation = project.invitations.get(token_digest=_digest(token))
    link = site_link(reverse("team:join", args=[token]))
    # A site that sends no mail may have no address set, and its admin is shown the one they used.
    made = NewLink(invitation, request.build_absolute_uri(link))
    if not email:
        return made
    context = {"invitation": invitation, "project": in_quotes(project), "link": link}
    try:
        send_mail(email, f"Join {in_quotes(project)} on Factcheck", "invitation", context)
    except MailError as error:
        return made._replace(mail_error=str(error))
    return made._replace(is_mailed=True)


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
