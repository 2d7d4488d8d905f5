import socket

import pytest
from django.core.cache import cache

from tests.support.newsroom import RECIPE, build_newsroom


@pytest.fixture
def encoders(settings, tmp_path):
    """A folder in the hub's place."""
    settings.ENCODERS_DIR = tmp_path / "encoders"
    (settings.ENCODERS_DIR / RECIPE.encoder).mkdir(parents=True)
    (settings.ENCODERS_DIR / RECIPE.encoder / "config.json").write_text("{}")


@pytest.fixture
def sealed(encoders, settings, monkeypatch):
    """Offline. Any connection fails the test."""
    attempts = []

    def refuse(*arguments, **_):
        attempts.append(arguments)
        raise OSError("This test may open no connection.")

    settings.OFFLINE = True
    monkeypatch.setattr(socket.socket, "connect", refuse)
    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    yield
    assert attempts == []


@pytest.fixture
def room(db, sealed, public_data, settings):
    settings.API_RATES = dict.fromkeys(settings.API_RATES, "")
    # It saves a query on each of thousands of requests, and a sign-out then writes nothing.
    settings.SESSION_ENGINE = "django.contrib.sessions.backends.signed_cookies"
    cache.clear()
    return build_newsroom()
