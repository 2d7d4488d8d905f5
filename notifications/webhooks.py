"""A project's webhook. Requests are signed as the Standard Webhooks specification says."""

import base64
import hmac
import json
import secrets
import time

from django.db import transaction

from corpus.articles import take_turn
from corpus.http import Client
from corpus.models import Project
from corpus.staleness import check_unchanged
from jobs.errors import UserError
from notifications import outbox
from notifications.models import Delivery, Webhook

SECRET_PREFIX = "whsec_"
# The worker that sends also fetches papers, so a receiver may not keep it long.
TIMEOUT_SECONDS = 5.0


def webhook_of(project: Project) -> Webhook | None:
    return Webhook.objects.filter(project=project).first()


def version_of(webhook: Webhook | None) -> str:
    """What a page says that it showed."""
    return webhook.changed_at.isoformat() if webhook else ""


@transaction.atomic
def set_address(project: Project, url: str, seen: str | None = None) -> str:
    """Returns the secret if the webhook is new. Waiting deliveries go to the new address."""
    webhook = _unchanged(project, seen) or Webhook(project=project, secret=_new_secret())
    secret = "" if webhook.pk else webhook.secret
    webhook.url = url
    webhook.save()
    return secret


@transaction.atomic
def replace_secret(project: Project, seen: str | None = None) -> str:
    webhook = _required(_unchanged(project, seen))
    webhook.secret = _new_secret()
    webhook.save()
    return webhook.secret


@transaction.atomic
def remove(project: Project, seen: str | None = None) -> None:
    _required(_unchanged(project, seen)).delete()


def add_test(project: Project) -> None:
    webhook = _required(webhook_of(project))
    outbox.delivery(project, Delivery.Event.TEST, {}, webhook=webhook).save()


def send(webhook: Webhook, delivery: Delivery) -> None:
    """Raises FetchError, whose message names only the host: the rest may be a secret."""
    content = {"type": delivery.event, "timestamp": delivery.created_at.isoformat()}
    body = json.dumps(content | {"data": delivery.data}, sort_keys=True).encode()
    name, now = f"msg_{delivery.uid.hex}", str(int(time.time()))
    key = base64.b64decode(webhook.secret.removeprefix(SECRET_PREFIX))
    signature = hmac.digest(key, f"{name}.{now}.".encode() + body, "sha256")
    headers = {
        "Content-Type": "application/json",
        "Webhook-Id": name,
        "Webhook-Timestamp": now,
        "Webhook-Signature": f"v1,{base64.b64encode(signature).decode()}",
    }
    Client(timeout=TIMEOUT_SECONDS).post(webhook.url, body, headers)


def _unchanged(project: Project, seen: str | None) -> Webhook | None:
    take_turn(project)
    webhook = webhook_of(project)
    check_unchanged(seen, version_of(webhook), "The webhook")
    return webhook


def _required(webhook: Webhook | None) -> Webhook:
    if webhook is None:
        raise UserError("This project has no webhook. Save its address first.")
    return webhook


def _new_secret() -> str:
    return SECRET_PREFIX + base64.b64encode(secrets.token_bytes(32)).decode()
