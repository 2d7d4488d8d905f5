import pytest
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext

from corpus import search
from corpus.models import Article, Citation, Paper, Sentence

PATHS = ["sentence__text", "sentence__article__title", "paper__title"]
TEXTS = ['CAFÉ "owners" gain 10%.', "Tea_time helps.", "Decaffeinated tea helps."]


@pytest.fixture
def links(project):
    made = []
    for number, text in enumerate(TEXTS):
        article = Article.objects.create(project=project, digest=number, title=f"Story {number}")
        sentence = article.sentences.create(position=0, text=text)
        made.append(Citation.objects.create(sentence=sentence, start=0, end=1))
    made[1].paper = Paper.objects.create(title="Kettles", pmid="1")
    made[1].save()
    return made


def found(text):
    return list(search.containing(Citation.objects.order_by("pk"), text, PATHS))


@pytest.mark.parametrize("most", [0, 1000], ids=["common", "rare"])
def test_any_part_of_a_text_is_found_literally_and_in_any_case(links, monkeypatch, most):
    monkeypatch.setattr(search, "MOST_NARROWED", most)
    cafe, tea, decaf = links
    assert found("café") == found('é "own') == found("10%") == found("%") == [cafe]
    assert found("a_t") == found("KETTLE") == found("story 1") == [tea]
    assert found("caffein") == [decaf]
    assert found("helps") == [tea, decaf]
    assert found("zeppelin") == found("c.f") == found('" OR "tea') == found("helps tea") == []


def test_the_index_follows_changes(links):
    Paper.objects.update(title="Samovars")
    links[0].sentence.article.delete()
    assert (found("samovar"), found("kettle"), found("owners")) == ([links[1]], [], [])


def test_a_rare_word_is_looked_up_in_the_index(links):
    with CaptureQueriesContext(connection) as queries:
        assert search.containing(Citation.objects.all(), "zeppelin", PATHS[:1]).count() == 0
    [sql] = [query["sql"] for query in queries]
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("SET LOCAL enable_seqscan = off")
        cursor.execute(f"EXPLAIN {'QUERY PLAN ' * (connection.vendor == 'sqlite')}{sql}")
        assert "search_sentence__text" in str(cursor.fetchall())


@pytest.mark.django_db(transaction=True)
def test_the_index_outlasts_a_migration_that_remakes_the_table(links):
    column = Sentence._meta.get_field("paragraph")
    with connection.schema_editor() as editor:
        if connection.vendor == "sqlite":
            editor._remake_table(Sentence, alter_fields=[(column, column)])
    Sentence.objects.filter(pk=links[0].sentence_id).update(text="Written meanwhile.")
    call_command("migrate", verbosity=0, skip_checks=True)
    Sentence.objects.filter(pk=links[1].sentence_id).update(text="Written later.")
    assert found("written") == links[:2]
