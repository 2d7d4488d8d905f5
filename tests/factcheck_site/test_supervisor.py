"""What `serve` does differently on macOS, as far as that can be run elsewhere."""

import os
import signal
import socket
import sys
from types import SimpleNamespace

import pytest

from factcheck_site import supervisor


@pytest.fixture(autouse=True)
def on_a_mac(monkeypatch):
    mac = SimpleNamespace(platform="darwin", executable=sys.executable)
    monkeypatch.setattr(supervisor, "sys", mac)


def test_a_child_is_stopped_when_its_parents_end_of_the_pipe_closes():
    child = supervisor.Child("sleeper", ["timeit", "import time; time.sleep(60)"])
    child.start()
    try:
        child.guard.communicate(timeout=30)
        assert child.process.wait(30) == -signal.SIGTERM
    finally:
        child.process.kill()


def test_web_workers_do_not_ask_the_system_for_proxies_and_keep_the_users_own(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    with socket.socket() as listener:
        assert supervisor.web_server(listener, []).environment["no_proxy"] == "*"
        monkeypatch.setenv("HTTPS_PROXY", "http://proxy.example")
        assert "no_proxy" not in supervisor.web_server(listener, []).environment
