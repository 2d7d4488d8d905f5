"""The ways in which sites tie a sentence to its paper."""

import pytest

from corpus.reading import read_article

ONE, TWO = "https://doi.org/10.1000/one", "https://www.mdpi.com/1/2/3"
FILLER = "<p>People who study tea have argued for years about the dose, and still do today.</p>" * 4


def cited(content):
    return [
        (sentence.text, link.url)
        for sentence in read_article(content).sentences
        for link in sentence.links
        if sentence.kind == "body"
    ]


def page(story, below):
    return f"<html><body><article><h1>Tea</h1>{story}{FILLER}{below}</article></body></html>"


@pytest.mark.parametrize("citation", ["([R]({}))", "[(Lind, 2020)]({})", "\\[[R]({})\\]"])
@pytest.mark.parametrize("rest", ["", " Milk does not."])
def test_a_bracketed_link_after_the_full_stop_cites_the_sentence_before(citation, rest):
    [(sentence, _)] = cited(f"Tea helps. {citation.format(ONE)}{rest}")
    assert sentence.startswith("Tea helps.")
    assert "Milk" not in sentence


@pytest.mark.parametrize(
    ("text", "sentence"),
    [
        ("Tea helps. [Source]({})", "Tea helps. Source"),
        ("Tea helps. ([Milk]({}) does not.) So drink.", "(Milk does not.)"),
        ("Tea helps. ([Lind]({})) found more.", "(Lind) found more."),
        ("Tea helps. [Milk hurts.]({})", "Milk hurts."),
        ("It is in [N. Engl. J.]({}) Med. Today. It helps.", "It is in N. Engl. J. Med. Today."),
    ],
)
def test_a_link_that_is_part_of_a_sentence_stays_in_it(text, sentence):
    assert cited(text.format(ONE)) == [(sentence, ONE)]


@pytest.mark.parametrize("shown", ["", "7"])
def test_a_marker_that_a_script_opens_cites_its_entry(shown):
    story = f'<p>Tea helps.<span data-id="#citation-7">{shown}</span> Milk does not.</p>'
    below = f'<h2>Sources</h2><ol><li id="citation-7"><a href="{ONE}">Lind</a></li></ol>'
    assert cited(page(story, below)) == [("Tea helps.[7]", ONE)]


@pytest.mark.parametrize(
    "entry",
    [
        '<div class="footnote"><a id="n1" href="#back">1</a><div><p>See {}.</p></div></div>',
        '<h2>References</h2><ol><li><p id="n1">Lind J. Tea. 2020.</p><p>{}</p></li></ol>',
        '<h2>References</h2><p id="n1">1. Lind J. Tea. 2020.<br>{}</p>',
    ],
)
def test_an_entry_of_several_blocks_is_one_reference(entry):
    below = entry.format(f'<a href="{TWO}">Full text</a>')
    assert cited(page('<p>Tea helps.<a href="#n1">1</a></p>', below)) == [("Tea helps.[1]", TWO)]


def test_a_marker_whose_entry_has_no_link_borrows_none():
    below = f'<h2>References</h2><ol><li><a href="{ONE}">Lind</a><li id="b">A book (2020).</ol>'
    assert cited(page('<p>Tea helps.<a href="#b">1</a></p>', below)) == []


@pytest.mark.parametrize(
    ("text", "urls"),
    [
        ("Tea helps.1 Milk does not.", [ONE]),
        ("Tea helps.² Milk does not.", [TWO]),
        ("Tea helps (1, 2) and milk does not.", [ONE, TWO]),
        ("It is 1.2 Litres for 2 m² and (1) cheap.", []),
    ],
)
def test_markers_that_a_paste_flattened_cite_the_list(text, urls):
    listed = f"{text}\n\nReferences\n1. Lind. {ONE}\n2. Wu. {TWO}"
    assert [url for _, url in cited(listed)] == urls


def test_a_links_definition_needs_no_blank_line_above_it():
    assert cited(f"Tea [helps][a].\n[a]: {ONE}") == [("Tea helps.", ONE)]


def test_addresses_and_pmcids_written_in_text_become_links():
    assert [url for _, url in cited("See pubmed.gov/11 and PMC1234567.")] == [
        "https://pubmed.gov/11",
        "https://pmc.ncbi.nlm.nih.gov/articles/PMC1234567/",
    ]
