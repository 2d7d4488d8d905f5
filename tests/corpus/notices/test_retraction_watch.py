from datetime import date

import pytest
from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.urls import reverse

from corpus.drafts import PaperDraft
from corpus.library import add_papers
from corpus.models import Citation, JournalNotice, NoticeFile, Paper
from jobs.models import Queue
from tests.support.notices import TEA, warnings_on, write_story

HEADER = (
    "Title,RetractionDate,RetractionDOI,OriginalPaperDOI,OriginalPaperPubMedID,"
    "RetractionNature,Reason"
)
RETRACTED = "Thé,7/12/2030 0:00,10.5555/gone,10.5555/TEA,11.0,Retraction,+Paper Mill;+Error;"
REINSTATED = "Thé,1/30/2031 0:00,unavailable,10.5555/tea,0,Reinstatement,"


@pytest.fixture
def load(tmp_path, capsys, transactional_db):
    def run(*rows, header=HEADER, encoding="utf-8"):
        path = tmp_path / "retraction_watch.csv"
        path.write_text("\r\n".join([header, *rows]), encoding)
        call_command("load_retractions", str(path))
        return capsys.readouterr()

    return run


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16"])
def test_the_file_retracts_stored_papers(project, load, encoding):
    add_papers(project, [PaperDraft("Tea", doi=TEA.doi), PaperDraft("Milk", doi="10.5555/milk")])
    assert "changed 1 stored paper." in load(RETRACTED, encoding=encoding).out
    assert dict(Paper.objects.values_list("title", "notice")) == {"Tea": "retracted", "Milk": ""}
    notice = JournalNotice.objects.get(key="pmid:11")
    assert (notice.issued_on, notice.reason) == (date(2030, 7, 12), "Paper Mill; Error")


@pytest.mark.parametrize("pmid", ["11.0", '"11,0"'])
def test_it_holds_for_papers_that_come_later(project, load, pmid):
    load(RETRACTED.replace("11.0", pmid))
    add_papers(project, [PaperDraft("Tea", pmid=TEA.pmid)])
    assert Paper.objects.get().notice == "retracted"


@pytest.mark.parametrize("is_loaded_first", [True, False])
def test_an_offline_link_with_no_abstract_is_flagged(project, load, run_jobs, is_loaded_first):
    if is_loaded_first:
        load(RETRACTED)
    article = write_story(project)
    run_jobs(Queue.INTAKE)
    load(RETRACTED)
    assert Citation.objects.get().state == "offline"
    assert warnings_on(article) == ["The paper has been retracted."]


def test_a_reinstatement_lifts_it_and_an_older_file_does_not_undo_that(project, load):
    add_papers(project, [PaperDraft("Tea", doi=TEA.doi)])
    load(RETRACTED)
    load(REINSTATED, RETRACTED)
    assert "changed 0 stored papers" in load(RETRACTED).out
    assert Paper.objects.get().notice == ""
    assert JournalNotice.objects.count() == 3


def test_a_spreadsheets_day_first_dates_are_read_as_such(load):
    load(RETRACTED.replace("7/12", "12/07"), REINSTATED.replace("1/30", "30/01"))
    assert JournalNotice.objects.get(key="pmid:11").issued_on == date(2030, 7, 12)


def test_rows_that_cannot_be_used_are_counted_and_named(load):
    said = load(RETRACTED, "X,,,unavailable,0,Retraction,", "Y,,,10.5555/y,,Shredding,")
    assert "Left out 1 row with no DOI or PMID. Skipped 1 row" in said.out
    assert "Shredding" in said.err


def test_another_file_is_refused(load):
    with pytest.raises(CommandError, match="needs the column RetractionNature"):
        load("Tea,10.5555/tea", header="title,doi")
    with pytest.raises(CommandError):
        load()


def test_a_site_admin_can_upload_it(project, client_of, run_jobs):
    add_papers(project, [PaperDraft("Tea", doi=TEA.doi)])
    client = client_of(User.objects.create_superuser("chief"))
    file = SimpleUploadedFile("retraction_watch.csv", f"{HEADER}\n{RETRACTED}".encode())
    listing = client.post(reverse("admin:corpus_noticefile_add"), {"file": file}).url
    run_jobs(Queue.INTAKE)
    assert "Loaded 1 notice." in client.get(listing).text
    assert Paper.objects.get().notice == "retracted"
    assert not NoticeFile.objects.get().content


def test_the_real_file_loads_whole(db, shared, capsys):
    call_command("load_retractions", str(shared / "samples/retraction_watch/sample.csv"))
    assert capsys.readouterr().out == "Loaded 20 notices. They changed 0 stored papers.\n"
    assert JournalNotice.objects.get(key="pmid:36035816").issued_on == date(2023, 7, 12)
