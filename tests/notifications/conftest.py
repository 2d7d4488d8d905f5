import json

import pytest
from django.utils import timezone

from jobs.models import Job, Queue
from notifications import webhooks
from notifications.models import Delivery
from notifications.tasks import catch_up
from tests.support.mail import smtp
from tests.support.notices import TEA, find_supported, write_story
from tests.support.replay import Response, server, services

__all__ = ["server", "services", "smtp"]


@pytest.fixture
def work(run_jobs, services):
    """Run the intake worker's jobs, none of which may fail."""
    services.hold(TEA)

    def drain():
        run_jobs(Queue.INTAKE)
        assert not list(Job.objects.exclude(error="").values_list("error", flat=True))

    return drain


@pytest.fixture
def later(work):
    """Let the wait before the next attempt pass."""

    def run():
        Delivery.objects.update(due_at=timezone.now())
        catch_up.enqueue()
        work()

    return run


@pytest.fixture
def story(project, work):
    article = write_story(project)
    work()
    return find_supported(article)


@pytest.fixture
def hook(project, server):
    """The server behind the project's webhook."""
    server.secret = webhooks.set_address(project, server.on("/hook", Response()))
    server.events = lambda: [json.loads(request.body) for request in server.requests]
    return server


@pytest.fixture
def inbox(smtp, owner):
    owner.email = "owner@desk.example"
    owner.save()
    return smtp.messages
