import pytest

from corpus.projects import create_project


@pytest.fixture
def other_project(owner):
    return create_project("Climate desk", owner, blind_percent=0)
