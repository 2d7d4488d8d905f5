import pytest
from django.test import TestCase

from corpus.drafts import PaperDraft
from corpus.fulltext.addresses import paper_url, passage_url
from corpus.fulltext.reading import read_paper
from corpus.fulltext.storing import add_full_text, full_texts_of
from corpus.fulltext.supplied import store_paper_file
from corpus.models import FullText, Passage
from corpus.papers import save_papers
from corpus.projects import create_project
from corpus.signals import full_texts_added
from tests.support.papers import ABSTRACT, SECTIONS, TITLE, paper_jats, paper_text

pytestmark = pytest.mark.django_db


@pytest.fixture
def member(client, django_user_model):
    user = django_user_model.objects.create_user("member")
    client.force_login(user)
    return user


@pytest.fixture
def desk(member):
    desk = create_project("Desk")
    desk.memberships.create(user=member)
    return desk


def test_a_file_with_no_identifier_becomes_a_paper_with_an_abstract_and_a_body(desk):
    heard = []

    def listen(paper_ids, **_):
        heard.extend(paper_ids)

    full_texts_added.connect(listen)
    with TestCase.captureOnCommitCallbacks(execute=True):
        paper = store_paper_file(desk, "paper.txt", paper_text().encode())
        assert heard == []
        assert store_paper_file(desk, "again.txt", paper_text().encode()) == paper

    assert (paper.project, paper.title, paper.doi, heard) == (desk, TITLE, "", [paper.pk])
    assert " ".join(map(str, paper.abstracts.get().passages.all())) == ABSTRACT
    first = paper.full_texts.get().passages.first()
    assert (first.text, first.section, first.cites_others) == (
        "Night work raises the risk of stroke by 30%.",
        "Introduction",
        True,
    )


def test_the_newest_counts_and_an_earlier_one_still_opens(desk, client):
    paper = store_paper_file(desk, "proof.xml", paper_jats(sections=SECTIONS[:2]))
    earlier = paper.full_texts.get().passages.first()
    store_paper_file(desk, "final.xml", paper_jats())

    assert full_texts_of([paper], desk) == {paper.pk: paper.full_texts.latest("pk")}
    page = client.get(passage_url(desk, earlier)).text
    assert "earlier version" in page
    assert "mild rash" not in page
    assert "mild rash" in client.get(paper_url(desk, paper)).text


def test_one_that_a_user_supplied_for_a_shared_paper_stays_in_that_project(desk, member, client):
    other = create_project("Other", member)
    [shared] = save_papers(None, [PaperDraft(title=TITLE, pmid="7")])
    ours = add_full_text(shared, read_paper("a.xml", paper_jats()), desk.pk)
    assert full_texts_of([shared], other) == {}
    assert client.get(paper_url(other, shared)).status_code == 404

    theirs = add_full_text(shared, read_paper("b.xml", paper_jats(sections=SECTIONS[:1])), other.pk)

    assert full_texts_of([shared], desk) == {shared.pk: ours}
    assert client.get(passage_url(other, ours.passages.first())).status_code == 404
    desk.delete()
    assert list(FullText.objects.all()) == [theirs]


def test_the_page_opens_at_a_passage_among_its_neighbours(desk, client):
    sections = [*SECTIONS, (1, "<b>Notes</b>", ["<script>alert(1)</script> is text."])]
    store_paper_file(desk, "paper.xml", paper_jats(sections=sections))
    passage = Passage.objects.get(text__startswith="Systolic pressure fell")

    url = passage_url(desk, passage)
    page = client.get(url).text

    assert url.endswith("#passage")
    assert f'<mark id="passage">{passage.text}</mark> The difference was the same' in page
    assert page.count("<h2>Results</h2>") == page.count("<h3>Blood pressure</h3>") == 1
    assert "CC BY 4.0" in page
    assert "&lt;script&gt;alert(1)" in page
    assert "<b>Notes" not in page
    in_abstract = Passage.objects.get(text__startswith="We randomly")
    assert '<mark id="passage">We randomly' in client.get(passage_url(desk, in_abstract)).text
    assert passage_url(desk, Passage.objects.create(text="Found by a search.")) == ""
