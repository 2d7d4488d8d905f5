"""What django-axes needs in order to count wrong passwords."""

from ipaddress import IPv6Address, ip_address, ip_network
from typing import Any

from axes.handlers.proxy import AxesProxyHandler
from django.conf import settings
from django.contrib.auth import authenticate, user_login_failed
from django.contrib.auth.forms import PasswordChangeForm
from django.core.exceptions import ValidationError
from django.http import HttpRequest


def client_address(request: HttpRequest) -> str | None:
    given = request.META.get("REMOTE_ADDR", "")
    if settings.SECURE_PROXY_SSL_HEADER:
        # The proxy adds the last entry. Those before it are whatever the client sent.
        given = request.headers.get("X-Forwarded-For", given).rpartition(",")[2]
    try:
        address = ip_address(given.strip())
    except ValueError:
        return None
    if isinstance(address, IPv6Address):
        # One subscriber has a whole /64 to choose from.
        return str(address.ipv4_mapped or ip_network((address.packed, 64), strict=False)[0])
    return str(address)


def is_locked_out(request: HttpRequest, name: str) -> bool:
    """If so, the middleware answers with the page that says so, whatever the view returns."""
    credentials = {"username": name}
    if AxesProxyHandler.is_allowed(request, credentials):
        return False
    vars(request).update(axes_locked_out=True, axes_credentials=credentials)
    return True


def count_attempt(request: HttpRequest, name: str) -> bool:
    """Count it as a wrong password for `name`, and say whether the request may still go on."""
    if not is_locked_out(request, name):
        user_login_failed.send(__name__, credentials={"username": name}, request=request)
    return not is_locked_out(request, name)


class CountedPasswordChangeForm(PasswordChangeForm):
    """Checks the old password as sign-in does, so that a stolen session cannot guess at it."""

    def __init__(self, request: HttpRequest, **options: Any) -> None:
        super().__init__(**options)
        self.request = request

    def clean_old_password(self) -> str:
        password: str = self.cleaned_data["old_password"]
        if not authenticate(self.request, username=self.user.get_username(), password=password):
            raise ValidationError(self.error_messages["password_incorrect"], "password_incorrect")
        return password
