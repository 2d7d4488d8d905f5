"""A confidential check reaches no outside service. Each is a server here that records requests."""

import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.urls import reverse

from annotations.review.items import mark_as_claim
from corpus.evidence.library import newest_abstracts
from corpus.evidence.sources import choose_sources
from corpus.models import Article, Paper
from corpus.projects import create_project
from jobs.errors import UserError
from jobs.kinds import KINDS
from jobs.models import Job, Queue
from tests.support.papers import DOI, STORY, paper_jats
from tests.support.replay import Record, server, services
from tests.support.search import set_up_services
from verification.pipeline.checks import start_check, try_again

__all__ = ["server", "services"]

UNCITED = "Hotels employ ninety thousand porters."


@pytest.fixture
def heard(project, server, services, settings):
    """Gives every request that a paper service, a search engine or a linked site has had."""
    set_up_services(server, settings)
    # Also any service that is added later.
    for name in dir(settings):
        if name.endswith("_URL") and str(getattr(settings, name)).startswith("https://"):
            setattr(settings, name, f"{server.url}/{name}/")
    choose_sources(project, ["library", "wikipedia", "searxng", "brave", "google"])
    services.hold(Record(pmid="4242", abstract="Nettles sting."))
    servers = [server, services.doi, *services.all.values()]
    return lambda: " ".join(f"{it.path} {it.query}" for each in servers for it in each.requests)


@pytest.fixture
def draft(server):
    """It has each thing that an ordinary check would ask about."""
    return (
        f"{STORY}\n\nNettles [sting](https://pubmed.ncbi.nlm.nih.gov/4242/). Porters sleep badly "
        f"(Marlow et al., 2019).\n\n{UNCITED}\n\nJournal reference: DOI: 10.5555/footer.1"
    )


@pytest.fixture
def check(project, reviewer, client_of, draft, server):
    client, url = client_of(reviewer), reverse("verification:check", args=[project.slug])

    def send(text=draft, **fields):
        about = [SimpleUploadedFile("proof.xml", paper_jats()), f"{server.url}/supplement.pdf"]
        return client.post(url, {"text": text, "about": about, **fields}, follow=True)

    return send


@pytest.fixture
def do_all_work(run_jobs, reviewer):
    """The check's look-ups and searches, another try, and then every scheduled job."""

    def work():
        for article in Article.objects.filter(replaced_by=None):
            mark_as_claim(article.sentences.get(text=UNCITED), reviewer)
            run_jobs(Queue.INTAKE)
            try_again(article)
        Paper.objects.update(created_at="2020-01-01T00:00Z")
        for kind in KINDS.values():
            if kind.every:
                kind.enqueue()
        run_jobs(Queue.INTAKE)
        assert not Job.objects.filter(state=Job.State.FAILED).values_list("kind", "error")

    return work


def test_nothing_is_sent_until_the_check_is_made_public(project, check, do_all_work, heard):
    page = check(confidential=True)
    assert "Nothing about it is sent to any outside service" in page.text
    do_all_work()
    assert heard() == ""

    ids = [project.slug, Article.objects.get().pk]
    page.client.post(reverse("verification:make_public", args=ids))
    do_all_work()
    for subject in ("4242", DOI, "footer.1", "/supplement.pdf", "ninety", "Marlow", "/wikipedia"):
        assert subject in heard()


def test_a_draft_stays_confidential_when_it_is_sent_again_or_revised(
    check, draft, do_all_work, heard
):
    check(confidential=True)
    check()
    check(draft.replace("Nettles", "Fresh nettles"))
    do_all_work()
    assert [each.is_confidential for each in Article.objects.all()] == [True, True]
    assert heard() == ""


def test_a_public_check_beside_it_gives_nothing_of_it_away(check, run_jobs, heard):
    page = check(confidential=True)
    public = "Oats [help](https://pubmed.ncbi.nlm.nih.gov/77/)."
    page.client.post(page.redirect_chain[0][0].split("articles/")[0] + "check/", {"text": public})
    run_jobs(Queue.INTAKE)
    assert "77" in heard()
    assert not any(subject in heard() for subject in ("4242", "10.5555", "Marlow", "supplement"))


def test_the_story_itself_is_not_fetched(project, reviewer, check, server, heard):
    check(confidential=True)
    with pytest.raises(UserError, match="fetches nothing"):
        start_check(project, reviewer, f"{server.url}/preview", replaces=Article.objects.get().pk)
    assert "fetches nothing" in check(f"{server.url}/preview", confidential=True).text
    with pytest.raises(CommandError, match="fetches nothing"):
        call_command("verify", f"{server.url}/preview", "--confidential")
    assert heard() == ""


@pytest.mark.parametrize(("flags", "is_heard"), [(["--confidential"], False), ([], True)])
def test_verify_can_be_confidential(transactional_db, tmp_path, heard, flags, is_heard):
    (tmp_path / "story.md").write_text(STORY)
    call_command("verify", tmp_path / "story.md", "--about", DOI, *flags)
    assert (DOI in heard(), bool(heard())) == (is_heard, is_heard)


def test_its_papers_stay_in_its_project(project, check, outsider, client_of):
    table = SimpleUploadedFile("own.csv", b"doi,abstract\n10.5555/own.1,Nettles are green.\n")
    check(confidential=True, papers=table)
    assert [each.is_confidential for each in project.papers.all()] == [True, True]
    rival, paper = create_project("Rival desk", outsider), project.papers.get(doi=DOI)
    client = client_of(outsider)
    client.post(reverse("verification:check", args=[rival.slug]), {"text": STORY, "about": DOI})
    assert rival.articles.get().about.get().paper is None
    assert client.get(reverse("fulltext:paper", args=[rival.slug, paper.pk])).status_code == 404
    assert newest_abstracts(project.pk).count() == 2
    assert not newest_abstracts(rival.pk, project.pk).exists()


def test_it_is_still_confidential_after_an_export_and_an_import(
    project, check, run_jobs, heard, tmp_path, capfdbinary
):
    check(confidential=True)
    call_command("export", "annotations", "--project", project.slug, "--format", "jsonl")
    (tmp_path / "all.jsonl").write_bytes(capfdbinary.readouterr().out)
    call_command("import_file", tmp_path / "all.jsonl", "--project", "Copy", stdout=io.StringIO())
    run_jobs(Queue.INTAKE)
    assert Article.objects.get(project__name="Copy").is_confidential
    assert heard() == ""
