import json
from dataclasses import replace
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from corpus import tasks
from corpus.articles import cite_link, store_article, store_articles
from corpus.domains import seed_domains
from corpus.drafts import ArticleDraft, Link, SentenceDraft
from corpus.models import Article, Citation, ResearchDomain, Sentence
from corpus.projects import create_project
from corpus.reading import read_article
from corpus.resolution import resolve_project
from corpus.signals import article_replaced
from jobs.errors import UserError
from tests.support.replay import Response

STORY = (
    "# Tea\n\nTea [helps](https://pubmed.gov/11), says [a lab](https://lab.example/papers/tea). "
    "It is cheap. It is warm. It is old."
)


def test_research_links_become_citations_and_the_rest_are_kept(project, announced):
    store_article(project, read_article(STORY))
    citation = Citation.objects.get()
    assert (citation.anchor, citation.state) == ("helps", "pending")
    assert citation.sentence.other_links == [[16, 21, "https://lab.example/papers/tea"]]
    assert announced == [[citation.pk]]
    assert resolve_project.latest(project_id=project.pk)


def test_the_same_article_is_stored_once_in_each_project(project):
    first, _ = store_article(project, read_article(STORY))
    again = read_article(STORY.replace("/tea", "/tea?utm_source=x").encode("utf-16"), name="b.md")
    assert store_article(project, again) == (first, False)
    assert store_article(create_project("Another desk"), again)[1]


@pytest.mark.parametrize("url", ["https://news.example/tea", ""])
def test_a_changed_article_is_a_new_version(transactional_db, project, url):
    replaced = []

    def note(article_id, **_):
        replaced.append(article_id)

    article_replaced.connect(note)
    old, _ = store_article(project, read_article(STORY, url=url))
    new, created = store_article(project, read_article(STORY.replace("cheap", "dear"), url=url))
    old.refresh_from_db()
    assert (created, new.version, old.replaced_by, replaced) == (True, 2, new, [old.pk])
    assert old.sentences.filter(text="It is cheap.").exists()


@pytest.mark.parametrize("url", ["https://news.example/tea", ""])
def test_a_story_that_is_changed_back_is_a_new_version_again(project, url):
    first, second = (read_article(s, url=url) for s in (STORY, STORY.replace("cheap", "dear")))
    store_articles(project, [first, second])
    assert not any(is_new for _, is_new in store_articles(project, [first, second]))

    third, created = store_article(project, first)
    assert (created, third.version) == (True, 3)
    assert project.articles.get(replaced_by=None) == third
    assert store_article(project, first) == (third, False)


def test_another_story_under_the_same_title_is_no_version(project):
    store_article(project, read_article(STORY))
    other, _ = store_article(project, read_article("# Tea\n\nPrices rose. Farms shut. Rain came."))
    assert other.version == 1


def test_many_articles_take_few_queries_and_keep_their_order(
    project, django_assert_max_num_queries
):
    drafts = [
        ArticleDraft(
            (SentenceDraft(f"Tea {number}.", (Link(0, 3, f"https://x.example/{number}"),)),)
        )
        for number in [*range(100), 0]
    ]
    with django_assert_max_num_queries(30):
        stored = store_articles(project, drafts, every_link_cites=True)
    assert [created for _, created in stored] == [True] * 100 + [False]
    assert [each.text for each in Sentence.objects.all()] == [f"Tea {n}." for n in range(100)]
    assert Citation.objects.count() == 100


def test_nul_and_lone_surrogates_are_replaced_without_moving_links(project):
    sentence = SentenceDraft("\0\ud83d tea", (Link(3, 6, "https://pubmed.gov/11?\0\udc00"),))
    other = replace(sentence, links=(Link(3, 6, "https://x.example/%00\0\udc00"),))
    draft = ArticleDraft((sentence, other), "\0", "https://x.example/%00\ud800", "\udfff")
    store_article(project, draft)
    assert Citation.objects.get().anchor == "tea"
    assert Sentence.objects.first().text == " \ufffd tea"


def test_a_link_outside_its_sentence_stores_nothing(project):
    with pytest.raises(UserError, match="outside its sentence"):
        store_article(project, ArticleDraft((SentenceDraft("Tea", (Link(2, 9, "x"),)),)))
    assert not Article.objects.exists()


def test_another_link_can_be_made_a_citation_once(project):
    store_article(project, read_article(STORY))
    sentence = Citation.objects.get().sentence
    [link] = sentence.other_links
    assert cite_link(sentence, *link) == cite_link(sentence, *link)
    assert (sentence.citations.count(), Sentence.objects.get(pk=sentence.pk).other_links) == (2, [])
    with pytest.raises(UserError, match="no such link"):
        cite_link(sentence, 0, 3, "https://else.example")


def test_an_admins_domains_count_and_a_removal_sticks(project, admin_client):
    admin_client.post("/admin/corpus/researchdomain/add/", {"name": "https://www.Lab.example/x"})
    ResearchDomain.objects.get(name="bmj.com").delete()
    seed_domains()
    store_article(project, read_article(f"{STORY} See https://gut.bmj.com/content/1/2/3."))
    assert [citation.anchor for citation in Citation.objects.all()] == ["helps", "a lab"]


def test_the_default_domains_come_back_after_a_flush(transactional_db):
    call_command("flush", interactive=False)
    assert ResearchDomain.objects.filter(name="bmj.com").exists()


def test_the_fetch_job_stores_a_page_or_says_why_not(project, owner, server, services, run_jobs):
    asked = {"project_id": project.pk, "user_id": owner.pk}
    good = tasks.fetch_article.enqueue(url=server.on("/tea", Response(STORY)), **asked)
    bad = tasks.fetch_article.enqueue(url=server.on("/pdf", Response("%PDF-1.7")), **asked)
    run_jobs("intake")
    good.refresh_from_db()
    bad.refresh_from_db()
    assert good.result == {"article_id": Article.objects.get(added_by=owner).pk, "created": True}
    assert "is a PDF" in bad.error


def test_the_citations_command_lists_research_links_and_asks_no_service(db, tmp_path, services):
    path, out = tmp_path / "tea.md", StringIO()
    path.write_text(f"{STORY}\n\n## References\n\nLind. https://doi.org/abcd")
    call_command("citations", str(path), stdout=out)
    first, second = map(json.loads, out.getvalue().splitlines())
    assert first == {
        "sentence": "Tea helps, says a lab.",
        "start": 4,
        "end": 9,
        "url": "https://pubmed.gov/11",
        "ids": {"pmid": "11"},
        "kind": "body",
    }
    assert (second["ids"], second["kind"]) == ({}, "reference")
    assert (services.request_count, services.doi.requests) == (0, [])

    path.write_bytes(b"")
    with pytest.raises(CommandError, match="is empty"):
        call_command("citations", str(path))
