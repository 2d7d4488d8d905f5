import json

import pytest

from corpus.http import FetchError, UnavailableError
from corpus.services import SERVICES, parse_pubmed_xml, probe_services
from corpus.services.base import markup_passages
from corpus.services.catalog import PROBE_IDS
from jobs.errors import UserError
from tests.support.replay import Record, Response

PUBMED, EUROPEPMC, CROSSREF, OPENALEX = SERVICES
BY_NAME = dict(zip(["pubmed", "europepmc", "crossref", "openalex"], SERVICES, strict=True))
TEA = Record(pmid="11", doi="10.1000/tea", is_retracted=True)

XML = """<?xml version="1.0"?><PubmedArticleSet><PubmedArticle><MedlineCitation><PMID>11</PMID>
<Article><Journal><JournalIssue><PubDate><MedlineDate>2019 Nov-Dec</MedlineDate></PubDate>
</JournalIssue><Title>Teas</Title></Journal><ArticleTitle>Tea in <i>mice</i></ArticleTitle>
<Abstract><AbstractText Label="DOSE">We gave 10<sup>5</sup> units of H<sub>2</sub>O.</AbstractText>
<AbstractText Label="EFFECT">Sleep rose <m:math xmlns:m="http://www.w3.org/1998/Math/MathML">
<m:msup> <m:mi>x</m:mi> <m:mn>2</m:mn> </m:msup></m:math> times. Weight fell.</AbstractText>
<CopyrightInformation>Ours.</CopyrightInformation></Abstract>
<PublicationTypeList><PublicationType UI="D000076942">Preprint</PublicationType>
</PublicationTypeList></Article><CommentsCorrectionsList><CommentsCorrections RefType="ErratumIn"/>
<CommentsCorrections RefType="ExpressionOfConcernIn"/></CommentsCorrectionsList>
<MeshHeadingList><MeshHeading><DescriptorName>Mice, Obese</DescriptorName></MeshHeading>
<MeshHeading><DescriptorName>Tea</DescriptorName></MeshHeading></MeshHeadingList></MedlineCitation>
<PubmedData><ReferenceList><Reference><ArticleIdList>
<ArticleId IdType="doi">10.1000/other</ArticleId>
</ArticleIdList></Reference></ReferenceList></PubmedData></PubmedArticle></PubmedArticleSet>"""


def test_a_pubmed_record_keeps_its_labels_powers_types_species_and_notice():
    [paper] = parse_pubmed_xml(XML.encode())
    assert [(each.section, each.text) for each in paper.passages] == [
        ("DOSE", "We gave 10⁵ units of H2O."),
        ("EFFECT", "Sleep rose x² times."),
        ("EFFECT", "Weight fell."),
    ]
    assert (paper.pmid, paper.doi, paper.title, paper.year) == ("11", "", "Tea in mice", 2019)
    assert (paper.publication_types, paper.is_preprint) == (("Preprint",), True)
    assert (paper.species, paper.notice) == (("Mice",), "concern")


@pytest.mark.parametrize(
    "text", [XML[:400], "<html></html>", '<!DOCTYPE a [<!ENTITY b "c">]><PubmedArticleSet/>']
)
def test_a_broken_pubmed_file_is_refused(text):
    with pytest.raises(UserError, match="not whole PubMed XML"):
        parse_pubmed_xml(text.encode())


@pytest.mark.parametrize(
    "markup",
    [
        "<h4>Aim</h4>Dose was 10<sup>-3</sup> g.<h4>Effect</h4>It <i>rose</i> (P<0.05, n>9).",
        "<jats:title>Abstract</jats:title><jats:sec><jats:title>Aim:</jats:title><jats:p>Dose was"
        " 10\n  <jats:sup>−3</jats:sup>\n  g.</jats:p></jats:sec><jats:sec><jats:title>Effect"
        "</jats:title><jats:p>It rose (P&lt;0.05, n&gt;9).</jats:p></jats:sec>",
    ],
)
def test_abstracts_in_html_and_jats(markup):
    assert [(each.section, each.text) for each in markup_passages(markup)] == [
        ("Aim", "Dose was 10⁻³ g."),
        ("Effect", "It rose (P<0.05, n>9)."),
    ]


@pytest.mark.parametrize("name", BY_NAME)
def test_each_service_gives_the_record_or_none(services, name):
    services.hold(TEA, at=[name])
    [paper] = BY_NAME[name].fetch("doi", [TEA.doi])
    assert (paper.doi, paper.notice, paper.source) == (TEA.doi, "retracted", name)
    assert " ".join(passage.text for passage in paper.passages) == TEA.abstract
    assert BY_NAME[name].fetch("doi", ["10.1000/unknown"]) == []


@pytest.mark.parametrize("name", BY_NAME)
@pytest.mark.parametrize(
    "fault",
    [
        Response(""),
        Response(status=429),
        Response("<html><p>Down for maintenance</html>"),
        Response('{"error": "API rate limit exceeded"}'),
        Response('{"version": "1"}'),
        Response('{"esearchresult": {"ERROR": "Search\nfailed", "idlist": []}}'),
        Response("<eSearchResult><ERROR>Failed</ERROR></eSearchResult>"),
    ],
)
def test_a_fault_is_retried_and_never_taken_for_no_hits(services, name, fault):
    fake = services.all[name]
    services.hold(TEA)
    fake.on("/", fault, fake.as_usual)
    assert len(BY_NAME[name].fetch("doi", [TEA.doi])) == 1

    fake.on("/", fault)
    with pytest.raises(UnavailableError, match=BY_NAME[name].name):
        BY_NAME[name].fetch("doi", [TEA.doi])


def test_an_error_in_place_of_pubmed_records_is_a_fault(services):
    services.pubmed.on("/", Response("<eFetchResult><ERROR>Busy</ERROR></eFetchResult>"))
    with pytest.raises(UnavailableError):
        PUBMED.fetch("pmid", ["11"])


def test_keys_are_sent_only_when_set_and_a_wrong_one_is_named(services, settings):
    OPENALEX.fetch("pmid", ["11"])
    settings.OPENALEX_API_KEY = "wrong"
    services.openalex.on("/", Response(status=401))
    with pytest.raises(FetchError, match="Check FACTCHECK_OPENALEX_API_KEY"):
        OPENALEX.fetch("pmid", ["11"])
    assert [each.query for each in services.openalex.requests] == [{}, {"api_key": "wrong"}]


def test_crossref_is_asked_one_by_one_when_it_refuses_a_list(services):
    services.hold(TEA)
    services.crossref.on("/works/", services.crossref.as_usual)
    services.crossref.on("/works", Response(json.dumps({"status": "failed"}), 400))
    assert [each.doi for each in CROSSREF.fetch("doi", ["10.1000/odd", TEA.doi])] == [TEA.doi]


def test_the_probe_tells_of_each_service(services):
    services.hold(Record(**PROBE_IDS), at=["pubmed", "openalex"])
    services.crossref.on("/", Response(status=503))
    probes = probe_services()
    assert [(probe.name, probe.ok) for probe in probes] == [
        ("PubMed", True),
        ("Europe PMC", False),
        ("Crossref", False),
        ("OpenAlex", True),
    ]
    assert "HTTP 503" in probes[2].detail


def test_a_refusal_does_not_blame_a_key_that_is_not_set(server, settings):
    settings.PUBMED_URL, settings.NCBI_API_KEY = server.url, ""
    server.on("/efetch.fcgi", Response(status=400))
    with pytest.raises(FetchError, match=r"refused the request \(HTTP 400\)\.$"):
        PUBMED.fetch("pmid", ["11"])
