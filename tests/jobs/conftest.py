import pytest

from jobs.kinds import JobKind


@pytest.fixture
def sent(monkeypatch):
    ids = []
    monkeypatch.setattr(JobKind, "send", lambda kind, job_id: ids.append(job_id) or True)
    return ids
