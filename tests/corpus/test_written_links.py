"""Identifiers in running text, corrections and fact boxes."""

import pytest

from corpus.drafts import PaperDraft, PassageDraft
from corpus.library import add_papers
from corpus.links import identifiers_in
from corpus.reading import read_article

PROSE = "<p>Night nurses kept a diary of all that they drank for a year, and of how they slept.</p>"
CITING = '<p>Cocoa hastened sleep, <a href="https://pubmed.gov/77">one trial</a> found.</p>'


def cited(content):
    links = [link for each in read_article(content).sentences for link in each.links]
    return [value for link in links for value in identifiers_in(link.url).values()]


def page(story, beside=""):
    return f"<html><body><main>{story}{beside}</main></body></html>"


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("—https://doi.org/10.1000/tea.7—shows", ["10.1000/tea.7"]),
        ("doi:10.1000/tea.7–shows", ["10.1000/tea.7"]),
        ("doi:10.1000/tea.7,which", ["10.1000/tea.7"]),
        ("[doi:10.1000/tea.7]", ["10.1000/tea.7"]),
        ("doi:10.1000/tea.7[PubMed]", ["10.1000/tea.7"]),
        ("doi:10.1000/tea.7(see below)", ["10.1000/tea.7"]),
        ("<https://doi.org/10.1000/tea.7>", ["10.1000/tea.7"]),
        ("doi:10.1000/\u200btea.7\u200d", ["10.1000/tea.7"]),
        ("DOI 10.1000/s1–020–3", ["10.1000/s1-020-3"]),
        ("(10.1000/tea.7;10.1000/tea.8)", ["10.1000/tea.7", "10.1000/tea.8"]),
        ("https://doi.org/10.1000/a1,https://pubmed.gov/7", ["10.1000/a1", "7"]),
        (
            "https://doi.org/10.1000/(X)1:2<3::AID-T4>3.0.CO;2-B",
            ["10.1000/(X)1:2<3::AID-T4>3.0.CO;2-B"],
        ),
        ("10.2500/100 people", []),
        ("(PMID: 1, 2)", ["1", "2"]),
        ("PMIDs 20000001; 9000002, and 20000003", ["20000001", "9000002", "20000003"]),
        ("PMIDs: 20000001,20000002", ["20000001", "20000002"]),
        ("(PMID: 20000001, 2019)", ["20000001"]),
    ],
)
def test_identifiers_are_read_out_of_running_text(written, expected):
    assert cited(f"A trial {written} that tea helps.") == expected


def test_the_words_after_a_doi_are_no_part_of_its_anchor():
    [sentence] = read_article("A trial (doi:10.1000/tea.7,which was small) agrees.").sentences
    assert [sentence.text[k.start : k.end] for k in sentence.links] == ["doi:10.1000/tea.7"]


@pytest.mark.parametrize("paper_first", [True, False])
@pytest.mark.parametrize(("linked", "filed"), [("//", "//"), ("/", "//"), ("//", "/")])
def test_a_doi_with_two_slashes_meets_its_paper(project, cite, linked, filed, paper_first):
    drafts = [PaperDraft(passages=(PassageDraft("Tea helped."),), doi=f"10.1000{filed}0001-2.3")]
    add_papers(project, drafts if paper_first else [])
    [citation] = cite(f"https://doi.org/10.1000{linked}0001-2.3")
    add_papers(project, [] if paper_first else drafts)
    citation.refresh_from_db()
    assert citation.state == "resolved"


@pytest.mark.parametrize(
    "content",
    [
        "<p>Tea <del>raises</del> <ins>lowers</ins> the risk.</p>",
        '<p>Tea <s><a href="https://pubmed.gov/7">raises</a></s> lowers the risk.</p>',
        "<p>Tea <strike>raises </strike>lowers the risk.</p><del><p>It is a cure.</p></del>",
        '<p>Tea <span style="text-decoration: line-through">raises</span> lowers the risk.</p>',
        "#### \n\nTea ~~raises~~ lowers the risk.\n\n[1]: https://news.example",
    ],
)
def test_struck_text_is_left_out(content):
    sentences = read_article(content).sentences
    assert [(each.text, each.links) for each in sentences] == [("Tea lowers the risk.", ())]


@pytest.mark.parametrize("holder", ["article", "div"])
@pytest.mark.parametrize("box", ["<aside>{}</aside>", '<div role="complementary">{}</div>'])
def test_a_fact_box_in_the_story_keeps_its_research(holder, box):
    story = f"<{holder}><h1>Cocoa</h1>{PROSE * 2}{box.format(CITING)}{PROSE}</{holder}>"
    assert cited(page(story)) == ["77"]


def test_a_fact_box_may_close_the_story():
    box = f"<aside><h2>In brief</h2>{CITING}</aside>"
    assert cited(page(f"<article><h1>Cocoa</h1>{PROSE * 3}{box}</article>")) == ["77"]


def test_teasers_and_sidebars_are_still_left_out_though_they_link_to_research():
    story = f'<article><h1>Cocoa</h1>{PROSE * 4}<aside class="related">{CITING}</aside>{PROSE}'
    assert cited(page(story, beside=f"</article><aside>{CITING}</aside>")) == []
