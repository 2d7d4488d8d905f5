import gc
from collections import Counter
from pathlib import Path

import pytest
from django.conf import settings
from django.test import Client, TransactionTestCase
from django.utils.module_loading import autodiscover_modules
from playwright.sync_api import sync_playwright

from benchmarks.servers import PostgreSQL, Redis
from corpus.models import Role
from corpus.projects import create_project
from factcheck_site.home import storage_at
from jobs.kinds import KINDS
from jobs.models import Job
from jobs.running import execute
from tests.support import needs
from tests.support.database import empty_tables
from tests.support.desk import Desk
from tests.support.public_data import write_public_data
from tests.support.s3 import S3
from tests.support.stack import Installation

ROOT = Path(__file__).resolve().parent.parent
DATABASE_FIXTURES = {"db", "transactional_db", "live_server"}


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail a test that would be skipped")
    parser.addoption("--only-skips", action="store_true", help="fail a test that would run")


def pytest_configure():
    # As in the product's own processes.
    gc.set_threshold(10_000)
    TransactionTestCase._fixture_teardown = lambda _: empty_tables()


def pytest_collection_finish():
    """Else each full collection of garbage would read all of torch and of every test module."""
    gc.freeze()


def pytest_itemcollected(item):
    if DATABASE_FIXTURES & set(item.fixturenames) or item.get_closest_marker("django_db"):
        item.add_marker("database")
    if wanted := sorted(needs.needs_of(item)):
        item.add_marker(pytest.mark.needs(*wanted))


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    for need in sorted(needs.needs_of(item)):
        needs.require(need)
    if item.config.getoption("only_skips"):
        pytest.fail("It would run, though what it needs should be out of reach.")


def pytest_terminal_summary(terminalreporter):
    reasons = Counter(report.longrepr[2] for report in terminalreporter.stats.get("skipped", []))
    for reason, count in reasons.most_common():
        terminalreporter.write_line(f"{count:4} {reason}")


@pytest.fixture(autouse=True)
def only_declared_servers(request, monkeypatch):
    """Else a test could pass wherever its server is installed, and raise everywhere else."""
    for need, server in (("postgresql", PostgreSQL), ("redis", Redis)):
        if need not in needs.needs_of(request.node):
            advice = f'Mark this test with `pytest.mark.needs("{need}")`.'
            monkeypatch.setattr(server, "start", lambda _, advice=advice: pytest.fail(advice))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("no_skips"):
        report.outcome = "failed"
    return report


@pytest.fixture(scope="session")
def shared():
    needs.require("shared")
    return needs.shared_folder()


@pytest.fixture
def owner(db, django_user_model):
    """An admin of `project`, but no superuser."""
    return django_user_model.objects.create_user("owner")


@pytest.fixture
def project(owner):
    return create_project("Health desk", owner, blind_percent=0)


@pytest.fixture
def join(project, django_user_model):
    def add_member(name, role=Role.ANNOTATOR):
        user = django_user_model.objects.create_user(name)
        project.memberships.create(user=user, role=role)
        return user

    return add_member


@pytest.fixture
def annotator(join):
    return join("annotator")


@pytest.fixture
def teammate(join):
    return join("teammate")


@pytest.fixture
def reviewer(join):
    return join("reviewer", Role.REVIEWER)


@pytest.fixture
def outsider(db, django_user_model):
    return django_user_model.objects.create_user("outsider")


@pytest.fixture
def client_of():
    def signed_in(user):
        client = Client()
        client.force_login(user)
        return client

    return signed_in


@pytest.fixture
def desk(project, monkeypatch, django_capture_on_commit_callbacks):
    return Desk(project, monkeypatch, lambda: django_capture_on_commit_callbacks(execute=True))


@pytest.fixture
def run_jobs(transactional_db):
    """Work through the waiting jobs of some queues, as their workers would."""
    autodiscover_modules("tasks")

    def drain(*queues):
        waiting = Job.objects.filter(state=Job.State.QUEUED, queue__in=queues).order_by("pk")
        while job := waiting.first():
            execute(job.pk, KINDS[job.kind].function)

    return drain


@pytest.fixture(scope="session")
def browser():
    needs.require("browser")
    path = needs.chromium()
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=path, args=["--disable-quic"])
        yield chromium
        chromium.close()


@pytest.fixture
def new_page(browser):
    """Open a page in a fresh browser profile. A script error or a breach of CSP fails the test.

    Give `wait_for_function` a function, `() => …`: a bare expression needs `eval`.
    """
    contexts, errors = [], []

    def note_breach(message):
        if "Content Security Policy" in message.text:
            errors.append(message.text)

    def open_page(**options):
        contexts.append(browser.new_context(**options))
        contexts[-1].on("console", note_breach)
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: errors.append(error))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert errors == []


@pytest.fixture
def page_of(live_server, new_page, client_of):
    """A page signed in as a user, whose relative URLs lead to the live test server."""

    def signed_in(user, **options):
        page = new_page(base_url=live_server.url, **options)
        cookie = client_of(user).cookies[settings.SESSION_COOKIE_NAME]
        page.context.add_cookies(
            [{"name": cookie.key, "value": cookie.value, "url": live_server.url}]
        )
        return page

    return signed_in


@pytest.fixture
def installation(tmp_path):
    installed = Installation(tmp_path)
    yield installed
    installed.close()


@pytest.fixture(scope="session")
def s3():
    with S3() as server:
        yield server


@pytest.fixture
def use_storage(settings, tmp_path, monkeypatch, request):
    """Become a machine whose home is new, and whose storage is at "home", "folder" or "s3"."""

    def become(home, place="home"):
        shared = {"home": "", "folder": str(tmp_path / "shared")}.get(place)
        if shared is None:
            server = request.getfixturevalue("s3")
            shared = f"s3://{server.BUCKET}/{tmp_path.name}"
            for name, value in server.environment.items():
                monkeypatch.setenv(name, value)
        settings.FACTCHECK_HOME = tmp_path / home
        settings.FACTCHECK_HOME.mkdir(exist_ok=True)
        settings.MEDIA_ROOT = settings.FACTCHECK_HOME / "storage"
        settings.DATASETS_DIR = settings.FACTCHECK_HOME / "datasets"
        settings.SHARED_STORAGE = shared
        settings.STORAGES = settings.STORAGES | {"default": storage_at(shared)}

    return become


@pytest.fixture
def public_data(settings, tmp_path):
    settings.DATASETS_DIR = write_public_data(tmp_path / "datasets")
    return settings.DATASETS_DIR
