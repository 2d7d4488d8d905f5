import pytest

from annotations.models import Item, Verdict
from corpus.models import Citation
from jobs.errors import UserError
from tests.support.files import (
    answers_in,
    delimited,
    exported,
    json_lines,
    load,
    marked_words,
    read,
    sentences_of,
)

TEXT = "Coffee  cuts risk, a study found, and a trial agreed."
ONE, TWO = "https://journal.example/1", "https://journal.example/2"
ROW = {"text": TEXT, "url": ONE, "anchor": "a study"}


def table(*rows):
    header = list(dict.fromkeys(key for row in rows for key in row))
    return delimited([header, *([row.get(key, "") for key in header] for row in rows)])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_every_encoding_gives_the_same_rows_and_offsets(project, encoding):
    load(project, table({**ROW, "text": "The café cites a study."}).encode(encoding), "a.csv")
    assert sentences_of(project) == [
        {"text": "The café cites a study.", "citations": [{"start": 15, "end": 22, "url": ONE}]}
    ]


def test_rows_that_repeat_a_sentence_give_it_several_links_in_the_order_of_import(project):
    load(
        project, table(ROW, {"text": "No link."}, {**ROW, "url": TWO, "anchor": "a trial"}), "a.csv"
    )
    first, second = sentences_of(project)
    assert [(TEXT[c["start"] : c["end"]], c["url"]) for c in first["citations"]] == [
        ("a study", ONE),
        ("a trial", TWO),
    ]
    assert second == {"text": "No link.", "citations": []}
    assert project.items.count() == 2


def test_a_repeated_anchor_goes_to_each_occurrence_in_turn_and_says_so():
    row = {"text": "See here and here.", "anchor": "here"}
    contents = read(table({**row, "url": ONE}, {**row, "url": TWO}), "a.csv")
    assert [link.start for link in contents.documents[0].links] == [4, 13]
    assert "occur twice" in contents.notes.lines()[0]


def test_with_no_anchor_the_url_or_else_the_whole_sentence_is_the_link():
    contents = read(
        table({"text": f"See {ONE} now.", "url": ONE}, {"text": "Hi.", "url": TWO}), "a.csv"
    )
    assert [list(marked_words(each)) for each in contents.documents] == [[ONE], ["Hi."]]


def test_a_claim_is_a_persons_answer_whose_text_equals_its_slice(project):
    summary = load(project, table({**ROW, "claim": "Coffee cuts risk"}), "a.csv", annotator="Ana")
    [answer] = answers_in(project)
    assert (answer.author, answer.item.state) == ("Ana", Item.State.SETTLED)
    assert Verdict.objects.get(is_current=True).claim.text == "Coffee  cuts risk"
    assert summary.headline == "Read as “Table of sentences”. Added 1 sentence, 1 link, 1 answer."


def test_rows_that_repeat_a_link_give_it_several_claims():
    [document] = read(
        table({**ROW, "claim": "risk"}, {**ROW, "claim": "Coffee"}), "a.csv"
    ).documents
    assert marked_words(document) == {"a study": {"imported": ["Coffee", "risk"]}}


@pytest.mark.parametrize("url", [ONE, ""])
def test_an_abstract_becomes_the_projects_paper_and_opens_the_rating(project, url):
    row = {**ROW, "url": url, "claim": "cuts risk", "title": "Coffee", "abstract": "It did. Much."}
    load(project, table(row), "a.csv")
    item = project.items.get(kind=Item.Kind.RATING)
    assert (item.state, len(item.passages)) == (Item.State.OPEN, 2)
    assert (item.citation.paper.title, item.citation.paper.project) == ("Coffee", project)


def test_a_file_of_papers_resolves_the_links_that_wait_for_it(project):
    load(project, table(ROW), "a.csv")
    papers = table({"url": ONE, "abstract": "It did."})
    assert load(project, papers, "papers.csv").added == {"paper": 1, "abstract": 1}
    assert Citation.objects.get().state == Citation.State.RESOLVED
    assert load(project, papers, "papers.csv").added == {}


def test_columns_can_be_mapped_and_the_rest_are_named():
    content = table({"Satz": TEXT, "Quelle": "10.1000/abc", "Notiz": "x"})
    contents = read(content, "a.csv", columns={"text": "satz", "url": "Quelle"})
    assert contents.documents[0].links[0].url == "https://doi.org/10.1000/abc"
    assert "Columns that were not read: “Notiz”." in contents.notes.lines()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"text": " "}, "“text”: It is missing"),
        ({"text": "a study " * 2000}, "“text”: .* limit of 10,000 characters"),
        ({"anchor": "a review"}, "“anchor”: “a review” is not in the text"),
        ({"url": ""}, "“url”: The anchor leads nowhere"),
        ({"url": f"{ONE} {TWO}"}, "“url”: .* is not one web address"),
        ({"claim": "Tea cuts risk"}, "“claim”: “Tea cuts risk” is not in the text"),
        ({"start": 0, "end": 6}, "“anchor”: Start and end cover “Coffee”"),
        ({"start": 0, "end": 999}, "“start”: The offsets 0-999 are not a span"),
        ({"abstract": "Another."}, "“abstract”: .*line 2 gives this paper another abstract"),
    ],
)
def test_a_bad_row_names_its_line_and_field_and_nothing_is_stored(project, change, message):
    with pytest.raises(UserError, match=f"a.csv, line 3, field {message}"):
        load(project, table({**ROW, "abstract": "It did."}, {**ROW, **change}), "a.csv")
    assert not project.articles.exists()
    assert not project.papers.exists()


def test_a_json_line_without_its_text_key_names_the_line_and_the_key(project):
    with pytest.raises(UserError, match="line 2, field “text”"):
        load(project, json_lines(ROW, {"url": ONE}), "a.jsonl")


def test_after_skipping_bad_rows_the_mended_file_adds_only_what_was_missing(project):
    second = {**ROW, "url": TWO, "anchor": "a trial"}
    summary = load(project, table(ROW, {**second, "anchor": "typo"}), "a.csv", skip_bad_rows=True)
    assert [(each.place.line, each.field) for each in summary.skipped] == [(3, "anchor")]
    assert load(project, table(ROW, second), "mended.csv").added == {"link": 1}
    assert len(sentences_of(project)) == 1


@pytest.mark.parametrize("format", ["jsonl", "csv"])
def test_exported_sentences_import_as_the_same(project, other_project, format):
    texts = ["😀 Coffee cuts risk", "Heat rose.\r\nDeaths rose.", "=Deaths+1", "  Deaths  fell "]
    rows = [{"text": t, "url": ONE, "start": 2, "end": 8} for t in texts] + [{"text": "Plain."}]
    load(project, json_lines(*rows), "a.jsonl")
    load(other_project, exported(project, format, "sentences"), f"again.{format}")
    assert [each["text"] for each in sentences_of(project)] == [*texts, "Plain."]
    assert sentences_of(other_project) == sentences_of(project)
