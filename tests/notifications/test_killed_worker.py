"""A real worker, on the tests' own database, killed after it learns of a retraction."""

import os
import signal
import sys
from urllib.parse import urlsplit

import pytest
from django.db import connection

from jobs.models import Job
from notifications.models import Delivery
from tests.support.mail import SITE
from tests.support.notices import RETRACTION, publish_notices, warnings_on
from tests.support.replay import Response
from tests.support.stack import Installation, wait_for

pytestmark = pytest.mark.stack


def database_url():
    name = connection.settings_dict["NAME"]
    if connection.vendor == "sqlite":
        return f"sqlite:///{name}"
    return urlsplit(os.environ["DATABASE_URL"])._replace(path=f"/{name}").geturl()


def test_a_retraction_is_not_lost_with_its_worker(story, services, smtp, inbox, hook, tmp_path):
    site = Installation(
        tmp_path,
        sys.executable,
        DATABASE_URL=database_url(),
        CELERY_BROKER_URL="",
        FACTCHECK_OFFLINE="false",
        FACTCHECK_JOB_LOST_AFTER_SECONDS="3",
        FACTCHECK_SITE_URL=SITE,
        FACTCHECK_SMTP_URL=f"smtp://127.0.0.1:{smtp.port}",
        FACTCHECK_TRUSTED_PRIVATE_HOSTS=hook.host,
        **{f"FACTCHECK_{name}": url for name, url in services.settings.items()},
    )

    def kill_the_worker(request):
        site.server.kill()
        return Response(hangs=True)

    hook.on("/hook", kill_the_worker, Response())
    publish_notices(services, RETRACTION)
    try:
        site.start("-m", "factcheck_site", "worker", "intake")
        assert site.server.wait(180) == -signal.SIGKILL
        assert [each.state for each in Delivery.objects.all()] == ["waiting", "waiting"]
        site.start("-m", "factcheck_site", "worker", "intake")
        wait_for(lambda: not Delivery.objects.exclude(state="sent"), "both messages")
    finally:
        site.close()
    assert warnings_on(story) == ["The paper has been retracted."]
    assert [mail["Subject"] for mail in inbox] == ["Retraction: “Tea and sleep”"]
    unanswered, answered = hook.requests
    assert unanswered.headers["Webhook-Id"] == answered.headers["Webhook-Id"]
    assert not Job.objects.exclude(error="")
