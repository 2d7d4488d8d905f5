import pytest
from django.db import IntegrityError, transaction

from corpus.bulk import FEWEST_COPIED, insert
from corpus.models import Article, Sentence

AWKWARD = 'Tab\there,\r\n\\N \\. "😀"'


def articles(project, digests):
    return [Article(project=project, digest=digest, title=AWKWARD) for digest in digests]


def test_inserted_rows_read_back_as_they_were_given(project):
    made = articles(project, map(str, range(FEWEST_COPIED)))
    sentences = [
        Sentence(article=each, position=0, text=AWKWARD, other_links=[[0, 1, AWKWARD]])
        for each in made
    ]
    for rows in (made, sentences):
        model = type(insert(rows)[0])
        names = [field.attname for field in model._meta.concrete_fields]
        given = [{name: getattr(row, name) for name in names} for row in rows]
        assert list(model.objects.order_by("pk").values()) == given
    assert Article.objects.create(project=project, digest="next").pk > made[-1].pk


def test_the_id_of_a_deleted_row_is_not_given_again(project):
    last = insert(articles(project, map(str, range(FEWEST_COPIED))))[-1].pk
    Article.objects.all().delete()
    assert insert(articles(project, map(str, range(FEWEST_COPIED))))[0].pk > last


def test_a_broken_constraint_raises_djangos_error(project):
    with pytest.raises(IntegrityError), transaction.atomic():
        insert(articles(project, "a" * FEWEST_COPIED))
