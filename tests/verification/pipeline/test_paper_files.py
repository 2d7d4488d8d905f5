import json
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.urls import reverse

from annotations.interchange.importing import import_path
from annotations.interchange.reading import ImportOptions
from corpus.drafts import PaperDraft, PassageDraft
from corpus.models import Citation, FullText
from corpus.papers import save_papers
from jobs.models import Queue
from tests.support.papers import ABSTRACT, DOI, TITLE, paper_jats
from tests.support.pdfs import paper_pdf, scanned_pdf
from tests.support.replay import Record, Response, server, services

__all__ = ["server", "services"]

CLAIM = "eleven porters who drank nettle tea reported a mild rash"
STORY = f'<p><a href="https://doi.org/{DOI}">A trial</a> found that {CLAIM}.</p>'


@pytest.fixture
def post(project, reviewer, client_of):
    client = client_of(reviewer)

    def send(route, *arguments, **fields):
        return client.post(reverse(route, args=[project.slug, *arguments]), fields, follow=True)

    return send


@pytest.fixture
def attach(post):
    def send(content):
        post("verification:check", text=STORY)
        file = SimpleUploadedFile("paper.pdf", content)
        return post("verification:attach_paper", Citation.objects.get().pk, file=file).text

    return send


@pytest.mark.parametrize("content", [paper_pdf(), paper_jats()], ids=["PDF", "JATS"])
def test_the_check_pages_file_of_papers_may_be_one_whole_paper(post, project, content):
    post("verification:check", text=STORY, papers=SimpleUploadedFile("download", content))
    assert Citation.objects.get().paper.full_texts.get().project == project


def test_a_check_that_waits_for_a_worker_keeps_the_papers_body(post, server, run_jobs):
    url, papers = server.on("/story", Response(STORY)), SimpleUploadedFile("a.pdf", paper_pdf())
    post("verification:check", text=url, papers=papers, about=f"doi:{DOI}")
    run_jobs(Queue.INTAKE)
    assert FullText.objects.get().pages == 3


def test_a_zip_of_papers_is_imported(project, tmp_path):
    with zipfile.ZipFile(file := tmp_path / "papers.zip", "w") as archive:
        archive.writestr("one.pdf", paper_pdf(doi=""))
        archive.writestr("two.nxml", paper_jats())
    summary = import_path(project.name, file, ImportOptions())

    assert sorted(project.full_texts.values_list("paper__doi", flat=True)) == ["", DOI]
    assert "give no DOI" in " ".join(summary.notes)


def test_attaching_gives_a_paper_that_was_not_found_its_abstract_and_its_body(attach, project):
    assert f"Attached “{TITLE}”" in attach(paper_pdf(doi=""))

    citation = Citation.objects.get()
    assert (citation.state, citation.paper.title, citation.paper.doi) == ("resolved", TITLE, DOI)
    assert " ".join(map(str, citation.abstract.passages.all())) == ABSTRACT
    assert citation.paper.full_texts.get().project == project


def test_attaching_to_a_shared_paper_keeps_its_abstract_and_shares_nothing(attach, project):
    draft = PaperDraft(TITLE, (PassageDraft("Tea helps."),), doi=DOI, source="pubmed")
    [shared] = save_papers(None, [draft])
    # As its preprint would be: the same title, under another DOI.
    attach(paper_pdf(doi="10.5555/preprint.1"))

    assert Citation.objects.get().abstract == shared.abstracts.get()
    assert shared.full_texts.get().project == project


@pytest.mark.parametrize(
    ("content", "message"),
    [(scanned_pdf(), "a scan"), (paper_pdf(doi="10.5555/other.1"), "is another paper")],
    ids=["scan", "another paper"],
)
def test_a_wrong_file_is_not_attached(attach, content, message):
    assert message in attach(content)
    assert not FullText.objects.exists()


@pytest.mark.models
@pytest.mark.parametrize("supplied", [False, True], ids=["fetched", "supplied"])
def test_verify_reads_the_body(transactional_db, services, tmp_path, capsys, supplied):
    services.hold(Record(pmid="1", doi=DOI, pmcid="PMC1", abstract=ABSTRACT))
    services.europepmc.on("/PMC1/", Response(paper_jats()))
    (story := tmp_path / "story.html").write_text(STORY)
    (ours := tmp_path / "ours.pdf").write_bytes(paper_pdf())
    (other := tmp_path / "other.xml").write_bytes(paper_jats(doi="10.5555/other.1"))
    papers = [f"--papers={ours}", f"--papers={other}"] * supplied
    call_command("verify", str(story), "--format=json", *papers)

    [claim] = json.loads(capsys.readouterr().out)["claims"]
    [rash] = [it for it in claim["evidence"] if "mild rash" in it["text"]]
    assert (rash["section"], rash["page"]) == ("Results: Side effects", 2 if supplied else None)
    assert bool(services.europepmc.requests) != supplied
