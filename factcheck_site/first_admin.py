"""The one-time link that creates the first admin, so that there is no default password."""

from django.contrib.auth.models import User
from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac


def needs_admin() -> bool:
    return not User.objects.filter(is_superuser=True).exists()


def setup_path() -> str | None:
    return reverse("setup", args=[_token()]) if needs_admin() else None


def is_setup_token(token: str) -> bool:
    return constant_time_compare(token, _token()) and needs_admin()


def _token() -> str:
    # The newest account is part of it, so a used link stays dead even if its admin is demoted.
    newest = User.objects.order_by("pk").values_list("date_joined", flat=True).last()
    return salted_hmac(__name__, str(newest), algorithm="sha256").hexdigest()[:32]
