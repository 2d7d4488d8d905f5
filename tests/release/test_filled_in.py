"""What upgrades work out for rows that the release stored."""

from importlib import import_module

from django.apps import apps

from annotations.items.sync import retire_article, sync_citations
from annotations.review.verdicts import rule
from corpus.articles import declare_version, store_article
from corpus.drafts import PaperDraft
from corpus.evidence import add_documents
from corpus.evidence.records import digest
from corpus.library import add_papers, paste_abstract
from corpus.models import Citation, OtherLinkKey
from corpus.reading import read_article
from tests.support.builders import (
    CLAIM,
    make_article,
    make_span_item,
    rating_item,
    ratings,
    spans,
    suggest,
)

KEYS = import_module("corpus.migrations.0003_keys_of_links_and_rows")
FINAL = import_module("annotations.migrations.0009_fill_final_verdicts")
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


def test_a_stored_earlier_version_shows_the_verdicts_that_it_ended_with(project):
    link = make_span_item(project, suggested="Coffee")
    suggest(rating_item(link), ratings(1, 1, 1))
    suggest(rating_item(suggest(link, spans(link, CLAIM))), ratings(1, 5, 1))
    declare_version(make_article(project, ["Corrected."]), link.sentence.article)
    retire_article(link.sentence.article_id)
    project.verdicts.update(is_final=False)
    FINAL.mark_final(apps, None)
    assert project.verdicts.get(is_final=True).claim.text == CLAIM
