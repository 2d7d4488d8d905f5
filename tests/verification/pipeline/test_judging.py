"""The judge among the models, and its verdicts on the pages."""

from dataclasses import asdict

import pytest
from django.urls import reverse

from annotations.review.verdicts import rule
from corpus.projects import create_project
from ml.flags.numbers import number_mismatch
from ml.judging.records import CitedClaim
from ml.progress import ignore_progress
from tests.support.builders import CLAIM, make_span_item, rating_item, ratings, suggest
from tests.support.files import exported, load
from verification.pipeline.steps import run_steps
from verification.registry.versions import activate, active_version, roll_back, starter
from verification.reports.findings import finding
from verification.reports.queries import current_verdicts
from verification.training.examples import example_of

ABSTRACT = ("Our cohort study followed 900 women aged 24 to 44.", "Coffee raised <b>gout</b> risk.")
REASON = {
    "kind": "says_otherwise",
    "detail": "The story says “lowers”. The paper says “raised”.",
    "claim_words": "lowers",
    "evidence_words": "raised",
}


def judged(project, *scores, **said):
    item = rating_item(make_span_item(project, suggested=CLAIM, passages=ABSTRACT))
    return suggest(item, ratings(*scores) | said, confidence=0.99)


def contradicted(project):
    said = {"verdict": "unsupported", "reason": "contradicted", "deciding": 1, "flags": [REASON]}
    return judged(project, 1, "x", **said)


def test_a_project_with_its_own_verifier_keeps_it_until_it_chooses_a_judge(project, make_version):
    reader, panel = starter("judge"), starter("judge", "panel")
    other = create_project("Other")
    activate(make_version(project, "support-cpu"), project, None)
    assert [active_version("judge", it) for it in (project, other)] == [panel, reader]

    trained = make_version(recipe="judge-cpu")
    activate(trained, None, None)
    assert [active_version("judge", it) for it in (project, other)] == [panel, trained]
    activate(reader, project, None)
    assert active_version("judge", project) == reader
    assert roll_back("judge", project) == panel


@pytest.mark.models
def test_a_verdict_names_the_models_that_read_it_and_follows_the_active_judge(project):
    def read_by():
        list(run_steps(project, ignore_progress))
        names = current_verdicts(project).get().model_version.split(" + ")
        return [name.partition("@")[0] for name in names if not name.startswith("strength")]

    make_span_item(project, suggested=CLAIM)
    assert read_by() == ["judge-starter", "support-starter"]
    activate(starter("judge", "panel"), project, None)
    assert read_by() == ["judge-panel", "support-starter", "stance-starter"]


@pytest.mark.parametrize(("is_unproven", "cause"), [(False, ""), (True, "unsure")])
def test_only_a_proven_pass_skips_review_also_after_an_export(project, is_unproven, cause):
    judged(project, 1, 5, verdict="supported", deciding=1, is_unproven=is_unproven)
    copy = create_project("Copy")
    load(copy, exported(project, "jsonl"), "copy.jsonl")
    assert [current_verdicts(it).get().review_cause for it in (project, copy)] == [cause, cause]
    # At 99%, "not sure enough" would be untrue.
    assert (
        "right often enough" in finding(current_verdicts(project).get()).why_review
    ) == is_unproven


def test_the_page_marks_what_differs_on_both_sides_and_describes_the_study(
    project, reviewer, client
):
    item = contradicted(project)
    client.force_login(reviewer)
    address = reverse("verification:article", args=[project.slug, item.sentence.article_id])
    page = client.get(address).text
    assert '<em class="differs"><mark class="unsupported">lowers</mark></em>' in page
    assert 'Coffee <em class="differs">raised</em> &lt;b&gt;gout' in page
    assert all(
        f"<q>{it}</q>" in page for it in ("cohort study", "900 women", "women aged 24 to 44")
    )


def test_the_papers_own_figure_is_marked_in_the_sentence_that_a_flag_quotes(project):
    passages = ("Coffee cut gout by 7% in a year.", "Tea was drunk by 7% of them.")
    flag = number_mismatch(CitedClaim("Coffee cuts gout by 30%", passages))
    item = rating_item(make_span_item(project, suggested=CLAIM, passages=passages))
    suggest(item, ratings(4, 1) | {"verdict": "uncertain", "deciding": 0, "flags": [asdict(flag)]})
    evidence = finding(current_verdicts(project).get()).evidence
    assert [[it.text for it in each.pieces if it.differs] for each in evidence] == [["7%"], []]


def test_a_judges_reason_is_no_warning_and_goes_when_a_person_overrules_it(project, reviewer):
    contradicted(project)
    verdict = current_verdicts(project).get()
    assert (verdict.flags, verdict.review_cause) == ([REASON], "")
    rule(verdict, reviewer, outcome="supported")
    assert finding(current_verdicts(project).get()).flags == []


def test_settled_ratings_are_what_judges_are_compared_on(project):
    item = contradicted(project)
    item.resolution = ratings(1, "x")
    example = example_of("judge", item)
    assert (example.claim, example.passages, example.outcome) == (CLAIM, ABSTRACT, "contradicted")
