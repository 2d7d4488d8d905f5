import textwrap

import pytest

from corpus.fulltext.plain import read_plain
from corpus.fulltext.reading import read_paper
from corpus.fulltext.tables import labels_in
from jobs.errors import UserError
from tests.support.papers import DOI, TITLE, paper_jats, paper_text


def in_jats(paragraph):
    """The passages of a paragraph that is given as XML."""
    content = paper_jats(sections=[(1, "Results", ["HERE"])]).replace(b"HERE", paragraph.encode())
    return [it for it in read_paper("paper.xml", content).body if "Table 1" not in it.section]


def test_jats_gives_identifiers_licence_sections_and_tables_but_no_references():
    paper = read_paper("paper.xml", paper_jats(pmcid="77"))

    assert (paper.title, paper.doi, paper.pmcid, paper.licence) == (
        TITLE,
        DOI,
        "PMC77",
        "CC BY 4.0",
    )
    assert [it.text.split()[0] for it in paper.body if it.cites_others] == ["Night", "An"]
    assert (paper.body[-1].section, paper.body[-1].text) == (
        "Results: Blood pressure: Table 1",
        "Hours of sleep — Nettle tea: 6.4; Hot water: 6.5",
    )
    assert not any("Quill" in it.text for it in paper.body)


def test_a_cell_that_spans_rows_or_columns_counts_in_each():
    rows = in_jats(
        """<table-wrap><label>Table 2</label><table>
        <thead><tr><th rowspan="2">Who</th><th colspan="2">Tea</th></tr>
          <tr><th>Before</th><th>After</th></tr></thead>
        <tbody><tr><td rowspan="2">Men</td><td>134</td><td>128</td></tr>
          <tr><td>85</td><td>81</td></tr></tbody></table></table-wrap>"""
    )
    assert [it.text for it in rows] == [
        "Men — Tea Before: 134; Tea After: 128",
        "Men — Tea Before: 85; Tea After: 81",
    ]


@pytest.mark.parametrize(
    ("written", "read", "cites"),
    [
        ("It rose by 12%<sup>3,4</sup>.", "It rose by 12%.", True),
        ("We gave 10<sup>5</sup> cells.", "We gave 10⁵ cells.", False),
        ("It is common [3, 7].", "It is common.", True),
        ("The median was 5 [3, 7] days.", "The median was 5 [3, 7] days.", False),
    ],
)
def test_markers_are_taken_out_and_figures_stay(written, read, cites):
    assert [(it.text, it.cites_others) for it in in_jats(written)] == [(read, cites)]


def test_tables_and_figures_that_are_mentioned_together_are_each_found():
    mentioned = labels_in("It rose (Tables 2 and 3, Figs. 1, 4; Fig. 5).")
    assert mentioned == ["Table 2", "Table 3", "Figure 1", "Figure 4", "Figure 5"]


def test_an_entity_reads_no_file(tmp_path):
    (secret := tmp_path / "secret.txt").write_text("hidden words")
    declared = f'.dtd" [<!ENTITY x SYSTEM "{secret.as_uri()}">]>'.encode()
    content = paper_jats().replace(b'.dtd">', declared).replace(b"mild rash", b"mild &x; rash")
    body = " ".join(it.text for it in read_paper("paper.xml", content).body)
    assert "mild" in body
    assert "hidden" not in body


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.encode(),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: "\n".join(
            line if "\t" in line else textwrap.fill(line, 72) for line in text.split("\n")
        ).encode(),
    ],
    ids=["clean", "from Windows", "wrapped"],
)
def test_plain_text_reads_as_the_jats_does(saved):
    paper, tagged = read_paper("a.txt", saved(paper_text())), read_paper("a.xml", paper_jats())
    assert (paper.title, paper.passages, paper.body) == (TITLE, tagged.passages, tagged.body)


def test_text_copied_from_a_wide_abstract_and_narrow_columns_keeps_its_sentences():
    abstract = "We gave nettle tea or hot water to adults who work at night, for a whole year. " * 4
    results = [
        "Nettle tea did not lengthen the sleep of the nurses who drank it for 12 months.",
        "Blood pressure fell in both of the groups, and by the same amount in each.",
    ]
    parts = [TITLE, "Abstract", textwrap.fill(abstract, 100), "Results"]
    text = "\n".join([*parts, textwrap.fill(" ".join(results), 36)])
    body = read_paper("a.txt", text.encode()).body
    assert [(it.section, it.text) for it in body] == [("Results", each) for each in results]


@pytest.mark.parametrize(
    ("content", "message"),
    [(paper_jats()[:-40], "not whole JATS"), (b"<html><p>Sign in</p></html>", "is a web page")],
    ids=["cut short", "web page"],
)
def test_other_xml_is_refused(content, message):
    with pytest.raises(UserError, match=message):
        read_paper("paper.xml", content)


@pytest.mark.parametrize(
    "head",
    [
        "Okafor et al. Field Medicine (2021) 19:45",
        "2 M. Okafor et al. / Sleep Notes",
        "Sleep Notes 2021;12(3):45-52\nRESEARCH ARTICLE Open Access",
        "Sleep Notes 84 (2021) 101-109\n",
        "Running head: NAPS AND RECALL\nPage 1 of 12",
        "",
    ],
)
@pytest.mark.parametrize(
    "title",
    ["Naps from 1990 to 2019: 204 countries", "Original sin: what Lee et al. missed in volume 6"],
)
def test_a_running_head_is_not_taken_for_a_pasted_papers_title(head, title):
    paper = read_plain("paper", f"{head}\n{title}\n\nWe followed 412 adults. Naps helped them.")
    assert paper.title == title
    assert [it.text for it in paper.passages] == ["We followed 412 adults.", "Naps helped them."]
