"""A request that is sent twice is carried out once, and both get the same reply.

A form is known by its fields, among which is a CSRF token that differs on every page. A script
names its request with the header `Idempotency-Key`.
"""

import base64
import hashlib
import json
import time
from contextlib import suppress
from datetime import timedelta

from cryptography.fernet import Fernet
from django.conf import settings
from django.contrib import messages
from django.db import IntegrityError, transaction
from django.db.models import Q
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, JsonResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.crypto import salted_hmac

from factcheck_site.middleware import Handler
from factcheck_site.models import Receipt
from jobs.errors import PASSING_DATABASE_ERRORS

KEPT_FOR = timedelta(minutes=10)
LONGEST_WAIT_SECONDS = 30
PAUSE_SECONDS = 0.1
IN_PROGRESS = "This was sent before, and is still being worked on. It will not be done twice."


def answer_once(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        identity = _identity(request)
        if identity is None:
            return get_response(request)
        key = _digest("key", identity).hex()
        # A reply may hold a new token or a session. Only the same request can read it again.
        cipher = Fernet(base64.urlsafe_b64encode(_digest("cipher", identity)))
        browser = "" if _is_api(request) else _digest("browser", _caller(request)).hex()
        receipt = Receipt.objects.filter(key=key)
        give_up_at = time.monotonic() + LONGEST_WAIT_SECONDS
        while not _claim(key, browser):
            if stored := receipt.values_list("reply", flat=True).first():
                return _unpacked(cipher.decrypt(bytes(stored)))
            if time.monotonic() > give_up_at:
                return _in_progress(request)
            time.sleep(PAUSE_SECONDS)
        response = get_response(request)
        with suppress(*PASSING_DATABASE_ERRORS):
            if _is_refusal(request, response):
                receipt.delete()
            else:
                receipt.update(reply=cipher.encrypt(_packed(response)))
        return response

    return middleware


def _is_api(request: HttpRequest) -> bool:
    return request.path_info.startswith("/api/")


def _caller(request: HttpRequest) -> list[str | None]:
    cookies = (settings.SESSION_COOKIE_NAME, settings.CSRF_COOKIE_NAME)
    return [request.headers.get("Authorization"), *map(request.COOKIES.get, cookies)]


def _identity(request: HttpRequest) -> list[object] | None:
    if request.method not in ("POST", "PUT", "PATCH", "DELETE"):
        return None
    where = [_caller(request), request.method, request.get_full_path()]
    if _is_api(request):
        name = request.headers.get("Idempotency-Key")
        return [*where, name] if name else None
    if settings.CSRF_COOKIE_NAME in request.COOKIES and "csrfmiddlewaretoken" in request.POST:
        return [*where, list(request.POST.lists()), _file_digests(request)]
    return None


def _file_digests(request: HttpRequest) -> list[list[object]]:
    digests: list[list[object]] = []
    for field, files in request.FILES.lists():
        for file in files:
            digest = hashlib.sha256()
            for chunk in file.chunks():
                digest.update(chunk)
            digests.append([field, file.name, digest.hexdigest()])
            file.seek(0)
    return digests


def _digest(purpose: str, value: object) -> bytes:
    return salted_hmac(f"receipt {purpose}", json.dumps(value), algorithm="sha256").digest()


def _claim(key: str, browser: str) -> bool:
    """Whether this is the first request with the key."""
    over = Q(created_at__lt=timezone.now() - KEPT_FOR)
    if Receipt.objects.filter(~over, key=key).exists():
        return False
    if browser:
        # Whoever pauses, resumes, goes back and pauses again means it.
        over |= Q(browser=browser, reply__isnull=False) & ~Q(key=key)
    try:
        with transaction.atomic():
            Receipt.objects.filter(over).delete()
            Receipt.objects.create(key=key, browser=browser)
    except IntegrityError:
        return False
    return True


def _is_refusal(request: HttpRequest, response: HttpResponse) -> bool:
    """A refusal is not kept, since its cause may have passed by the next try."""
    has_error = any(each.level >= messages.ERROR for each in messages.get_messages(request))
    return response.status_code >= 400 or response.streaming or has_error


def _packed(response: HttpResponse) -> bytes:
    cookies = [cookie.OutputString() for cookie in response.cookies.values()]
    head = json.dumps([response.status_code, dict(response.items()), cookies])
    return head.encode() + b"\n" + response.content


def _unpacked(stored: bytes) -> HttpResponse:
    head, _, content = stored.partition(b"\n")
    status, headers, cookies = json.loads(head)
    response = HttpResponse(content, status=status, headers=headers)
    if status == HttpResponseRedirect.status_code:
        response = HttpResponseRedirect(headers["Location"], headers=headers)
    for cookie in cookies:
        response.cookies.load(cookie)
    return response


def _in_progress(request: HttpRequest) -> HttpResponse:
    if _is_api(request):
        return JsonResponse({"error": IN_PROGRESS, "code": "in_progress"}, status=409)
    context = {"heading": "Still working", "explanation": IN_PROGRESS}
    return render(request, "site/not_done.html", context, status=409)
