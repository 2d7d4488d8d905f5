import pytest

from annotations import paging
from annotations.paging import page_of, tally
from corpus.models import Article


@pytest.fixture
def articles(project, monkeypatch):
    monkeypatch.setattr(paging, "MOST_COUNTED", 4)
    Article.objects.bulk_create(Article(project=project, digest=n, title=n) for n in "abcdefghi")
    return project.articles.order_by("pk")


def test_a_count_that_stopped_early_says_so(articles):
    assert str(tally(articles)) == "4+"
    assert str(tally(articles.filter(title__lt="e"))) == "4"


def test_every_row_can_be_reached_and_the_last_pages_know_the_total(articles):
    pages = [page_of(articles, 2, str(number)) for number in range(1, 6)]
    assert "".join(row.title for page in pages for row in page) == "abcdefghi"
    assert [page.has_next() for page in pages] == [True] * 4 + [False]
    assert [page.paginator.is_open_ended for page in pages] == [True] * 3 + [False] * 2


@pytest.mark.parametrize(("asked", "given"), [(None, 1), ("x", 1), ("-3", 1), ("9" * 30, 5)])
def test_an_odd_page_number_gives_the_nearest_page(articles, asked, given):
    assert page_of(articles, 2, asked).number == given
