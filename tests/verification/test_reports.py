import csv
import io
import json

import pytest
from django.urls import reverse

from annotations.adjudication import review
from tests.support.builders import (
    PASSAGES,
    make_article,
    make_span_item,
    rating_item,
    ratings,
    span_items,
    spans,
    suggest,
)
from tests.support.files import json_lines, load
from verification.reports.article import lay_out
from verification.reports.findings import current_verdicts
from verification.reports.formats import Report

HOSTILE = '=HYPERLINK("x") <script>alert(1)</script> cures gout'


@pytest.fixture
def claims(project, reviewer):
    """A claim for each verdict. A reviewer has overruled the model on the unsupported one."""
    for claim, scores in [("Oats ease cramp", (1, 5, 1)), ("Tea is calming", (1, 3, 1))]:
        item = make_span_item(project, [f"{claim}, [a study] found."], suggested=claim)
        suggest(rating_item(item), ratings(*scores))
    item = make_span_item(project, [f"{HOSTILE}, [a study] found."], suggested=HOSTILE)
    review(suggest(rating_item(item), ratings(5, 5, 5)), reviewer, ratings(1, 2, 1))
    make_span_item(project, ["Figs aid sleep, [a study] found."], suggested="Figs", passages=None)


@pytest.fixture
def export(project, reviewer, client_of, claims):
    def download(format_name, **filters):
        url = reverse("verification:export_report", args=[project.slug, format_name])
        return b"".join(client_of(reviewer).get(url, filters)).decode("utf-8-sig")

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
        "deciding": True,
    }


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


def test_the_list_filters_by_verdict_basis_and_text(project, reviewer, client_of, claims):
    def listed(**filters):
        url = reverse("verification:report", args=[project.slug])
        return [f.verdict.label for f in client_of(reviewer).get(url, filters).context["findings"]]

    assert listed(verdict="uncertain") == ["uncertain"]
    assert listed(basis="reviewer") == ["unsupported"]
    assert listed(q="OATS") == ["supported"]


def test_the_list_takes_the_same_queries_however_long(
    project, reviewer, client_of, claims, django_assert_max_num_queries
):
    for _ in range(10):
        suggest(rating_item(make_span_item(project, suggested="Coffee")), ratings(1, 5, 1))
    client = client_of(reviewer)
    with django_assert_max_num_queries(12):
        client.get(reverse("verification:report", args=[project.slug]))


def test_marks_follow_code_points_fragments_and_links(project):
    article = make_article(project, ["😀 Heat, like smoke, [raises] asthma risk."])
    [item] = span_items(article)
    suggest(item, spans(item, "Heat … raises asthma risk"))
    [runs] = lay_out(article)[0].sentences
    assert [(run.text, bool(run.label), run.is_link, run.numbers) for run in runs] == [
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
