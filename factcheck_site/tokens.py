"""Making, recognising and revoking API tokens."""

import hashlib
import secrets
from datetime import timedelta

from django.contrib.auth.models import User
from django.utils import timezone

from corpus.text import one_line
from factcheck_site.models import ApiToken
from jobs.errors import UserError

# Lets people and secret scanners tell what a stray token is for.
PREFIX = "fct_"
MAX_NAME_LENGTH = 100
# So that a script which only reads does not take the database's write lock at every request.
USE_NOTED_EVERY = timedelta(minutes=1)


def issue_token(user: User, name: str) -> str:
    """Make a token and return its secret, which cannot be recovered later."""
    name, secret = one_line(name), PREFIX + secrets.token_urlsafe(32)
    if not 0 < len(name) <= MAX_NAME_LENGTH:
        raise UserError(f"Give the token a name of 1 to {MAX_NAME_LENGTH} characters.")
    _, is_new = ApiToken.objects.get_or_create(
        user=user, name=name, defaults={"digest": _digest(secret)}
    )
    if not is_new:
        raise UserError(f"A token named “{name}” exists already. Choose another name.")
    return secret


def use_token(secret: str) -> ApiToken | None:
    """The token with this secret, if it stands and its account is active."""
    standing = ApiToken.objects.filter(digest=_digest(secret), user__is_active=True)
    token, now = standing.select_related("user").first(), timezone.now()
    if token and (not token.last_used_at or now - token.last_used_at > USE_NOTED_EVERY):
        ApiToken.objects.filter(pk=token.pk).update(last_used_at=now)
    return token


def revoke_token(user: User, name: str) -> None:
    theirs = ApiToken.objects.filter(user=user)
    deleted, _ = theirs.filter(name=one_line(name)).delete()
    if not deleted:
        names = ", ".join(f"“{token}”" for token in theirs) or "none"
        raise UserError(f"{user} has no token named “{name}”. Their tokens are: {names}.")


def _digest(secret: str) -> str:
    # The secret is 256 random bits, so a fast hash without salt is enough.
    return hashlib.sha256(secret.encode()).hexdigest()
