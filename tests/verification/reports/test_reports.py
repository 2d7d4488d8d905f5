import csv
import io
import json
from datetime import date

import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse
from openpyxl import load_workbook

from annotations.quality import snapshots
from annotations.review.items import review
from annotations.review.verdicts import rule
from tests.support.builders import (
    PASSAGES,
    flagged,
    make_article,
    make_span_item,
    rating_item,
    ratings,
    span_items,
    spans,
    suggest,
)
from tests.support.files import json_lines, load
from tests.support.uncited import detect, find_evidence, make_story
from verification.reports.article import lay_out
from verification.reports.findings import finding
from verification.reports.queries import current_verdicts
from verification.reports.report import Report

HOSTILE = '=HYPERLINK("x") <script>alert(1)</script> cures gout'


@pytest.fixture
def claims(project, reviewer):
    """A claim for each verdict. A reviewer has overruled the model on the unsupported one."""
    for claim, content, publisher, day in [
        ("Oats ease cramp", ratings(1, 5, 1), "The Lantern", date(2031, 1, 5)),
        ("Tea is calming", flagged(ratings(1, 5, 1), "animal_study"), "Dawn", date(2031, 4, 9)),
    ]:
        item = make_span_item(project, [f"{claim}, [a study] found."], suggested=claim)
        suggest(rating_item(item), content)
        project.articles.filter(sentences=item.sentence).update(
            publisher=publisher, published_on=day
        )
    item = make_span_item(project, [f"{HOSTILE}, [a study] found."], suggested=HOSTILE)
    review(suggest(rating_item(item), ratings(5, 5, 5)), reviewer, ratings(1, 2, 1))
    make_span_item(project, ["Figs aid sleep, [a study] found."], suggested="Figs", passages=None)


@pytest.fixture
def export(project, reviewer, client_of, claims):
    def download(format_name, **filters):
        url = reverse("verification:export_report", args=[project.slug, format_name])
        data = b"".join(client_of(reviewer).get(url, filters))
        return (
            load_workbook(io.BytesIO(data)) if format_name == "xlsx" else data.decode("utf-8-sig")
        )

    return download


def test_json_gives_each_verdict_with_its_basis_and_evidence(export):
    found = {claim["verdict"]: claim for claim in json.loads(export("json"))["claims"]}
    assert found["unchecked"]["reason"] == "not_found"
    assert found["unsupported"]["basis"] == "reviewer"
    assert [passage["score"] for passage in found["unsupported"]["evidence"]] == [1, 2, 1]
    supported = found["supported"]
    assert (supported["text"], supported["basis"]) == ("Oats ease cramp", "model")
    assert supported["evidence"][1] == {
        "text": PASSAGES[1],
        "score": 5,
        "stance": "SUPPORTS",
        "source": supported["url"],
        "source_title": "",
        "section": "",
        "page": None,
        "retrieved_at": None,
        "deciding": True,
    }
    assert [flag["kind"] for flag in found["uncertain"]["flags"]] == ["animal_study"]


def test_a_models_own_stances_are_given(project):
    stances = ["SUPPORTS", "NOT_ENOUGH_INFO", "NOT_ENOUGH_INFO"]
    content = ratings(3, 4.5, 1) | {"verdict": "uncertain", "deciding": 1, "stances": stances}
    suggest(rating_item(make_span_item(project, suggested="Coffee")), content)
    [found] = Report("", current_verdicts(project)).findings()
    assert [scored.stance for scored in found.evidence] == stances


@pytest.mark.parametrize("format_name", ["text", "json", "csv", "html", "claimreview"])
def test_every_export_says_what_unsupported_means(export, format_name):
    assert "does not mean false" in " ".join(export(format_name).split())


def test_a_workbook_holds_text_and_no_formula(export):
    book = export("xlsx", basis="reviewer")
    header, row = book["Claims"].rows
    cells = {name.value: cell for name, cell in zip(header, row, strict=True)}
    claim = cells["claim"]
    assert (claim.value, claim.data_type, claim.quotePrefix) == (HOSTILE, "s", True)
    assert (cells["score"].value, cells["confirmed_by_a_person"].value) == (2, "yes")
    assert "does not mean false" in cells["meaning"].value
    assert ("Decided by: Reviewer",) in book["About"].values


def test_claim_review_holds_only_what_a_reviewer_confirmed(project, reviewer, export):
    oats = rule(project.verdicts.get(label="supported"), reviewer, note="I read the paper.")
    hostile, confirmed = json.loads(export("claimreview"))
    assert hostile["reviewRating"]["alternateName"] == "Unsupported"
    assert confirmed["url"] == f"http://testserver/projects/{project.slug}/claims/{oats.pk}/"
    assert (confirmed["@type"], confirmed["claimReviewed"]) == ("ClaimReview", "Oats ease cramp")
    assert confirmed["itemReviewed"]["author"] == {"@type": "Organization", "name": "The Lantern"}
    assert "I read the paper." in confirmed["reviewRating"]["ratingExplanation"]


def test_the_command_takes_the_same_filters(project, claims, capsys):
    arguments = ["export", "report", "--project", project.name]
    call_command(*arguments, "--flag", "any", "--since", "2031-02-01", "--text", "tea")
    [row] = csv.DictReader(io.StringIO(capsys.readouterr().out))
    assert (row["claim"], row["flags"]) == ("Tea is calming", "animal_study")
    with pytest.raises(CommandError, match="--since: Enter a valid date"):
        call_command(*arguments, "--since", "soon")


def test_the_plots_follow_the_filters(project, reviewer, client_of, claims):
    url = reverse("verification:report", args=[project.slug])
    context = client_of(reviewer).get(url, {"since": "2031-01-01", "basis": "model"}).context
    assert [(bar.name, bar.counts) for bar in context["bars"]] == [
        ("Dawn", {"uncertain": 1}),
        ("The Lantern", {"supported": 1}),
    ]
    assert context["chart"].rows == [
        ("Jan 2031", ["0", "0", "1"]),
        ("Feb 2031", ["0", "0", "0"]),
        ("Mar 2031", ["0", "0", "0"]),
        ("Apr 2031", ["0", "1", "0"]),
    ]


def test_a_refused_ruling_keeps_its_note(project, reviewer, client_of, claims):
    verdict = project.verdicts.get(label="supported")
    url = reverse("verification:claim", args=[project.slug, verdict.pk])
    typed = {"outcome": "unrelated", "note": "Wrong paper.", "seen": "2001-01-01T00:00:00+00:00"}
    page = client_of(reviewer).post(url, typed)
    assert (page.status_code, "Wrong paper.</textarea>" in page.text) == (409, True)
    assert client_of(reviewer).post(url, {"outcome": "false"}).status_code == 400
    assert project.verdicts.get(pk=verdict.pk).basis == "model"


def test_csv_of_the_decided_claims_holds_no_formula(export):
    rows = list(csv.DictReader(io.StringIO(export("csv", verdict="decided"))))
    assert [(row["verdict"], row["claim"]) for row in rows] == [
        ("unsupported", f"'{HOSTILE}"),
        ("supported", "Oats ease cramp"),
    ]
    assert rows[1]["deciding_passage"] == PASSAGES[1]


def test_hostile_text_stays_text_in_every_page(project, reviewer, client_of, export):
    client, article = client_of(reviewer), project.articles.get(sentences__text__startswith="=")
    pages = [
        export("html"),
        client.get(reverse("verification:report", args=[project.slug])).text,
        client.get(reverse("verification:article", args=[project.slug, article.pk])).text,
    ]
    for page in pages:
        assert "&lt;script&gt;alert(1)" in page
        assert "<script>alert" not in page


def test_the_list_is_filtered_and_has_the_worst_first(project, reviewer, client_of, claims):
    def listed(**filters):
        url = reverse("verification:report", args=[project.slug])
        return [f.verdict.label for f in client_of(reviewer).get(url, filters).context["findings"]]

    assert listed(verdict="uncertain") == ["uncertain"]
    assert listed(basis="reviewer") == ["unsupported"]
    assert listed(q="OATS") == listed(publisher="lantern") == ["supported"]
    assert listed(since="2031-01-05", until="2031-01-05") == ["supported"]
    assert listed(flag="animal_study") == listed(flag="any") == ["uncertain"]
    assert listed(review="needed") == ["uncertain"]
    assert listed(flag="retracted") == []
    assert listed() == ["unsupported", "uncertain", "unchecked", "supported"]


def test_the_list_takes_the_same_queries_however_long(
    project, reviewer, client_of, claims, django_assert_max_num_queries
):
    for _ in range(10):
        suggest(rating_item(make_span_item(project, suggested="Coffee")), ratings(1, 5, 1))
    client = client_of(reviewer)
    with django_assert_max_num_queries(16):
        client.get(reverse("verification:report", args=[project.slug]))


def test_marks_follow_code_points_fragments_and_links(project):
    article = make_article(project, ["😀 Heat, like smoke, [raises] asthma risk."])
    [item] = span_items(article)
    suggest(item, spans(item, "Heat … raises asthma risk"))
    [sentence] = lay_out(article)[0].sentences
    assert [(run.text, bool(run.label), run.is_link, run.numbers) for run in sentence.runs] == [
        ("😀 ", False, False, []),
        ("Heat", True, False, []),
        (", like smoke, ", False, False, []),
        ("raises", True, True, []),
        (" asthma risk", True, False, [1]),
        (".", False, False, []),
    ]


def test_a_report_holds_claims_that_cite_nothing_however_much_evidence_they_have(project):
    evidence = {"evidence_label": "SUPPORTS", "article": "Ice"}
    rows = [
        {
            "claim_id": str(number),
            "claim": f"Glacier {number} is shrinking",
            "claim_label": "SUPPORTS",
            "evidences": [{**evidence, "evidence": f"Survey {number}.{n}"} for n in range(5)],
        }
        for number in range(210)
    ]
    load(project, json_lines(*rows), "claims.jsonl")
    records = [found.as_record() for found in Report("", current_verdicts(project)).findings()]
    assert len(records) == 210
    assert {(r["url"], r["verdict"], r["evidence"][4]["source"]) for r in records} == {
        (None, "supported", "https://en.wikipedia.org/wiki/Ice")
    }


def test_a_reviewer_confirms_only_what_the_model_said(project, reviewer, claims):
    oats = project.verdicts.get(claim__text="Oats ease cramp")

    def decision():
        return finding(current_verdicts(project).get(pk=oats.pk)).decision

    rule(oats, reviewer)
    assert decision().startswith("Confirmed by reviewer")
    rule(oats, reviewer, outcome="unrelated")
    assert decision().startswith("Decided by reviewer")


def test_a_large_reports_totals_are_dated_and_its_list_is_live(
    project, reviewer, client_of, claims, run_jobs, monkeypatch
):
    client, url = client_of(reviewer), reverse("verification:report", args=[project.slug])
    live = client.get(url).context
    monkeypatch.setattr(snapshots, "MOST_ITEMS_COUNTED_LIVE", 1)
    waiting = client.get(url).content.decode()
    assert "a worker counts it" in waiting
    assert "Oats ease cramp" in waiting

    run_jobs("intake")
    rule(project.verdicts.get(claim__text="Oats ease cramp"), reviewer, outcome="unrelated")
    page = client.get(url)
    assert "Counted " in page.content.decode()
    assert dict(page.context["figures"]["counts"]) == dict(live["figures"]["counts"])
    assert (page.context["bars"], page.context["chart"]) == (live["bars"], live["chart"])
    assert "supported" not in [each.verdict.label for each in page.context["findings"]]
    assert "Too many claims match" in client.get(url, {"verdict": "unsupported"}).content.decode()
    assert [bar.name for bar in client.get(url, {"q": "tea"}).context["bars"]] == ["Dawn"]
    rare, common = (client.get(url, {"q": text}) for text in ("tea", "s"))
    assert sum(dict(rare.context["tallies"]["counts"]).values()) == 1
    assert len(common.context["findings"]) > 1
    assert "Too many claims match to count" in common.content.decode()

    client.post(url)
    run_jobs("intake")
    assert dict(client.get(url).context["figures"]["counts"])["supported"] == 0


def test_an_override_is_exported_without_the_score_that_it_overrode(project, reviewer, export):
    def scores():
        [row] = csv.DictReader(io.StringIO(export("csv", q="oats")))
        return row["score"], "5.0 of 5" in " ".join(export("text", q="oats").split())

    assert scores() == ("5", True)
    rule(project.verdicts.get(label="supported"), reviewer, outcome="unrelated")
    assert scores() == ("", False)


def test_a_disputed_claim_shows_both_sides(project, reviewer, client_of):
    item = suggest(rating_item(make_span_item(project, suggested="Coffee")), ratings(4, 5, "x"))
    url = reverse("verification:article", args=[project.slug, item.sentence.article_id])
    card = client_of(reviewer).get(url).text.partition("The whole abstract")[0]
    assert [passage in card for passage in PASSAGES] == [False, True, True]
    rule(project.verdicts.get(reason="disputed"), reviewer, outcome="contradicted")
    assert "For the claim" not in client_of(reviewer).get(url).text


def test_tallies_and_exports_follow_the_filter_of_one_article(project, reviewer, client_of, export):
    article = make_story(project)
    find_evidence(detect(article), scores=(5, 1), contribution=-2)
    url = reverse("verification:report", args=[project.slug])
    page = client_of(reviewer).get(url, {"article": article.pk, "verdict": "uncertain"})
    assert dict(page.context["tallies"]["counts"]) == {
        "unsupported": 0,
        "uncertain": 0,
        "supported": 1,
        "unchecked": 0,
    }
    assert f'href="?article={article.pk}&amp;verdict=supported"' in page.text
    for format_name in ("html", "text", "json"):
        assert "On balance, the evidence supports" in export(format_name, article=article.pk)
        assert "On balance" not in export(format_name)


@pytest.mark.parametrize(
    ("bad", "said"), [({"since": "2031-02-30"}, "valid date"), ({"article": "x"}, "whole number")]
)
def test_a_bad_filter_is_named_and_lists_nothing(project, reviewer, client_of, claims, bad, said):
    for route, *format_name in [("report",), ("export_report", "csv")]:
        url = reverse(f"verification:{route}", args=[project.slug, *format_name])
        page = client_of(reviewer).get(url, bad)
        assert said in page.text
        assert "Oats ease cramp" not in page.text
    assert page.status_code == 400
