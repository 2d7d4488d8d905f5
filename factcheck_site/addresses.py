"""The site's own address and its mail server's, as settings."""

import re
from typing import Any

import environ
from django.core.exceptions import ImproperlyConfigured


def site_address(given: str) -> str:
    address = given.strip().rstrip("/")
    if address and not re.fullmatch(r"https?://[^\s/?#@]+", address):
        raise ImproperlyConfigured(
            "FACTCHECK_SITE_URL must be the address at which people open the site, such as "
            "https://factcheck.example.org."
        )
    return address


def mail_server(url: str, site: str) -> dict[str, Any]:
    """Django's `EMAIL_` settings. No message quotes the URL, which may hold a password."""
    if not url:
        return {}
    if not re.fullmatch(r"smtp(\+tls|\+ssl)?://([^\s/?#]+@)?([\w.-]+|\[[\w:]+\]):\d{1,5}/?", url):
        raise ImproperlyConfigured(
            "FACTCHECK_SMTP_URL must read smtp+tls://USER:PASSWORD@HOST:587, smtp+ssl://…:465 or "
            "smtp://HOST:25. Percent-encode any punctuation in the user and the password."
        )
    if not site:
        raise ImproperlyConfigured(
            "Mail holds links, so FACTCHECK_SMTP_URL needs FACTCHECK_SITE_URL: the address at "
            "which people open the site."
        )
    return dict(environ.Env.email_url_config(url))
