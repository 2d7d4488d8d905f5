"""“This story is about this paper”: on the Check page, in the API, in a footer and in `verify`."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.urls import reverse

from corpus import limits
from corpus.articles import store_article
from corpus.fulltext.supplied import store_paper_file
from corpus.library import paste_abstract
from corpus.models import Article, Citation, Paper, Scope
from corpus.reading import read_article
from corpus.scopes import widen
from jobs.models import Queue
from tests.support.papers import ABSTRACT, DOI, STORY, TITLE, paper_jats, paper_text
from tests.support.replay import Record, Response, server, services
from verification.pipeline.story import place_sentences, record_placing

__all__ = ["server", "services"]

OTHER_ABSTRACT = (
    "We followed 900 bakers for six years, and counted the loaves that each of them ate. Rye bread "
    "was linked to fewer colds in winter, while wheat bread was linked to nothing at all."
)
LINK = f"https://doi.org/{DOI}"


def jats(**options):
    return SimpleUploadedFile("proof.xml", paper_jats(**options))


def papers_of(article):
    return [str(each.paper or each) for each in article.about]


def reported(article):
    """The paper of each sentence that reports one without citing it."""
    record_placing(place_sentences(article))
    cited = Citation.objects.checked().filter(sentence__article=article, origin="story")
    return {each.sentence.text: each.paper for each in cited}


@pytest.fixture
def desk(reviewer, client_of):
    return client_of(reviewer)


@pytest.fixture
def check(project, desk):
    url = reverse("verification:check", args=[project.slug])
    return lambda text=STORY, **fields: desk.post(url, {"text": text, **fields}, follow=True)


@pytest.mark.parametrize("given", [lambda: jats(doi=""), paper_text], ids=["file", "pasted"])
def test_a_paper_with_no_identifier_is_the_whole_storys_paper(project, check, given):
    page = check(about=given(), claims="cited")
    article, paper = Article.objects.get(), Paper.objects.get()
    assert (article.claims, paper.project, paper.doi) == (Scope.STORY, project, "")
    assert paper.full_texts.get().passages.filter(text__contains="6.1 mmHg").exists()
    assert reported(article)["Nettle tea lowers blood pressure in night porters"] == paper
    assert TITLE in page.text


def test_files_addresses_and_text_can_be_mixed_and_each_paper_counts_once(check):
    for _ in range(2):
        check(about=[jats(), f"doi:{DOI}\n  31234567\n\nwww.journal.example/rye", OTHER_ABSTRACT])
    assert papers_of(Article.objects.get()) == [
        TITLE,
        "Untitled paper",
        "https://pubmed.ncbi.nlm.nih.gov/31234567/",
        "https://www.journal.example/rye",
    ]


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ("Nettle tea, The Lancet", "is no DOI, PMID or web address"),
        (SimpleUploadedFile("proof.pdf", b"<html>Sign in</html>"), "“proof.pdf” is not a PDF"),
        (SimpleUploadedFile("empty.txt", b""), "“empty.txt”"),
        (SimpleUploadedFile("a.ris", b"TY  - JOUR\nTI  - Tea\nER  - \n"), "a list of references"),
        (SimpleUploadedFile("a.csv", b"doi,abstract\n10.5555/a1,Tea helps."), "is a table"),
        ("\n".join(f"10.5555/tea.{number}" for number in range(11)), "10 papers at most"),
    ],
)
def test_what_is_no_paper_is_refused_and_the_story_is_kept_in_the_form(check, given, cause):
    page = check(about=given)
    assert cause in page.context["form"].errors["about"][0]
    assert "night porters" in page.text
    assert not Article.objects.exists()


def test_a_file_that_holds_only_a_doi_is_not_taken_for_the_papers_text(check):
    check(about=SimpleUploadedFile("paper.txt", f"{DOI}\r\n".encode("utf-8-sig")))
    assert papers_of(Article.objects.get()) == [LINK]


def test_an_address_may_lead_to_a_record_or_to_the_file_itself(run_jobs, check, server, services):
    services.hold(Record(pmid="7", title="Rye and colds", abstract=OTHER_ABSTRACT))
    file = server.on("/proof", Response(paper_jats(doi="")))
    check(about=f"PMID: 7\n{file}\n{server.url}/gone")
    run_jobs(Queue.INTAKE)
    record, whole, gone = Article.objects.get().about
    assert (record.paper.title, record.paper.project) == ("Rye and colds", None)
    assert (whole.paper.title, whole.paper.full_texts.count()) == (TITLE, 1)
    assert gone.state == Citation.State.NOT_FOUND


def test_a_story_that_must_be_fetched_keeps_its_paper(run_jobs, check, server, services):
    check(server.on("/story", Response(f"<p>{STORY}</p>")), about=jats())
    run_jobs(Queue.INTAKE)
    assert Article.objects.get().about.get().paper.full_texts.get().passages.count() > 5


def test_a_supplied_paper_takes_the_place_of_its_record(run_jobs, check, services):
    services.hold(Record(pmid="7", doi=DOI, abstract=ABSTRACT))
    story = f"{STORY}\n\nThe trial [found no harm]({LINK})."
    check(story, about=DOI)
    run_jobs(Queue.INTAKE)
    check(story, about=jats())
    assert {each.paper.project_id is None for each in Citation.objects.all()} == {False}
    assert Article.objects.get().about.count() == 1


def test_a_new_version_keeps_its_papers_unless_it_brings_others(check):
    check(about=jats())
    check(f"{STORY} It is cheap.", claims="cited")
    check(f"{STORY} It is free.", about=OTHER_ABSTRACT)
    versions = Article.objects.order_by("version")
    assert list(map(papers_of, versions)) == [[TITLE], [TITLE], ["Untitled paper"]]
    assert versions[1].claims == Scope.STORY


def test_a_paper_can_be_added_later_and_removed(project, check, desk):
    check(claims="cited")
    article = Article.objects.get()
    adding = reverse("verification:add_about", args=[project.slug, article.pk])
    assert "Choose a file" in desk.post(adding, {"about": " "}).text
    desk.post(adding, {"about": jats()})
    assert reported(article)
    ids = [project.slug, article.pk, article.about.get().pk]
    desk.post(reverse("verification:remove_about", args=ids))
    assert not reported(article)


def test_a_corrected_abstract_stays_with_its_paper_that_has_no_identifier(check):
    check(about=jats(doi=""))
    paste_abstract(Article.objects.get().about.get(), OTHER_ABSTRACT)
    assert Paper.objects.get().abstracts.count() == 2


def test_the_api_takes_the_same_papers(project, desk, monkeypatch):
    api, as_json = f"/api/v1/projects/{project.slug}", {"content_type": "application/json"}
    files = [jats(), SimpleUploadedFile("rye.txt", OTHER_ABSTRACT.encode("utf-16"))]
    sent = desk.post(f"{api}/checks/", {"text": STORY, "about": [*files, "PMID: 7"]}).json()
    story = f"{api}/articles/{sent['article']['id']}"
    about = desk.post(f"{story}/about/", {"about": "PMID: 8"}, **as_json).json()["about"]
    assert [each["state"] for each in about] == ["resolved", "resolved", "pending", "pending"]

    monkeypatch.setattr(limits, "MAX_PAPERS_OF_STORY", 4)
    for given, cause in [(["PMID: 9"], "4 papers at most"), ([7], "a string or a file")]:
        assert cause in desk.post(f"{story}/about/", {"about": given}, **as_json).json()["error"]
    assert desk.delete(f"{story}/about/{about[0]['id']}/").status_code == 204
    assert desk.get(f"{story}/").json()["about"] == about[1:]


UNLINKED = "\n\n".join(
    f"{name}, J. ({year}). Tea and sleep in {name}'s town. Invented Medicine, 3, 44-50."
    for name, year in [("Lee", 2020), ("Wu", 2019), ("Zed", 2001)]
)


def listed(count):
    return "\n".join(f"{n}. Lee J. Tea. 2020. doi:10.5555/tea.{n}" for n in range(1, count + 1))


@pytest.mark.parametrize(
    ("footer", "count"),
    [
        (f"Journal reference: Invented Medicine, DOI: {DOI}", 1),
        (f"More information: Quill A et al., Nettle tea (2031). [DOI]({LINK}), [PDF]({LINK})", 1),
        (f"Source: [Invented Medicine]({LINK})", 1),
        (f"## Journal references\n\n{listed(3)}", 3),
        (f"## References\n\n{listed(3)}", 0),
        (f"It is old news (Lee, 2020; Wu, 2019).\n\n## References\n\n{UNLINKED}", 0),
        (f"Further reading: [Tea through the ages]({LINK})", 0),
    ],
)
def test_a_footer_names_the_storys_papers_unless_it_lists_background(project, footer, count):
    article, _ = store_article(project, read_article(f"{STORY}\n\n{footer}"), claims=Scope.CITED)
    assert not article.about.exists()
    widen(article, Scope.STORY)
    assert article.about.count() == count


@pytest.mark.parametrize("reference", [f"DOI: {DOI}", f"Quill A, et al. {TITLE}. Inv Med. 2031."])
def test_a_story_is_checked_against_the_paper_in_its_footer(
    project, run_jobs, check, services, reference
):
    check(f"{STORY}\n\nJournal reference: {reference}", claims="story")
    store_paper_file(project, "proof.xml", paper_jats())
    run_jobs(Queue.INTAKE)
    found = reported(Article.objects.get())
    assert len(found) >= 3
    assert set(found.values()) == {Paper.objects.get(doi=DOI)}


@pytest.mark.parametrize(
    ("given", "cause"), [("missing.pdf", "Cannot read missing.pdf"), ("", "--about is empty")]
)
def test_verify_names_a_paper_that_it_cannot_read(db, tmp_path, given, cause):
    (tmp_path / "story.md").write_text(STORY)
    with pytest.raises(CommandError, match=cause):
        call_command("verify", tmp_path / "story.md", "--about", given)


def test_verify_says_which_paper_it_did_not_find(transactional_db, tmp_path, capsys):
    (tmp_path / "story.md").write_text(STORY)
    call_command("verify", tmp_path / "story.md", "--about", DOI, "--offline")
    printed = capsys.readouterr()
    assert f"{LINK}: The library has no abstract" in printed.err
    assert "UNCHECKED    Nettle tea lowers blood pressure" in printed.out
