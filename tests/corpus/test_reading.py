from datetime import date

import pytest

from corpus import limits
from corpus.reading import read_article, read_source
from jobs.errors import UserError
from tests.support.replay import Response, redirect_to

A, B = "https://doi.org/10.1000/a", "https://doi.org/10.1000/b(1)2"


def texts(content, **options):
    return [sentence.text for sentence in read_article(content, **options).sentences]


def links(content, **options):
    return [
        (sentence.text, sentence.text[link.start : link.end], link.url)
        for sentence in read_article(content, **options).sentences
        if sentence.kind == "body"
        for link in sentence.links
    ]


def kinds(content):
    return [sentence.kind for sentence in read_article(content).sentences]


@pytest.mark.parametrize(
    "content",
    [
        f'<p>😀 Hi.  Tea\n<a href="{A}"> <b>helps</b>&nbsp;sleep </a>a lot.</p>',
        f'😀 Hi. Tea <a href="{A}">helps sleep</a> a lot.',
        f'<html><body><!--StartFragment-->😀 Hi. Tea <a href="{A}">helps</a>'
        f'<a href="{A}"> sleep</a> a lot.<!--EndFragment--></body></html>',
        f"😀 Hi. Tea [*helps* sleep]({A}) a lot.",
        f"😀 Hi. Tea [helps sleep][1] a lot.\r\n\r\n[1]: {A}".encode("utf-16"),
        f"    😀 Hi. Tea [hel\u00adps\nsleep]({A}) a\x00 lot.",
    ],
)
def test_every_format_gives_the_same_sentence_and_link(content):
    assert links(content) == [("Tea helps sleep a lot.", "helps sleep", A)]


def test_a_short_paste_loses_nothing():
    paste = f'<aside class="related"><a href="{A}">Tea</a></aside><footer>Ok</footer>'
    assert texts(paste) == ["Tea", "Ok"]


def test_a_long_paste_loses_its_menus():
    paste = (
        "<nav><a href='/'>Home</a></nav>"
        + "<p>Tea is a drink that many people have daily.</p>" * 50
    )
    assert "Home" not in texts(paste)


def test_bare_urls_dois_and_pmids_are_links_without_the_punctuation_around_them():
    text = f"Tea helps ({B}). It calms, see {A}. It warms (doi:10.1000/c; PMID: 12345)."
    assert [(anchor, url) for _, anchor, url in links(text)] == [
        (B, B),
        (A, A),
        ("doi:10.1000/c", "https://doi.org/10.1000/c"),
        ("PMID: 12345", "https://pubmed.ncbi.nlm.nih.gov/12345/"),
    ]


def test_wrapped_lines_are_joined_and_other_lines_are_not():
    text = (
        "A short title\nPeople who drank three cups of tea each day for a year in\n"
        f"Norway slept longer.\n{A}\n- One item\n- Another"
    )
    assert texts(text) == [
        "A short title",
        f"People who drank three cups of tea each day for a year in Norway slept longer. {A}",
        "- One item",
        "- Another",
    ]


@pytest.mark.parametrize(
    ("markup", "sentence"),
    [
        ("Tea helps ({1}, {2}).", "Tea helps (1, 2)."),
        ("Tea helps. ({1}, {2})", "Tea helps. (1, 2)"),
        ("Tea helps.<sup>{1},{2}</sup>", "Tea helps.[1,2]"),
        ("Tea helps<sup>{1}</sup><sup>{2}</sup>.", "Tea helps[1][2]."),
        ("Tea helps.<sup>[{1}]</sup><sup>[{2}]</sup>", "Tea helps.[1][2]"),
        ("Tea helps.{1}{2}", "Tea helps.[1][2]"),
        ("Tea helps. {1}, {2}", "Tea helps. [1], [2]"),
    ],
)
def test_trailing_numbers_stay_with_their_sentence(markup, sentence):
    numbered = markup.format(None, f'<a href="{A}">1</a>', f'<a href="{B}">2</a>')
    assert links(f"<p>{numbered} It is cheap.</p>") == [(sentence, "1", A), (sentence, "2", B)]


def test_a_linked_number_that_opens_a_sentence_is_not_a_marker():
    html = f'<p>Tea helps. <a href="{A}">12</a> trials say so.</p>'
    assert links(html) == [("12 trials say so.", "12", A)]


def test_a_power_is_not_a_marker():
    html = (
        "<p>BMI was 25 kg/m<sup>2</sup> in 10<sup>5</sup> adults<sup>3</sup> by May 1<sup>st</sup>."
    )
    assert texts(html) == ["BMI was 25 kg/m² in 10⁵ adults[3] by May 1st."]


def test_text_that_readers_do_not_see_is_left_out():
    html = (
        f'<p>Tea helps (<a href="{A}">1<span class="sr-only">Opens a tab</span></a>'
        "<span hidden>A tip</span>).<script>go()</script></p>"
    )
    assert links(html) == [("Tea helps (1).", "1", A)]


@pytest.mark.parametrize(
    "content",
    [
        f"""<p>Tea helps.<sup><a href="#ref-2">2</a></sup> See <a href="#top">the top</a>.</p>
        <ol><li id="ref-1">A book.</li><li id="ref-2">Lind. <a href="https://lab.example">Lab</a>
        <a href="{A}">Tea</a></li></ol>""",
        f"<p>Tea helps.<sup>2</sup></p><h2>References</h2><ol><li>A book.<li>Lind. {A}</ol>",
        f"Tea helps.[2]\n\nSources\n1. A book.\n2. Lind. Tea. {A}",
        f"Tea helps.[^tea]\n\n[^book]: A book.\n[^tea]: Lind. [Tea]({A})",
    ],
)
def test_a_marker_that_points_at_a_reference_cites_its_link(content):
    assert links(content) == [("Tea helps.[2]", "2", A)]
    entry = read_article(content).sentences[-1]
    assert (entry.kind, entry.links[-1].url) == ("reference", A)


def test_a_range_of_numbers_cites_each_and_a_count_in_the_sentence_cites_none():
    text = f"Tea (1) helps (1-2).\n\nReferences\n1. {A}\n2. {B}"
    assert [(anchor, url) for _, anchor, url in links(text)] == [("1-2", A), ("1-2", B)]


def test_an_entry_is_one_reference_with_or_without_a_heading():
    assert kinds(f"Tea helps.\n\nLind, A., & Okafor, B. (2019). Tea. Sleep. {A}") == [
        "body",
        "reference",
    ]
    assert kinds(f"Tea helps.\n\nJournal reference: Lind. Tea. {A}") == ["body", "reference"]


def test_a_section_on_the_sources_of_a_vitamin_is_no_reference_list():
    assert kinds(f"# Sources\n\nSalmon [has plenty]({A}) of vitamin D, as do eggs.") == [
        "heading",
        "body",
    ]


def test_only_web_links_are_kept_and_relative_ones_are_completed():
    html = '<a href="javascript:go()">a</a> <a href="mailto:x@y.example">b</a> <a href="../c">c</a>'
    assert links(html, url="https://news.example/a/b/") == [
        ("a b c", "c", "https://news.example/a/c")
    ]


def test_metadata_comes_from_the_pages_tags():
    article = read_article(
        """<html><head><title>Tea helps sleep | The Daily</title>
        <meta property="og:site_name" content="The Daily"><link rel="canonical" href="/tea">
        <script type="application/ld+json">
        {"@graph": [{"headline": "Tea helps sleep", "datePublished": "2024-03-09T10:00"}]}</script>
        </head><body><h1>The Daily</h1><p>Tea helps.</p>""",
        url="https://news.example/tea?utm_source=mail",
    )
    assert (article.title, article.publisher, article.published_on, article.url) == (
        "Tea helps sleep",
        "The Daily",
        date(2024, 3, 9),
        "https://news.example/tea",
    )


def test_a_home_page_is_nobodys_canonical_url():
    html = '<html><link rel="canonical" href="https://news.example/"><p>Tea helps.</p>'
    assert read_article(html, url="https://news.example/tea").url == "https://news.example/tea"


def test_markdown_front_matter_is_metadata():
    article = read_article('---\ntitle: "Tea"\ndate: 2024-03-09\n---\nIt helps.', name="a.md")
    assert (article.title, article.published_on) == ("Tea", date(2024, 3, 9))
    assert [sentence.text for sentence in article.sentences] == ["It helps."]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: " \n", "no text"),
        (lambda: "<html><body><script>app()</script></body></html>", "needs JavaScript"),
        (lambda: b"a" * (limits.MAX_PAGE_BYTES + 1), "10 MB"),
        (lambda: "a " * limits.MAX_ARTICLE_CHARACTERS, "characters"),
        (lambda: "<div>" * 5000 + "Tea", "nested"),
        (lambda: "# Tea\n" + "> " * 500 + "Tea", "nested"),
        (lambda: f'<a href="{A}">a</a> ' * (limits.MAX_LINKS + 1), "5,000 links"),
        (lambda: "Tea helps. " * (limits.MAX_SENTENCES + 1), "20,000 sentences"),
    ],
)
def test_input_past_a_limit_is_refused_with_its_cause(make, cause):
    with pytest.raises(UserError, match=cause):
        read_article(make())


def test_a_source_is_a_file_or_a_url(tmp_path, server):
    page = "<p>Čaj helps.</p>"
    (tmp_path / "tea.html").write_bytes(f'<meta charset="iso-8859-2">{page}'.encode("iso8859-2"))
    headers = {"Content-Type": "text/html; charset=iso-8859-2"}
    url = server.on("/tea", Response(page.encode("iso8859-2"), headers=headers))

    fetched = read_source(server.on("/short", redirect_to("/tea")))

    assert (fetched.url, fetched.sentences[0].text) == (url, "Čaj helps.")
    assert read_source(str(tmp_path / "tea.html")).sentences == fetched.sentences


def test_a_file_whose_name_starts_with_a_tilde_is_read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "~draft.txt").write_text("Tea helps.")
    assert read_source("~draft.txt").sentences[0].text == "Tea helps."


def test_a_missing_source_names_the_remedy(tmp_path, server):
    with pytest.raises(UserError, match="Give the path of a file, or a URL"):
        read_source(str(tmp_path / "gone.html"))
    with pytest.raises(UserError, match=r"HTTP 404.*save the page"):
        read_source(f"{server.url}/gone")
