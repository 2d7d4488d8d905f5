import os
import signal
import socket
from urllib.parse import urlsplit

import psutil
import pytest
import requests

from tests.support.stack import wait_for

pytestmark = pytest.mark.stack


def all_workers_up(installation):
    return all(installation.health()["workers"].values())


def test_serve_runs_everything_restarts_what_dies_and_stops_on_ctrl_c(installation):
    installation.serve()
    wait_for(lambda: all_workers_up(installation), "the workers")
    assert (installation.home / "secret_key").stat().st_mode & 0o077 == 0
    assert "Create the admin" in requests.get(installation.setup_link, timeout=60).text
    assert requests.get(f"{installation.url}/static/css/site.css", timeout=60).ok
    assert "FAILED" not in installation.run("doctor", "--only", "database", "workers").stdout

    supervisor = psutil.Process(installation.server.pid)
    web = [each for each in supervisor.children(recursive=True) if "gunicorn" in each.cmdline()]
    assert web
    assert not any("torch" in area.path for each in web for area in each.memory_maps())

    [killed] = installation.worker_pids("intake")
    os.kill(killed, signal.SIGKILL)
    wait_for(lambda: installation.worker_pids("intake") - {killed}, "a new intake worker")

    children = supervisor.children(recursive=True)
    address = urlsplit(installation.url)
    with socket.create_connection((address.hostname, address.port)) as slow_client:
        slow_client.sendall(b"GET / HTTP/1.1\r\n")
        installation.health()
        assert installation.press_ctrl_c() == 0
    assert psutil.wait_procs(children, timeout=30)[1] == []
    assert "Traceback" not in installation.log
    assert "SIGKILL" not in installation.log


def test_a_port_in_use_is_named(installation):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        failed = installation.run("serve", "--port", port, check=False)
    assert failed.returncode == 1
    assert f"Cannot listen on 127.0.0.1, port {port}" in failed.stderr


def test_a_database_that_is_down_is_named(installation):
    with socket.socket() as unserved:
        unserved.bind(("127.0.0.1", 0))
        address = f"postgres://nobody@127.0.0.1:{unserved.getsockname()[1]}/factcheck"
        installation.environment["DATABASE_URL"] = address
        failed = installation.run("serve", "--port", "0", check=False)
    assert failed.returncode == 1
    assert "DATABASE_URL" in failed.stderr
    assert "Traceback" not in failed.stderr


def test_nothing_is_restored_under_a_web_server_with_no_workers(installation):
    installation.serve("--workers")
    installation.run("backup", "site.zip")
    refused = installation.run("restore", "site.zip", "--replace", check=False)
    assert refused.returncode == 1
    assert "A web server is using this database" in refused.stderr

    assert installation.press_ctrl_c() == 0
    installation.run("restore", "site.zip", "--replace")
