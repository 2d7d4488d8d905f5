"""What upgrades work out for rows that the release stored."""

from importlib import import_module

from django.apps import apps

from annotations.items.sync import sync_citations
from annotations.review.verdicts import rule
from corpus.articles import store_article
from corpus.drafts import PaperDraft
from corpus.evidence import add_documents
from corpus.evidence.records import digest
from corpus.library import add_papers, paste_abstract
from corpus.models import Citation, OtherLinkKey
from corpus.reading import read_article
from tests.support.builders import CLAIM, make_span_item

KEYS = import_module("corpus.migrations.0003_keys_of_links_and_rows")
RULINGS = import_module("annotations.migrations.0003_later_evidence_and_undoing")


def test_a_stored_link_still_meets_a_paper_that_is_added_later(project):
    store_article(project, read_article("Tea [helps](https://lab.example/tea)."))
    OtherLinkKey.objects.all().delete()
    KEYS.file_other_links(apps, None)
    add_papers(project, [PaperDraft(url="https://lab.example/tea")])
    assert Citation.objects.get().anchor == "helps"


def test_a_stored_file_of_titled_rows_still_adds_nothing_again(project):
    rows = b"title,text\nSummary,Pike eat perch.\nSummary,Perch eat roach."
    add_documents(project, rows, "fish.csv")
    project.library_documents.update(key=digest("excerpts", "Summary"))
    KEYS.key_titled_rows_by_their_words(apps, None)
    assert add_documents(project, rows, "fish.csv").documents == 0


def test_a_stored_ruling_does_not_rest_on_an_abstract_that_came_later(project, reviewer):
    link = make_span_item(project, suggested=CLAIM, passages=None)
    ruled = rule(project.verdicts.get(is_current=True), reviewer, outcome="supported")
    paste_abstract(link.citation, "Coffee did nothing.")
    sync_citations([link.citation_id])
    project.verdicts.update(rested_on="")
    RULINGS.mark_rulings_made_without_evidence(apps, None)
    assert project.verdicts.get(pk=ruled.pk).rested_on == "nothing"
