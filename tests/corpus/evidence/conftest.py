import json

import pytest

from corpus.evidence import add_documents, retrieve
from tests.support.search import set_up_services


@pytest.fixture
def shelve(project):
    """Add a document for each text, or for each row."""

    def add(*rows, to=project):
        lines = (json.dumps({"text": row} if isinstance(row, str) else row) for row in rows)
        return add_documents(to, "\n".join(lines).encode(), "rows.jsonl")

    return add


@pytest.fixture
def found(project):
    def texts(claim, within=project, **options):
        return [passage.text for passage in retrieve(within, claim, **options).passages]

    return texts


@pytest.fixture
def web(server, settings):
    set_up_services(server, settings)
    return server
