import hashlib
import socket
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest

from ml.records import SpanExample, SupportExample

TOPICS = [
    ("green tea", "lowers", "blood pressure"),
    ("daily walking", "improves", "deep sleep"),
    ("city noise", "raises", "stress hormones"),
    ("olive oil", "reduces", "joint pain"),
    ("warm winters", "increase", "tick numbers"),
    ("night shifts", "weaken", "working memory"),
    ("choir singing", "eases", "loneliness"),
    ("road dust", "worsens", "childhood asthma"),
]
FRAMES = [
    ("A new study found that {}.", "new study"),
    ("According to one trial, {}, doctors say.", "one trial"),
    ("Researchers report that {} (1).", "1"),
]


@pytest.fixture(scope="session")
def span_examples():
    examples = []
    for topic in TOPICS:
        claim = " ".join(topic)
        for frame, anchor in FRAMES:
            text = frame.format(claim)
            link, start = text.index(anchor), text.index(claim)
            spans = ((start, start + len(claim)),)
            examples.append(SpanExample(text, (link, link + len(anchor)), spans))
    return examples


@pytest.fixture(scope="session")
def support_examples():
    return [
        SupportExample(
            f"{cause} {verb} {effect}",
            ("We enrolled 90 adults.", f"We measured {effect}.", f"So {cause} {verb} {effect}."),
            (1.0, 2.5, 5.0),
        )
        for cause, verb, effect in TOPICS
    ]


@pytest.fixture
def file_server(tmp_path):
    """A loopback server, as (the folder that it serves, its URL)."""

    class Handler(SimpleHTTPRequestHandler):
        def send_response(self, code, message=None):
            super().send_response(code, message)
            # What the model hub adds to its answers.
            self.send_header("X-Repo-Commit", Path(self.path).parent.name)
            self.send_header("ETag", hashlib.sha1(self.path.encode()).hexdigest())
            if code == 404:
                known = Path(self.translate_path(self.path)).parent.is_dir()
                self.send_header("X-Error-Code", "EntryNotFound" if known else "RepoNotFound")

        def log_message(self, *args):
            pass

    root = tmp_path / "served"
    root.mkdir()
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=root)) as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield root, f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def dead_url():
    """The address of a port that this test holds, and on which nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"
