import pytest

from tests.support.workbench import Workbench


@pytest.fixture
def bench_of(page_of, project):
    return lambda user, **options: Workbench(page_of(user, **options), project)


@pytest.fixture
def bench(bench_of, annotator):
    return bench_of(annotator)
