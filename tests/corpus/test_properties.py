"""Seeded property tests: offsets stay exact, and no input crashes a parser."""

import json
from contextlib import contextmanager, suppress
from html import escape

from hypothesis import example, given, settings
from hypothesis import strategies as st

from corpus.decoding import decode_text
from corpus.feeds import parse_feed
from corpus.http import BadReplyError, Reply
from corpus.links import identifiers_in, leads_to_research, link_keys
from corpus.links.keys import MAX_KEY_LENGTH
from corpus.reading import abstract_passages, read_article, split_sentences
from corpus.services import parse_pubmed_xml
from corpus.services.base import markup_passages, parsed
from corpus.services.crossref import parse_works
from corpus.services.europepmc import parse_results
from corpus.services.landing import parse_landing
from corpus.services.openalex import parse_work
from corpus.services.pubmed import parse_search
from jobs.errors import UserError
from tests.support.files import read, zipped
from tests.support.records import Record, pubmed_xml

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=200)

any_text = st.text(st.characters(exclude_categories=()), max_size=6)


def jumble(*pieces):
    return st.lists(st.sampled_from(pieces) | any_text, max_size=30).map("".join)


PROSE = (
    "Tea",
    "et al.",
    "Dr.",
    " ",
    ". ",
    "\n",
    "\n\n",
    "(1, 2)",
    "[3]",
    "”",
    "(",
    ")",
    "0.05",
    "?",
)
MARKUP = (
    *PROSE,
    *("<html>", "<body>", "<p>", "</p>", "<sup>", "</sup>", "<ol>", "<li id=r>", "<br>", "1", "\0"),
    *("<a href='https://doi.org/10.1000/a'>", "<a href='#r'>", "</a>", "&#0;", "&#xD800;", "&#1;"),
    *("<h2>References</h2>", "<nav>", "<button>", "<base href='http://['>", "<a href='//[x'>"),
    *("[a](https://x.example)", "[^1]", "\n[^1]: ", "https://x.example/(a)", "# ", "> ", "<svg>"),
    *("<link rel=canonical href='http://[a'>", "<script type='application/ld+json'>", "<a:b>"),
    "<p>A paragraph that is long enough to be taken for a part of the story's own prose.</p>",
)
URL = (
    *("https://", "doi.org/", "pubmed.gov/", "www.ncbi.nlm.nih.gov/", "10.1000/", "%00", "%", "["),
    *("?term=", "?id=", "/", "#", "12", "²", "٣", ":", "@", "www.google.com/url?q=", "a" * 400),
)

words = st.text("abcXYZé😀", min_size=1, max_size=6)
anchors = st.lists(words, min_size=1, max_size=3).map(" ".join)
gaps = st.sampled_from([" ", ". ", ", and ", "? ", " et al. ", ".  Then ", " & ", ". (1) "])


@contextmanager
def may_be_refused(error, unless):
    """`unless` marks a sound example, without which refusing everything would pass."""
    with suppress(*([] if unless else [error])):
        yield


def is_storable(text):
    return "\0" not in text and not any("\ud800" <= character <= "\udfff" for character in text)


@seeded
@given(jumble(*PROSE))
def test_sentences_are_in_order_and_cover_all_but_space(text):
    spans = split_sentences(text)
    edges = [edge for span in spans for edge in span]
    assert edges == sorted(edges)
    assert all(text[start:end] == text[start:end].strip() != "" for start, end in spans)
    assert "".join("".join(text[a:b] for a, b in spans).split()) == "".join(text.split())


@seeded
@given(st.lists(st.tuples(words, gaps, anchors, gaps), min_size=1, max_size=8), st.booleans())
def test_each_link_keeps_its_anchor_and_its_url(parts, as_html):
    urls = [f"https://x.example/{number}" for number in range(len(parts))]
    link = '<a href="{1}">{0}</a>' if as_html else "[{0}]({1})"
    content = "".join(
        word + escape(before) + link.format(anchor, url) + escape(after)
        for (word, before, anchor, after), url in zip(parts, urls, strict=True)
    )
    article = read_article(f"<p>{content}</p>" if as_html else content)
    assert [
        (sentence.text[link.start : link.end], link.url)
        for sentence in article.sentences
        for link in sentence.links
    ] == [(part[2], url) for part, url in zip(parts, urls, strict=True)]


SOUND_MARKUP = "Tea <a href='https://doi.org/10.1000/a'>helps</a>."
SOUND_URL = "https://doi.org/10.1000/a"


@seeded
@given(st.sampled_from(["", "<p>", "<html>"]), jumble(*MARKUP))
@example("<p>", SOUND_MARKUP)
def test_any_markup_is_read_soundly_or_refused(opening, content):
    with may_be_refused(UserError, unless=content == SOUND_MARKUP):
        article = read_article(opening + content)
        assert is_storable(article.title + article.url + article.publisher)
        for sentence in article.sentences:
            assert is_storable(sentence.text)
            for link in sentence.links:
                assert 0 <= link.start < link.end <= len(sentence.text)
                assert link.url.lower().startswith("http")
                assert is_storable(link.url)
        if content == SOUND_MARKUP:
            assert [(it.text, len(it.links)) for it in article.sentences] == [("Tea helps.", 1)]


@seeded
@given(st.binary(max_size=60))
@example(b"caf\xe9")
def test_any_bytes_decode_to_storable_text_or_are_refused(data):
    with may_be_refused(UserError, unless=data == b"caf\xe9"):
        assert is_storable(text := decode_text(data))
        assert text == "café" or data != b"caf\xe9"


@seeded
@given(anchors, st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32"]))
def test_unicode_encodings_round_trip(text, encoding):
    assert decode_text(text.encode(encoding)) == text


@seeded
@given(jumble(*URL))
@example(SOUND_URL)
def test_any_url_gives_storable_keys(url):
    assert all(is_storable(key) and len(key) <= MAX_KEY_LENGTH for key in link_keys(url))
    assert leads_to_research(url, ()) or not identifiers_in(url)
    assert "doi:10.1000/a" in link_keys(url) or url != SOUND_URL


@seeded
@given(jumble(*MARKUP, "RESULTS:", "<h4>", "</h4>", "<jats:sup>", "</jats:sup>"))
@example("Tea helps.")
def test_any_abstract_gives_storable_passages(text):
    passages = abstract_passages(text) + markup_passages(text)
    assert [it.text for it in passages] == [text, text] or text != "Tea helps."
    for passage in passages:
        assert passage.text.strip()
        assert is_storable(passage.text + passage.section)


def damaged(whole):
    cuts = st.tuples(st.integers(0, len(whole)), st.integers(0, 8), st.binary(max_size=4))
    return cuts.map(lambda cut: whole[: cut[0]] + cut[2] + whole[cut[0] + cut[1] :])


PUBMED_XML = pubmed_xml([Record(pmid="1", doi="10.1000/a")]).encode()
ZIP = zipped({"a.html": "<p>Tea helps.</p>"})
FEED = (
    b'<?xml version="1.0" encoding="utf-8"?><rss version="2.0"><channel><title>A&#1;</title>'
    b"<item><link>/a</link><pubDate>2020</pubDate></item></channel></rss>"
)
LANDING_PAGE = b'<html><meta name="citation_doi" content="doi:10.1000/a"><p>A paper</html>'
SEARCH_REPLY = json.dumps({"esearchresult": {"idlist": ["1", "2"]}}).encode()


@seeded
@given(damaged(PUBMED_XML))
@example(PUBMED_XML)
def test_damaged_pubmed_xml_is_read_or_refused(data):
    with may_be_refused(UserError, unless=data == PUBMED_XML):
        pmids = [paper.pmid for paper in parse_pubmed_xml(data)]
        assert all(pmid.isdigit() or not pmid for pmid in pmids)
        assert pmids == ["1"] or data != PUBMED_XML


@seeded
@given(damaged(ZIP))
@example(ZIP)
def test_a_damaged_zip_is_read_rightly_or_refused(data):
    with may_be_refused(UserError, unless=data == ZIP):
        titles = [article.title for article in read(data, "a.zip").articles]
        assert titles == ["Tea helps."] or (not titles and data != ZIP)


@seeded
@given(damaged(FEED))
@example(FEED)
def test_a_damaged_feed_is_read_or_refused(data):
    with may_be_refused(UserError, unless=data == FEED):
        listing = parse_feed(Reply("https://news.example/", data))
        assert is_storable(listing.title + "".join(listing.stories))
        assert [*listing.stories] == ["https://news.example/a"] or data != FEED


@seeded
@given(damaged(LANDING_PAGE))
@example(LANDING_PAGE)
def test_a_damaged_landing_page_gives_a_valid_doi_or_none(data):
    doi = parse_landing(Reply("https://x.example/", data)).ids.get("doi", "10.")
    assert doi[:3] == "10."
    assert doi == "10.1000/a" or data != LANDING_PAGE


@seeded
@given(damaged(SEARCH_REPLY))
@example(SEARCH_REPLY)
def test_a_damaged_search_reply_gives_pmids_or_is_a_fault(data):
    with may_be_refused(BadReplyError, unless=data == SEARCH_REPLY):
        pmids = [*parsed(data, parse_search)]
        assert all(pmid.isdigit() for pmid in pmids)
        assert pmids == ["1", "2"] or data != SEARCH_REPLY


FIELDS = st.sampled_from(
    [
        *("title", "abstract", "abstractText", "abstract_inverted_index", "ids", "pmid", "type"),
        *("issued", "updated-by", "alternative-id", "pubTypeList", "pubType", "pubYear", "mesh"),
    ]
)
json_values = st.recursive(
    st.none() | st.integers() | any_text,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(FIELDS, inner, max_size=2),
    max_leaves=4,
)


@seeded
@given(st.dictionaries(FIELDS, json_values, max_size=3))
@example({})
def test_a_record_of_any_shape_is_read_or_is_a_fault(fields):
    record = fields | {"doi": "10.1000/a", "DOI": "10.1000/a"}
    for parse, reply in [
        (parse_works, {"message": record}),
        (parse_results, {"resultList": {"result": [record]}}),
        (parse_work, record),
    ]:
        with may_be_refused(BadReplyError, unless=not fields):
            [paper] = parsed(json.dumps(reply).encode(), parse)
            assert paper.doi == "10.1000/a"
            assert is_storable(paper.title + "".join(each.text for each in paper.passages))
