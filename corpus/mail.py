"""The one way out by mail: plain text, to one address, with links to the configured site."""

import smtplib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from urllib.parse import urlsplit
from uuid import UUID, uuid4

from django.conf import settings
from django.core.mail import EmailMessage, get_connection
from django.template.loader import render_to_string
from django.utils.text import Truncator

from corpus.text import one_line
from jobs.errors import UserError
from jobs.redaction import redact

NO_MAIL = "This site sends no mail. Its admin can set FACTCHECK_SMTP_URL."


class MailError(UserError):
    """The server would take no other mail either."""


class RefusedError(MailError):
    """Only this message or its address was refused."""


def has_mail() -> bool:
    return bool(settings.EMAIL_HOST)


def site_link(path: str) -> str:
    """Never from a request's Host header, which its sender chooses. With no address, the path."""
    return f"{settings.SITE_URL}{path}"


def in_quotes(text: object, length: int = 90) -> str:
    """Somebody's words in a subject. These quotes are not ASCII, so the whole header is encoded,
    and no mail program takes `=?…?=` in the words for an encoding."""
    return f"“{Truncator(one_line(str(text))).chars(length)}”"


def send_mail(
    to: str, subject: str, template: str, context: Mapping[str, object], uid: UUID | None = None
) -> None:
    """A repeat with the same `uid` has the same Message-ID. Raises MailError."""
    headers = {
        "Message-ID": f"<{uid or uuid4()}@{urlsplit(settings.SITE_URL).hostname}>",
        "Auto-Submitted": "auto-generated",
    }
    body = render_to_string(f"mail/{template}.txt", context).strip() + "\n"
    with _explained():
        EmailMessage(one_line(subject), body, to=[to], headers=headers).send()


def probe_mail() -> str:
    """Connect and sign in, but send nothing."""
    with _explained(), get_connection():
        return f"{settings.EMAIL_HOST} answers; mail is from {settings.DEFAULT_FROM_EMAIL}"


@contextmanager
def _explained() -> Iterator[None]:
    if not has_mail():
        raise MailError(NO_MAIL)
    server = f"The mail server {settings.EMAIL_HOST}:{settings.EMAIL_PORT}"
    try:
        yield
    except smtplib.SMTPRecipientsRefused as error:
        [(code, _)] = error.recipients.values()
        raise RefusedError(f"{server} refused the address (SMTP {code}).") from None
    except smtplib.SMTPDataError as error:
        raise RefusedError(f"{server} refused the message (SMTP {error.smtp_code}).") from None
    except smtplib.SMTPSenderRefused as error:
        said = f"{server} refused the sender (SMTP {error.smtp_code})."
        raise MailError(f"{said} Check FACTCHECK_MAIL_FROM and FACTCHECK_SMTP_URL.") from None
    except smtplib.SMTPAuthenticationError:
        raise MailError(f"{server} refused the user or password in FACTCHECK_SMTP_URL.") from None
    except OSError as error:
        cause = redact(one_line(str(error))).rstrip(".")
        raise MailError(f"{server} failed: {cause}. Check FACTCHECK_SMTP_URL.") from None
    except ValueError:
        raise RefusedError("The address, or FACTCHECK_MAIL_FROM, is not valid.") from None
