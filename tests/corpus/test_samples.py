"""Real pages and recorded replies, which the project does not carry."""

import json
import re
from urllib.parse import unquote

import pytest

from corpus.feeds import parse_feed
from corpus.http import Reply, UnavailableError
from corpus.links import identifiers_in, leads_to_research
from corpus.links.journals import DEFAULT_DOMAINS
from corpus.reading import read_source
from corpus.services import SERVICES
from corpus.services.landing import visit
from tests.support.replay import Response

PUBMED, EUROPEPMC, CROSSREF, OPENALEX = SERVICES


@pytest.fixture
def replay(shared):
    def response(name):
        status = 404 if "not_found" in name else 200
        return Response((shared / "samples" / name).read_bytes(), status)

    return response


def test_each_news_page_gives_exactly_its_research_links(shared):
    folder = shared / "samples/news"
    for name, page in json.loads((folder / "research_links.json").read_text()).items():
        article = read_source(str(folder / name))
        found = [
            {"href": link.url, "anchor": sentence.text[link.start : link.end]}
            for sentence in article.sentences
            for link in sentence.links
            if leads_to_research(link.url, DEFAULT_DOMAINS)
        ]
        assert (found, article.url) == (page["research_links"], page["url"]), name
        for link in found:
            holds_one = re.search(
                r"10\.\d{4}/|ncbi|nature\.com|/S\d{4}-", unquote(unquote(link["href"]))
            )
            assert bool(identifiers_in(link["href"])) == bool(holds_one), link


# The number of records and of abstracts, and the first record's identifier and notice.
RECORDS = {
    "pubmed_efetch/batch.xml": (3, 3, "41884867", ""),
    "pubmed_efetch/book_20301577.xml": (1, 1, "20301577", ""),
    "pubmed_efetch/empty_set_37909814.xml": (0, 0),
    "pubmed_efetch/erratum_35649368.xml": (1, 1, "35649368", "corrected"),
    "pubmed_efetch/inline_markup.xml": (1, 1, "27797938", ""),
    "pubmed_efetch/mathml.xml": (1, 1, "30108519", ""),
    "pubmed_efetch/no_abstract_32160763.xml": (1, 0, "32160763", ""),
    "pubmed_efetch/no_abstract_with_references_34529508.xml": (1, 0, "34529508", ""),
    "pubmed_efetch/plain_24084238.xml": (1, 1, "24084238", ""),
    "pubmed_efetch/retracted_11543891.xml": (1, 1, "11543891", "retracted"),
    "pubmed_efetch/retracted_8655018.xml": (1, 1, "8655018", "retracted"),
    "pubmed_efetch/retracted_8863847.xml": (1, 1, "8863847", "retracted"),
    "pubmed_efetch/retraction_notice_11600210.xml": (1, 0, "11600210", ""),
    "pubmed_efetch/retraction_notice_9634358.xml": (1, 0, "9634358", "corrected"),
    "pubmed_efetch/structured_29768149.xml": (1, 1, "29768149", ""),
    "pubmed_efetch/structured_inline_38534005.xml": (1, 1, "38534005", ""),
    "europepmc/doi_core_retracted.json": (1, 1, "9500320", "retracted"),
    "europepmc/empty.json": (0, 0),
    "europepmc/search_core.json": (25, 21, "39709209", ""),
    "europepmc/search_lite.json": (25, 0, "39709209", ""),
    "crossref/not_found.txt": (0, 0),
    "crossref/retracted.json": (1, 0, "10.1016/s0140-6736(97)11096-0", "retracted"),
    "crossref/search_list.json": (3, 2, "10.36948/ijfmr.2021.v03i04.42911", ""),
    "crossref/with_abstract.json": (1, 1, "10.7554/elife.01567", ""),
    "crossref/without_abstract.json": (1, 0, "10.1016/j.neurobiolaging.2010.03.024", ""),
    "openalex/not_found.txt": (0, 0),
    "openalex/null_abstract.json": (1, 0, "25818747", ""),
    "openalex/retracted_selected_fields.json": (1, 0, "9500320", "retracted"),
    "openalex/with_abstract.json": (1, 1, "23326660", ""),
}


def test_each_recorded_reply_gives_its_record(services, replay):
    clients = dict(zip(services.all, SERVICES, strict=True))
    for name, expected in RECORDS.items():
        service = re.split("[_/]", name)[0]
        services.all[service].on("/", replay(name))
        papers = clients[service].fetch(clients[service].schemes[0], ["1"])
        first = [value for paper in papers[:1] for value in (paper.pmid or paper.doi, paper.notice)]
        assert (len(papers), sum(bool(each.passages) for each in papers), *first) == expected, name
        for paper in papers:
            assert paper.title, name
            assert not re.search(r"</|&\w+;", " ".join(each.text for each in paper.passages)), name


def test_each_recorded_search_leads_to_its_pmids(services, replay):
    for name, count in {
        "by_doi.json": 1,
        "empty.xml": 0,
        "results.json": 3,
        "results.xml": 20,
    }.items():
        services.pubmed.requests.clear()
        services.pubmed.on("/esearch", replay(f"pubmed_esearch/{name}"))
        PUBMED.fetch("doi", ["10.1000/a"])
        fetched = [each.query["id"].split(",") for each in services.pubmed.requests[1:]]
        assert sum(map(len, fetched)) == count, name

    # A summary is never asked for, so as the answer to a search it is a fault, and not “no hits”.
    services.pubmed.on("/esearch", replay("pubmed_esearch/esummary_retracted_9500320.json"))
    with pytest.raises(UnavailableError):
        PUBMED.fetch("doi", ["10.1000/a"])


def test_each_publishers_page_gives_its_doi(server, replay):
    for name, doi in {
        "annals_no_citation_doi": None,
        "biorxiv": "10.1101/696633",
        "nature_news_no_citation_doi": "10.1038/d41586-020-02610-z",
        "peerj": "10.7717/peerj.4375",
        "plos_one": "10.1371/journal.pone.0213978",
        "springer": "10.1007/s11926-017-0626-z",
    }.items():
        assert visit(server.on("/", replay(f"publisher_pages/{name}.html"))).ids.get("doi") == doi


def test_each_real_feed_lists_its_stories(replay):
    counts = {"blogger_feedburner.atom": 25, "guardian.rss": 55, "science_twis.rss": 69}
    for name, count in counts.items():
        listing = parse_feed(Reply("https://news.example/", replay(f"feeds/{name}").body))
        assert len(listing.stories) == count
