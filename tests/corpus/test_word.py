import json
import re

import pytest

from corpus import limits
from corpus.evidence import add_documents
from corpus.files.papers import read_papers
from corpus.models import WordFile
from corpus.reading import read_article
from jobs.errors import UserError
from tests.support.files import load, zipped
from tests.support.word import (
    BY_SAM,
    commented,
    deleted,
    field,
    inserted,
    link,
    mark,
    note,
    paragraph,
    parts_of,
    run,
    word_file,
)

OATS, RYE = "https://doi.org/10.5555/oats", "https://doi.org/10.5555/rye"
RAISED = '<w:vertAlign w:val="superscript"/>'
STORY = word_file(paragraph("Oats ease cramp, ", link(OATS, "a trial"), " found."))


def sentences(content):
    return read_article(content, name="draft.docx").sentences


def texts(content):
    return [sentence.text for sentence in sentences(content)]


def links(content):
    return [
        (sentence.text[each.start : each.end], each.url)
        for sentence in sentences(content)
        for each in sentence.links
        if sentence.kind == "body"
    ]


def test_tracked_changes_are_accepted_and_unseen_text_is_left_out():
    joined = f'<w:p><w:pPr><w:rPr><w:del w:id="3" {BY_SAM}/></w:rPr></w:pPr>{run("Rye ")}</w:p>'
    gone = f'<w:tr><w:trPr><w:del w:id="4" {BY_SAM}/></w:trPr><w:tc>{paragraph("No")}</w:tc></w:tr>'
    content = word_file(
        paragraph("Oats ", deleted("cure"), inserted("ease"), run(" all", "<w:vanish/>"), " it."),
        joined,
        paragraph(run("always ", "<w:strike/>"), "helps."),
        f"<w:tbl>{gone}<w:tr><w:tc>{paragraph('Barley')}</w:tc></w:tr></w:tbl>",
    )
    assert texts(content) == ["Oats ease it.", "Rye helps.", "Barley"]


def test_a_link_is_read_in_each_of_its_forms():
    pieces = "".join(f'<w:hyperlink r:id="L0">{run(it)}</w:hyperlink>' for it in ("a ", "trial"))
    simple = f"<w:fldSimple w:instr='HYPERLINK \"{RYE}\"'>{run('two')}</w:fldSimple>"
    content = word_file(
        paragraph(pieces, " and ", simple, " and ", link(OATS, "three"), f" and {RYE} agree."),
        paragraph(link("javascript:alert(1)", "This"), " and ", link("file:///c:/a", "that.")),
        links=[OATS],
    )
    assert links(content) == [("a trial", OATS), ("two", RYE), ("three", OATS), (RYE, RYE)]


def test_a_notes_mark_cites_each_paper_in_the_note():
    content = word_file(
        paragraph("Grain helps.", mark("footnote", 7), " So does bran.", mark("endnote", 7)),
        footnotes=note("footnote", 7, f"See {OATS} and ", link(RYE, "Lee")),
        endnotes=note("endnote", 7, "Ibid."),
    )
    assert texts(content)[:2] == ["Grain helps.[1]", "So does bran.[2]"]
    assert links(content) == [("1", OATS), ("1", RYE), ("2", OATS), ("2", RYE)]


def test_a_notes_mark_has_the_notes_words_so_that_a_wrong_title_can_be_doubted():
    lee = f"Lee K. Oats and cramp in runners. J Sport. 2030;4:1-9. {OATS}"
    ng = f"Ng T. Rye and sleep in older adults. J Sleep. 2029;2:3-8. {RYE}"
    content = word_file(
        paragraph("Oats help.", mark("footnote", 1), " They are cheap.", mark("footnote", 2)),
        paragraph("So does grain.", mark("footnote", 3)),
        footnotes=note("footnote", 1, lee)
        + note("footnote", 2, "Ibid.")
        + note("footnote", 3, f"{ng} {lee}"),
    )
    cited = [
        (sentence.kind, reference.url, reference.text.lstrip("³ "))
        for sentence in sentences(content)
        for reference in sentence.references
    ]
    assert cited == [("body", OATS, lee)] * 2 + [("body", RYE, ng), ("body", OATS, lee)]


def test_a_reference_managers_citation_leads_to_each_of_its_works():
    def item(name, doi):
        issued = {"date-parts": [[2030]]}
        return {
            "itemData": {"title": name, "DOI": doi, "author": [{"family": name}], "issued": issued}
        }

    cited = json.dumps({"citationItems": [item("Lee", "10.5555/oats"), item("Ng", "10.5555/rye")]})
    content = word_file(
        paragraph("It helps ", field(f"ADDIN ZOTERO_ITEM {cited}", "(Lee 2030; Ng 2030)"), "."),
        paragraph("So it does ", field("ADDIN ZOTERO_ITEM {broken", "(Ode 2030)"), "."),
    )
    assert links(content) == [("Lee 2030", OATS), ("Ng 2030", RYE)]
    assert texts(content)[1] == "So it does (Ode 2030)."


def test_a_source_in_a_comment_belongs_to_the_commented_sentence():
    content = word_file(
        paragraph("Buy some. ", commented(5, "Oats ease"), " cramp. ", commented(6, "Rye too.")),
        comments=note("comment", 5, "Source: doi:10.5555/oats")
        + note("comment", 6, f"Factcheck verdict: unsupported. {RYE}"),
    )
    assert links(content) == [("Oats ease", OATS)]


def test_figures_keep_their_meaning():
    micro = run("m", '<w:rFonts w:ascii="Symbol"/>')
    content = word_file(paragraph("It took 5 ", micro, "g for 10", run("5", RAISED), " cells."))
    assert texts(content) == ["It took 5 μg for 10⁵ cells."]


def test_a_bold_first_line_is_the_headline():
    content = word_file(paragraph(run("Oats win", "<w:b/>")), paragraph("They ease cramp."))
    assert read_article(content).title == "Oats win"
    assert [sentence.kind for sentence in sentences(content)] == ["heading", "body"]


def changed(old, new):
    return zipped({name: xml.replace(old, new) for name, xml in parts_of(STORY).items()})


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"Only text.", "is not a Word file"),
        (STORY[:300], "is damaged"),
        (changed(b"</w:body>", b""), r"is damaged \(document.xml"),
        (changed(b"<w:document", b"<!DOCTYPE a><w:document"), "declares a document type"),
        (changed(b"document.main", b"template.main"), "is a template"),
        (word_file(paragraph("<w:hyperlink>" * 250, "</w:hyperlink>" * 250)), "nesting"),
        (zipped({"a.txt": "Text."}), "holds no Word document"),
        (word_file(paragraph(deleted("Gone."))), "has no text"),
        (b"\xd0\xcf\x11\xe0" + "WordDocument".encode("utf-16-le"), r"old \.doc format"),
        (b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "is encrypted"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(content, cause):
    with pytest.raises(UserError, match=f"“draft.docx” .*{cause}"):
        sentences(content)


@pytest.mark.parametrize("limit", ["MAX_WORD_BYTES", "MAX_WORD_XML_BYTES", "MAX_WORD_TAGS"])
def test_a_file_past_a_limit_is_refused(monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 20)
    with pytest.raises(UserError, match="past the limit"):
        sentences(STORY)


def test_it_is_an_article_wherever_files_are_taken(project):
    other = word_file(paragraph("Rye eases cramp in most adults."))
    load(project, STORY, "download")
    load(project, zipped({"drafts/rye.docx": other, "drafts/~$rye.docx": "lock"}), "drafts.zip")
    assert [bytes(file.content) for file in WordFile.objects.order_by("pk")] == [STORY, other]
    add_documents(project, other, "rye.docx")
    assert project.library_documents.count() == 1
    with pytest.raises(UserError, match=r"rye\.docx"):
        read_papers(other, "rye.docx")


def test_every_sample_is_read_or_refused(shared):
    refused = []
    for file in (shared / "samples/word").glob("*/*.docx"):
        try:
            assert texts(file.read_bytes())
        except UserError as error:
            refused.append((file.name, "has no text" in str(error)))
    assert refused == [("empty.docx", True)]


@pytest.mark.parametrize(
    "name",
    [
        *("comments", "instrText_hyperlink", "nested_instrText", "links"),
        *(f"track_changes_{it}_accept" for it in ("deletion", "insertion", "move")),
        *("zotero_citations_minus", "mendeley_citations_minus"),
    ],
)
def test_a_sample_has_the_text_and_links_that_pandoc_reads(shared, name):
    folder = shared / "samples/word/pandoc"
    native = (folder / f"expected/{name}.native").read_text()
    native = re.sub(r'\["comment-start"\].*?\]\) \[.*?\]', "", native)
    escaped = "".join(re.findall(r'Str\s+"((?:[^"\\]|\\.)*)"', native))
    letters = re.sub(r"\\(\d+)", lambda it: chr(int(it[1])), escaped)
    letters = re.sub(r"\\&|\\(.)", r"\1", letters)
    read = sentences((folder / f"{re.sub('_(accept|minus)', '', name)}.docx").read_bytes())
    assert "".join("".join(each.text for each in read).split()) == "".join(letters.split())
    urls = {each.url for sentence in read for each in sentence.links}
    assert urls >= set(re.findall(r'\(\s*"(http[^"]+)"\s*,\s*""', native))
