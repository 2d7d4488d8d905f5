from base64 import urlsafe_b64encode
from urllib.parse import quote

import pytest

from corpus.links import identifiers_in, leads_to_research, link_key, url_key
from corpus.links.journals import DEFAULT_DOMAINS
from corpus.links.urls import split_url

NCBI = "www.ncbi.nlm.nih.gov"


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("pubmed.ncbi.nlm.nih.gov/123/#top", "pmid 123"),
        (f"{NCBI}/m/pubmed/123/?i=2", "pmid 123"),
        (f"{NCBI}/pubmed/?term=123", "pmid 123"),
        (f"{NCBI}/pubmed?term=123%5Buid%5D", "pmid 123"),
        (f"{NCBI}/entrez/query.fcgi?cmd=Retrieve&db=PubMed&list_uids=123", "pmid 123"),
        (f"{NCBI}/pmc/articles/pmid/123/", "pmid 123"),
        ("pmc.ncbi.nlm.nih.gov/articles/PMC45/", "pmcid PMC45"),
        (f"{NCBI}/labs/pmc/articles/PMC45/pdf/a.pdf", "pmcid PMC45"),
        ("www.pubmedcentral.nih.gov/articlerender.fcgi?artid=45", "pmcid PMC45"),
        (f"{NCBI}/books/NBK67/", "book NBK67"),
        ("europepmc.org/article/MED/123", "pmid 123"),
        ("europepmc.org/article/pmc/pmc45", "pmcid PMC45"),
        ("europepmc.org/article/PPR/PPR89", "ppr PPR89"),
        ("dx.doi.org/10.1000/(A)1:2%3C3::B%3E4;2-X", "doi 10.1000/(A)1:2<3::B>4;2-X"),
        ("www.nature.com/articles/s41000-020-0001-2.pdf", "doi 10.1038/s41000-020-0001-2"),
        ("www.nature.com/articles/nature20001", "doi 10.1038/nature20001"),
        ("www.nature.com/articles/nm.1234", "doi 10.1038/nm.1234"),
        ("www.nature.com/doifinder/10.1038/tea1", "doi 10.1038/tea1"),
        (
            "www.sciencedirect.com/science/article/abs/pii/S000011112200333X",
            "pii S000011112200333X",
        ),
        ("www.cell.com/tea/fulltext/S0000-1111(22)00333-4", "pii S0000111122003334"),
        (
            "www.thelancet.com/journals/lancet/article/PIIS0000-1111(22)00333-4/fulltext",
            "doi 10.1016/S0000-1111(22)00333-4",
        ),
        ("jamanetwork.com/journals/jama/fullarticle/10.1001/tea.1?utm_x=1", "doi 10.1001/tea.1"),
        ("www.bmj.com/content/360/bmj.k100.full", "doi 10.1136/bmj.k100"),
        ("www.bmj.com/content/380/bmj-2022-000001", "doi 10.1136/bmj-2022-000001"),
        ("www.nejm.org/doi/full/10.1056/TEAoa1", "doi 10.1056/TEAoa1"),
        ("onlinelibrary.wiley.com/doi/10.1111/j.1.x/abstract;jsessionid=A", "doi 10.1111/j.1.x"),
        ("link.springer.com/article/10.1007%2Ftea-1", "doi 10.1007/tea-1"),
        ("files.example/pdf/art%253A10.1186%252Ftea-1.pdf", "doi 10.1186/tea-1"),
        ("journals.plos.org/plosone/article?id=10.1371/tea.1", "doi 10.1371/tea.1"),
        ("www.medrxiv.org/content/10.64898/2026.01.02.3v2.full-text", "doi 10.64898/2026.01.02.3"),
        ("academic.oup.com/tea/article/doi/10.1093/tea/abc1/1234567", "doi 10.1093/tea/abc1"),
        ("arxiv.org/pdf/2101.00001v2", "doi 10.48550/arXiv.2101.00001"),
        ("www.google.com/url?q=https://pubmed.ncbi.nlm.nih.gov/123/&sa=D", "pmid 123"),
        ("web.archive.org/web/2020/https://doi.org/10.1000/tea", "doi 10.1000/tea"),
    ],
)
def test_the_identifier_in_a_url_is_read(url, expected):
    assert identifiers_in(f"https://{url}") == dict([expected.split()])
    assert leads_to_research(f"https://{url}", ())


@pytest.mark.parametrize(
    "url",
    [
        "https://doi.org/abcd",
        "https://www.nature.com/articles/onc2012001",
        "https://jamanetwork.com/journals/jama/fullarticle/1234567",
        "https://gut.bmj.com/content/60/1/100",
        "https://academic.oup.com/tea/article/1/2/3/4567890",
    ],
)
def test_research_whose_url_holds_no_identifier(url):
    assert identifiers_in(url) == {}
    assert leads_to_research(url, DEFAULT_DOMAINS)


@pytest.mark.parametrize(
    "url",
    [
        f"https://{NCBI}/entrez/query.fcgi?cmd=search&db=pubmed&term=Lind",
        f"https://{NCBI}/pubmedhealth/PMHT0000001/",
        f"https://{NCBI}/gene?term=123",
        "https://www.nature.com/articles/d41586-020-00001-a",
        "https://doi.org/10.1038/d41586-020-00001-a",
        "https://www.nature.com/",
        "https://go.nature.com/12abc",
        "https://www.science.org/content/article/tea-is-in-the-news",
        "https://www.sciencedirect.com/topics/medicine/vitamin-b12",
        "https://link.springer.com/journal/12345",
        "https://notnature.com/articles/nature20001",
        "https://pubmed.ncbi.nlm.nih.gov.example/123/",
        "https://social.example/share?url=https://doi.org/10.1000/tea",
        "https://[broken/10.1000/tea",
    ],
)
def test_links_that_are_not_research(url):
    assert not leads_to_research(url, DEFAULT_DOMAINS)


def test_spellings_of_one_url_share_a_key():
    assert url_key("http://WWW.lab.example/a/?utm_source=x&b=1#c") == url_key(
        "https://lab.example/a?b=1"
    )
    assert url_key("https://lab.example/a?b=1") != url_key("https://lab.example/a?b=2")
    assert link_key("https://doi.org/10.1000/TEA") == link_key("https://j.example/doi/10.1000/tea")


@pytest.mark.parametrize(
    ("url", "doi"),
    [
        ("https://papers.ssrn.com/sol3/papers.cfm?abstract_id=123", "10.2139/ssrn.123"),
        ("https://ssrn.com/abstract=123", "10.2139/ssrn.123"),
        ("https://www.nber.org/papers/w123", "10.3386/w123"),
        ("https://www.cdc.gov/mmwr/volumes/70/wr/mm7012e1.htm", "10.15585/mmwr.mm7012e1"),
    ],
)
def test_the_addresses_of_report_series_give_their_dois(url, doi):
    assert identifiers_in(url) == {"doi": doi}


@pytest.mark.parametrize(
    ("url", "is_research"),
    [
        ("https://journal.example/cgi/content/full/85/1/6", True),
        ("https://journal.example/index.php/tea/article/view/12", True),
        ("https://wwwnc.cdc.gov/eid/article/26/7/20-0001_article", True),
        ("https://www.cdc.gov/flu/about/2024.html", False),
        ("https://www.mdpi.com/files/2072/figure-1.png", False),
    ],
)
def test_a_paper_is_told_from_the_rest_of_its_site_by_its_path(url, is_research):
    assert leads_to_research(url, DEFAULT_DOMAINS) == is_research


PAPER = "https://doi.org/10.1000/tea.7"
ESCAPED = quote(PAPER, safe="")


@pytest.mark.parametrize(
    "url",
    [
        "https://doi-org.ezproxy.college.example/10.1000/tea.7",
        "http://dx.doi.org.libaccess.college.example:2048/10.1000/tea.7",
        f"https://proxy.college.example/login?auth=staff&url={PAPER}",
        f"https://proxy.college.example/login?qurl={ESCAPED}",
        "https://proxy.college.example/login?url=https://j.example/article?type=a&id=10.1000/tea.7",
        f"https://go.openathens.net/redirector/college.example?url={ESCAPED}",
        f"https://urldefense.com/v3/__{PAPER}__;!!Qx!a-b$",
        "https://urldefense.us/v3/__https:/doi.org/10.1000*tea.7*top__;LyM!!Qx!a-b$",
        "https://urldefense.proofpoint.com/v2/url?u=https-3A__doi.org_10.1000_tea.7&d=Dw&e=",
        f"https://mail.example/CL0/{ESCAPED}/2/0a1b-77/Qq=9",
        "https://mail.example/3s/doi.org%2F10.1000%2Ftea.7/Ab/9",
        f"https://mail.example/a1/b2/{urlsafe_b64encode(PAPER.encode()).decode()}",
        f"https://mail.example/click?id=4&redirect_url={quote(ESCAPED)}",
        "https://cache.example/amp/s/doi.org/10.1000/tea.7",
        f"https://archive.example/newest/{PAPER}",
        "https://eur01.safelinks.protection.outlook.com/?data=5&url="
        + quote(f"https://urldefense.com/v3/__https://www.google.com/url?q={ESCAPED}__;!!Q$", ""),
    ],
)
def test_a_wrapped_link_is_the_link_inside(url):
    assert identifiers_in(url) == {"doi": "10.1000/tea.7"}


@pytest.mark.parametrize(
    ("proxied", "host"),
    [
        ("pubmed-ncbi-nlm-nih-gov.db.college.example", "pubmed.ncbi.nlm.nih.gov"),
        ("www-thieme-connect-de.college.idm.oclc.org", "thieme-connect.de"),
        ("0-gut-bmj-com.catalogue.college.example", "gut.bmj.com"),
        ("www.nature.com.remote.college.example", "nature.com"),
        ("tea--letters-org.eu1.proxy.openathens.net", "tea-letters.org"),
    ],
)
def test_a_proxys_host_name_stands_for_the_publishers(proxied, host):
    assert url_key(f"https://{proxied}/content/12") == url_key(f"https://{host}/content/12")


@pytest.mark.parametrize(
    "url",
    [
        f"https://news.example/tea?ref={ESCAPED}",
        f"https://news.example/tea?utm_source={ESCAPED}",
        f"https://engine.example/search?q={ESCAPED}",
        f"https://social.example/intent/post?url={ESCAPED}",
        "https://health-net.news.example/tea",
    ],
)
def test_a_link_that_only_mentions_another_is_not_unwrapped(url):
    assert split_url(url).geturl() == url


@pytest.mark.parametrize(
    ("url", "doi"),
    [
        ("j.example/tea/article/doi/10.1000/tea.7/45001", "10.1000/tea.7"),
        ("j.example/tea/article-pdf/doi/10.1000/tea.7/45001/tea7.pdf", "10.1000/tea.7"),
        ("j.example/doi/10.1000/tea.7/45001/Tea-at-night", "10.1000/tea.7"),
        ("j.example/tea/article/doi/10.1000/tea.7/451/Tea", "10.1000/tea.7"),
        ("j.example/books/10.1000/978-5/tea-at-night-lind", "10.1000/978-5"),
        ("j.example/article/10.1000/1748-9326/8/2/024001", "10.1000/1748-9326/8/2/024001"),
        ("doi.org/10.1000/tea.7%E2%80%8B", "10.1000/tea.7"),
        ("doi.org/10.1000/tea.7),", "10.1000/tea.7"),
        ("doi.org/10.1000/tea.7%5D", "10.1000/tea.7"),
        ("doi.org/10.1000/s1%E2%80%93020%E2%80%93x", "10.1000/s1-020-x"),
        ("doi.org/10.1000/(TEA)07(2008)1:4(390)", "10.1000/(TEA)07(2008)1:4(390)"),
        ("doi.org/10.1000/9(2006)8[14:TEA]2.0.CO;2", "10.1000/9(2006)8[14:TEA]2.0.CO;2"),
        ("doi.org/10.1000/1<3::AID-T>3.0.CO;2-#", "10.1000/1<3::AID-T>3.0.CO;2-#"),
        ("doi.org/10.1000//0001-2.3", "10.1000//0001-2.3"),
    ],
)
def test_a_doi_ends_where_it_should(url, doi):
    assert identifiers_in(f"https://{url}") == {"doi": doi}
