"""Every rating item lists its passages as evidence rows, wherever they came from."""

import pytest
from django.db import IntegrityError, connection, transaction
from django.db.migrations.executor import MigrationExecutor

from annotations.items.claims import new_rating_item
from annotations.items.evidence import add_rating_items
from annotations.items.imported import CitedClaim, rating_items
from annotations.models import Evidence, Item
from corpus.models import Passage
from tests.support import uncited
from tests.support.builders import (
    CLAIM,
    PASSAGES,
    make_abstract,
    make_span_item,
    rating_item,
    spans,
)

OTHER = ("Tea drinkers were followed.", "Tea made no difference.")


def listed(item):
    return list(Evidence.objects.filter(item=item).values_list("position", "passage__text"))


@pytest.fixture
def items(project):
    """A cited claim, the same claim as a file rated it on another abstract, and an uncited one."""
    marked = make_span_item(project, suggested=CLAIM)
    [claim] = spans(marked, CLAIM)["claims"]
    given = CitedClaim(marked.citation_id, claim, make_abstract(project, OTHER).pk)
    found = uncited.find_evidence(uncited.detect(uncited.make_story(project)))
    return {
        rating_item(marked): PASSAGES,
        rating_items(project, [given])[0]: OTHER,
        found: uncited.EVIDENCE,
    }


def test_each_route_to_evidence_lists_its_passages_in_order(items):
    for item, texts in items.items():
        assert listed(item) == list(enumerate(texts))
        assert item.passage_texts == texts


def test_further_passages_follow_the_abstract(project):
    claim = rating_item(make_span_item(project, suggested=CLAIM)).claim
    body = Passage.objects.create(project=project, text="Table 2 gives the risks.")
    new = new_rating_item(project, claim, make_abstract(project, OTHER).pk, Item.State.RETIRED)
    [item] = add_rating_items([(new, [body])])
    assert listed(item) == list(enumerate([*OTHER, body.text]))


def test_an_items_passages_take_one_query(items, django_assert_num_queries):
    for item in Item.objects.filter(kind=Item.Kind.RATING):
        with django_assert_num_queries(1):
            assert item.passage_texts == items[item]


@pytest.mark.django_db(transaction=True)
def test_evidence_is_deleted_only_with_its_project(project, items):
    with pytest.raises(IntegrityError), transaction.atomic():
        project.passages.all().delete()
    project.delete()
    assert (Evidence.objects.count(), Passage.objects.count()) == (0, 0)


@pytest.mark.django_db(transaction=True)
def test_the_migration_lists_the_abstracts_of_stored_items(items):
    newest = MigrationExecutor(connection).loader.graph.leaf_nodes()
    try:
        MigrationExecutor(connection).migrate([("annotations", "0001_initial")])
        with connection.cursor() as cursor:
            cursor.execute("SELECT count(*) FROM annotations_evidence")
            assert cursor.fetchone() == (len(uncited.EVIDENCE),)
    finally:
        MigrationExecutor(connection).migrate(newest)
    assert [listed(item) for item in items] == [list(enumerate(each)) for each in items.values()]
