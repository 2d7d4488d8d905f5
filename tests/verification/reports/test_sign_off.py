import json

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from annotations.errors import UnavailableError
from annotations.items.sync import sync_citations
from annotations.models import Item
from annotations.review.accepting import accept, withdraw_acceptance
from annotations.review.verdicts import rule
from corpus.models import Article, Citation, Paper
from tests.support import uncited
from tests.support.builders import (
    CLAIM,
    flagged,
    make_article,
    make_span_item,
    rating_item,
    ratings,
    span_items,
    spans,
    suggest,
)
from tests.support.word import comments_in
from verification.reports.queries import current_verdicts
from verification.reports.sign_off import sign_off

SUPPORTED, UNSUPPORTED, UNCERTAIN = ratings(1, 5, 1), ratings(1, 1, 1), ratings(1, 3.5, 1)


def judged(project, *contents, confidence=0.99):
    """A story with one claim for each of the model's suggestions."""
    claims = [f"Coffee lowers risk {number}" for number in range(len(contents))]
    article = make_article(project, [f"{claim}, [a study] found." for claim in claims])
    for item, claim, content in zip(span_items(article), claims, contents, strict=True):
        suggest(rating_item(suggest(item, spans(item, claim))), content, confidence=confidence)
    return article


def whys(article):
    return [obstacle.why for obstacle in sign_off(article).obstacles]


def only_verdict(project):
    return current_verdicts(project).get()


def give_notice(notice):
    Paper.objects.update(notice=notice)
    sync_citations(Citation.objects.values_list("pk", flat=True))


def test_good_claims_do_not_outweigh_a_bad_one(project):
    assert sign_off(judged(project, SUPPORTED, SUPPORTED)).is_ready
    signed = sign_off(judged(project, *[SUPPORTED] * 9, UNSUPPORTED))
    assert signed.summary == "Not ready. 1 claim is in the way: 1 unsupported."
    assert [obstacle.text for obstacle in signed.obstacles] == ["Coffee lowers risk 9"]


def test_a_claim_that_its_sentence_denies_is_not_quoted_alone(project):
    article = make_article(project, ["[A study] failed to show that coffee lowers risk."])
    [item] = span_items(article)
    suggest(rating_item(suggest(item, spans(item, "coffee lowers risk"))), UNSUPPORTED)
    [obstacle] = sign_off(article).obstacles
    assert obstacle.text == "A study failed to show that coffee lowers risk."


def test_each_kind_of_claim_in_the_way_is_named(project):
    article = judged(project, UNSUPPORTED, flagged(SUPPORTED, "preprint"), UNCERTAIN, SUPPORTED)
    assert whys(article) == ["unsupported", "flagged", "review"]
    assert whys(judged(project, SUPPORTED, confidence=0.1)) == ["review"]
    assert whys(make_span_item(project, suggested=CLAIM, passages=()).sentence.article) == [
        "unchecked"
    ]


def test_a_story_with_no_claims_is_not_ready(project):
    assert sign_off(make_article(project, ["Nothing is cited."])).status == "nothing_checked"


@pytest.mark.parametrize(
    "unfinish",
    [
        lambda article: Item.objects.update(needs_suggestion=True),
        lambda article: Citation.objects.update(state="pending"),
        lambda article: article.sentences.create(position=9, text="New.", needs_detection=True),
        lambda article: Article.objects.update(needs_placing=True),
        # A link that the sync has not heard of yet.
        lambda article: article.sentences.get().citations.create(start=0, end=3, state="offline"),
    ],
)
def test_a_story_is_not_ready_while_work_on_it_waits(project, unfinish):
    article = judged(project, SUPPORTED)
    unfinish(article)
    assert sign_off(article).status == "checking"


def test_a_story_whose_links_were_left_out_is_not_ready(project, reviewer):
    article = uncited.make_story(project)
    item = uncited.detect(article)
    uncited.find_evidence(item, scores=(5, 1))
    rule(uncited.verdict_of(item), reviewer)
    assert sign_off(article).is_ready
    article.sentences.first().citations.create(start=0, end=4, url="https://journal.example/1")
    assert sign_off(article).summary == "Not ready. Its links to research have not been checked."


def test_an_accepted_claim_keeps_its_verdict_and_is_out_of_the_way(project, reviewer):
    article = judged(project, UNCERTAIN)
    accept(only_verdict(project), reviewer, note="The author confirmed it.")
    verdict = only_verdict(project)
    assert (verdict.label, verdict.basis, verdict.review_cause) == ("uncertain", "model", "")
    assert sign_off(article).is_ready

    withdraw_acceptance(verdict, reviewer)
    assert whys(article) == ["review"]
    assert [change.heading for change in verdict.history.all()][-2:] == [
        "Accepted as written",
        "Acceptance withdrawn",
    ]


def test_a_link_is_accepted_only_once_it_has_been_read(project, reviewer):
    item = make_span_item(project)
    with pytest.raises(UnavailableError, match="still being checked"):
        accept(only_verdict(project), reviewer)
    suggest(item, spans(item))
    assert whys(item.sentence.article) == ["unchecked"]
    accept(only_verdict(project), reviewer)
    assert sign_off(item.sentence.article).is_ready
    give_notice(Paper.Notice.RETRACTED)
    assert whys(item.sentence.article) == ["flagged"]


def test_an_acceptance_does_not_cover_a_later_or_graver_notice(project, reviewer):
    article = judged(project, UNCERTAIN)
    for notice in (Paper.Notice.CONCERN, Paper.Notice.RETRACTED):
        accept(only_verdict(project), reviewer)
        assert sign_off(article).is_ready
        give_notice(notice)
        assert whys(article) == ["flagged"]


def test_an_acceptance_does_not_cover_a_later_verdict_or_ruling(project, reviewer, owner):
    article = judged(project, UNCERTAIN)
    accept(only_verdict(project), reviewer)
    suggest(only_verdict(project).item, UNSUPPORTED)
    assert whys(article) == ["unsupported"]
    accept(only_verdict(project), reviewer)
    rule(only_verdict(project), owner, note="This must change.")
    assert whys(article) == ["unsupported"]


def test_ruling_a_claim_supported_clears_only_the_flags_in_view(project, reviewer):
    article = judged(project, flagged(SUPPORTED, "animal_study"))
    rule(only_verdict(project), reviewer, outcome="supported")
    assert sign_off(article).is_ready
    suggest(only_verdict(project).item, flagged(SUPPORTED, "animal_study", "number_mismatch"))
    assert whys(article) == ["flagged"]


def test_a_claim_that_a_reviewer_left_uncertain_is_in_the_way(project, reviewer):
    article = judged(project, SUPPORTED)
    rule(only_verdict(project), reviewer, outcome="uncertain")
    assert whys(article) == ["uncertain"]


def test_the_page_and_the_api_lead_with_it_and_take_an_acceptance(project, reviewer, client_of):
    article, client = judged(project, SUPPORTED, UNSUPPORTED), client_of(reviewer)
    page = reverse("verification:article", args=[project.slug, article.pk])
    shown = client.get(page).text
    assert shown.index("Not ready") < shown.index('href="#claim-2"') < shown.index("<article")
    asked = reverse("api:articles-sign-off", args=[project.slug, article.pk])
    [obstacle] = client.get(asked).json()["in_the_way"]

    accepting = reverse("verification:accept", args=[project.slug, obstacle["id"]])
    client.post(accepting, {"note": "<b>Attributed</b>"})
    assert "&lt;b&gt;Attributed" in client.get(page).text
    assert client.get(asked).json()["ready"]
    client.delete(reverse("api:claims-acceptance", args=[project.slug, obstacle["id"]]))
    assert client.get(asked).json()["status"] == "not_ready"


@pytest.mark.parametrize("route", ["verification:articles", "api:articles-list"])
def test_a_list_takes_the_same_queries_for_more_articles(project, reviewer, client_of, route):
    client, counts = client_of(reviewer), []
    for _ in range(2):
        judged(project, SUPPORTED), judged(project, UNSUPPORTED)
        with CaptureQueriesContext(connection) as queries:
            listed = client.get(reverse(route, args=[project.slug])).text
        counts.append(len(queries))
    assert counts[0] == counts[1]
    assert listed.count("Not ready") == listed.count("Ready") == 2


@pytest.fixture
def verify(transactional_db, capsys, tmp_path, monkeypatch, settings):
    """Run `verify` on drafts that share a title, with models that mark and score by keyword."""

    def find_claims(citations, predict):
        return [(spans(each.items.get(), "Oats ease cramp"), 0.99) for each in citations]

    def rate(project, items, models):
        said = [ratings(1 if "always" in item.sentence.text else 5) for item in items]
        return lambda _: [
            suggest(item, content, confidence=0.99)
            for item, content in zip(items, said, strict=True)
        ]

    monkeypatch.setattr("verification.pipeline.steps.find_claims", find_claims)
    monkeypatch.setattr("verification.pipeline.steps._rate", rate)
    monkeypatch.chdir(tmp_path)
    settings.OFFLINE = True
    url = "https://doi.org/10.5555/oats"
    (tmp_path / "papers.jsonl").write_text(json.dumps({"url": url, "abstract": "Oats eased it."}))
    endings = {
        "good": f"Oats ease cramp, [a trial]({url}) found.",
        "bad": f"Oats ease cramp, always, [a trial]({url}) found.",
        "bare": "Oats ease cramp.",
    }
    for name, ending in endings.items():
        (tmp_path / f"{name}.md").write_text(f"# Oats\n\nOats are cheap. Buy some. {ending}")

    def run(*arguments):
        try:
            call_command("verify", *arguments, "--papers", "papers.jsonl")
        except CommandError as error:
            return error.returncode, capsys.readouterr().out
        return 0, capsys.readouterr().out

    return run


def test_verify_gives_the_same_answer_as_an_exit_status(verify):
    statuses = {
        name: [verify(f"{name}.md", "--fail-on", it)[0] for it in ("unsupported", "unready")]
        for name in ("good", "bad", "bare")
    }
    assert statuses == {"good": [0, 0], "bad": [3, 3], "bare": [0, 3]}
    status, printed = verify("bad.md")
    assert (status, "SIGN-OFF     Not ready." in printed) == (0, True)


def test_verify_writes_a_word_file_and_still_gives_the_status(verify, tmp_path):
    arguments = ["--format", "docx", "--output", "out.docx", "--fail-on", "unready"]
    assert verify("bad.md", *arguments) == (3, "")
    [(_, words, lines)] = comments_in((tmp_path / "out.docx").read_bytes())
    assert (words, "unsupported" in lines[0]) == ("Oats ease cramp", True)


def test_one_bad_file_loses_no_other_files_result(verify):
    files = ["bad.md", "missing.md", "good.md"]
    status, printed = verify(*files, "--format", "json", "--fail-on", "unready")
    report = json.loads(printed)
    bad, missing, good = report["articles"]
    assert (status, bad["sign_off"]["ready"], good["sign_off"]["ready"]) == (1, False, True)
    assert "missing.md" in missing["error"]
    assert [(claim["article"]["id"], claim["verdict"]) for claim in report["claims"]] == [
        (bad["id"], "unsupported"),
        (good["id"], "supported"),
    ]
    rows = verify(*files, "--format", "csv")[1].splitlines()
    assert [row.rpartition(",")[2] for row in rows] == ["source", "bad.md", "good.md"]
    assert verify(*files)[1].splitlines()[-1].startswith("good.md: Ready.")
