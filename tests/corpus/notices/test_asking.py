import json
from dataclasses import replace
from datetime import date

import pytest
from django.core.management import call_command
from django.utils import timezone

from annotations.items.sources import trace_older_evidence
from annotations.models import Verdict
from annotations.review.verdicts import rule
from corpus.drafts import PaperDraft
from corpus.library import add_papers
from corpus.models import Article, Citation, JournalNotice, Paper, SourcePaper
from corpus.notices.asking import ASK_AFTER, RETRY_AFTER
from corpus.notices.standing import standing
from corpus.refreshing import refresh_papers
from corpus.resolution import resolve_citations
from corpus.services.crossref import parse_notices
from jobs.models import Queue
from tests.support import uncited
from tests.support.notices import (
    LINK,
    REINSTATEMENT,
    RETRACTION,
    TEA,
    find_supported,
    publish_notices,
    warnings_on,
    write_story,
)
from tests.support.replay import Response
from verification.reports.sign_off import sign_off

RETRACTED = "The paper has been retracted."


@pytest.fixture
def work(run_jobs, services):
    services.hold(TEA)
    return lambda: run_jobs(Queue.INTAKE)


@pytest.fixture
def story(project, work):
    article = write_story(project)
    work()
    return find_supported(article)


def test_crossref_is_asked_although_pubmed_has_the_abstract(project, services, work):
    services.crossref.records = [replace(TEA, updates=(RETRACTION,))]
    article = write_story(project)
    work()
    assert Citation.objects.get().abstract.source.lower() == "pubmed"
    assert warnings_on(find_supported(article)) == [RETRACTED]
    assert len(services.crossref.requests) == 1
    assert Paper.objects.get().notices_due_at > timezone.now() + ASK_AFTER / 2


def test_a_story_is_not_ready_before_crossref_has_been_asked(project, work):
    article = write_story(project)
    resolve_citations(Citation.objects.all())
    assert sign_off(find_supported(article)).status == "checking"
    work()
    assert sign_off(article).is_ready


def test_crossref_being_down_holds_up_no_check_and_it_is_asked_again(project, services, work):
    services.crossref.on("/", Response(status=503))
    article = write_story(project)
    work()
    assert sign_off(find_supported(article)).is_ready
    assert Paper.objects.get().notices_due_at <= timezone.now() + RETRY_AFTER
    services.crossref.on("/", services.crossref.as_usual)
    publish_notices(services, RETRACTION)
    work()
    assert warnings_on(article) == [RETRACTED]


@pytest.mark.models
def test_verify_asks_too(services, work, tmp_path, capsys):
    services.crossref.records = [replace(TEA, updates=(RETRACTION,))]
    draft = tmp_path / "draft.md"
    draft.write_text(f"Tea drinkers slept longer, [a study]({LINK}) found.")
    call_command("verify", str(draft), "--claims", "cited", "--format", "json")
    report = json.loads(capsys.readouterr().out)
    [claim] = report["claims"]
    assert (claim["verdict"], claim["flags"][0]["detail"]) == ("uncertain", RETRACTED)
    assert report["sign_off"]["status"] == "not_ready"


def test_a_projects_own_paper_is_asked_about(project, services, work):
    add_papers(project, [PaperDraft("Ours", doi=TEA.doi, url=LINK)])
    write_story(project)
    publish_notices(services, RETRACTION)
    work()
    assert set(Paper.objects.values_list("notice", flat=True)) == {"retracted"}


def test_a_reinstatement_lifts_a_retraction_whatever_the_records_still_say(
    story, services, work, reviewer
):
    rule(Verdict.objects.get(is_current=True), reviewer)
    services.pubmed.records = [replace(TEA, title="RETRACTED: Tea", is_retracted=True)]
    publish_notices(services, RETRACTION)
    work()
    assert Verdict.objects.get(is_current=True).is_sent_back

    publish_notices(services, RETRACTION, REINSTATEMENT)
    work()
    refresh_papers(list(Paper.objects.all()))
    assert Paper.objects.get().title == "RETRACTED: Tea"
    assert warnings_on(story) == []
    assert not Verdict.objects.get(is_current=True).is_sent_back


@pytest.mark.parametrize(
    ("published", "said", "expected"),
    [
        ({"corrected": 1, "retracted": 2}, "", "retracted"),
        ({"retracted": 1, "reinstated": 2}, "retracted", ""),
        ({"reinstated": 2, "retracted": 3}, "", "retracted"),
        ({"reinstated": 2, "concern": 3}, "retracted", "concern"),
        ({"concern": 1, "reinstated": 2}, "concern", ""),
        ({"reinstated": 2}, "concern", "concern"),
        ({"retracted": 1, "reinstated": None}, "", "retracted"),
    ],
)
def test_only_a_later_reinstatement_lifts_a_notice(published, said, expected):
    notices = [
        JournalNotice(kind=kind, issued_on=day and date(2030, 1, day))
        for kind, day in published.items()
    ]
    assert standing(notices, [said]).notice == expected


@pytest.mark.parametrize("is_older", [False, True])
def test_a_claim_that_cites_nothing_is_flagged_for_its_evidence(project, services, work, is_older):
    article, other = uncited.make_story(project), uncited.make_story(project, [uncited.CLAIM])
    uncited.find_evidence(uncited.detect(article), scores=(5, 1), url=f"https://doi.org/{TEA.doi}")
    uncited.find_evidence(uncited.detect(other), scores=(5, 1))
    if is_older:
        SourcePaper.objects.all().delete()
        trace_older_evidence()
    publish_notices(services, RETRACTION)
    work()
    assert warnings_on(article) == [f"Evidence comes from “Valley survey”. {RETRACTED}"]
    assert warnings_on(other) == []

    publish_notices(services, RETRACTION, REINSTATEMENT)
    work()
    assert warnings_on(article) == []


@pytest.mark.parametrize("marked", [Article, Paper])
def test_crossref_hears_nothing_of_what_is_confidential(story, services, work, marked):
    marked.objects.update(is_confidential=True)
    services.crossref.requests.clear()
    publish_notices(services, RETRACTION)
    work()
    assert services.crossref.requests == []


def test_a_recorded_reply_gives_its_dated_notices(shared):
    notices = parse_notices((shared / "samples/crossref/retracted.json").read_bytes())
    assert {notice.kind for notice in notices} == {"corrected", "retracted"}
    assert all(notice.issued_on and notice.doi for notice in notices)
