"""Reading the Beyond Belief formats and CLIMATE-FEVER."""

import pytest

from annotations.models import Item, Verdict
from tests.support.files import answers_in, delimited, json_lines, load, marked_words, read

COLUMNS = "Heat\tO\tB-CHE\n,\tO\tO\na\tI\tO\nstudy\tI\tO\nsays\tO\tO\nkills\tO\tB-CHE\n\n"
PAIRS = [
    ["index", "sentence1", "sentence2", "score"],
    [1, "heat kills ", '"Hot days were counted.', "1.0"],
    [2, "heat kills ", 'Deaths rose."', "4.5"],
    [3, "cold kills", "Nobody looked.", "2.0"],
]


def tsv(rows):
    return "".join("\t".join(map(str, row)) + "\n" for row in rows)


def evidence(*labels):
    return [
        {"evidence": f"Sentence {number}.", "evidence_label": label, "article": "Sea ice"}
        for number, label in enumerate(labels)
    ]


@pytest.mark.parametrize(
    "content", [COLUMNS, COLUMNS.replace("\n", "\r\n").replace("\t", " "), f"March\n\n{COLUMNS}"]
)
def test_columns_give_a_link_and_one_claim_of_their_spans(content):
    [document] = read(content, "spans.txt").documents
    assert document.sentences[0].text == "Heat , a study says kills"
    assert marked_words(document) == {"a study": {"imported": ["Heat kills"]}}


def test_a_bad_tag_spoils_only_its_sentence():
    contents = read(COLUMNS + "Cold\tI\tO\nkills\tO\tX\n", "spans.txt")
    assert [(each.place.line, each.field) for each in contents.problems] == [(9, "tag")]
    assert len(contents.documents) == 1


def test_columns_with_other_separators_are_refused_and_not_taken_for_an_article():
    contents = read(COLUMNS.replace("\t", ";"), "spans.txt")
    assert "with tabs between them" in contents.problems[0].message


def test_two_taggings_of_one_link_are_both_kept_for_a_reviewer(project):
    summary = load(project, COLUMNS * 2 + COLUMNS.replace("B-CHE", "O"), "spans.txt")
    assert [answer.author for answer in answers_in(project)] == ["imported", "imported (2)"]
    assert project.items.get().state == Item.State.REVIEW
    assert "Answers that are given twice, and stored once: 1." in summary.notes


@pytest.mark.parametrize(
    ("content", "name"),
    [(tsv(PAIRS), "a.tsv"), (delimited(PAIRS, ";").replace("4.5", "4,5"), "a.csv")],
)
def test_consecutive_pairs_form_an_abstract_whose_scores_give_the_verdict(project, content, name):
    load(project, content, name)
    verdicts = Verdict.objects.filter(is_current=True).order_by("pk")
    assert [(v.claim.text, v.label, v.score, v.passage.text) for v in verdicts] == [
        ("heat kills", "supported", 4.5, 'Deaths rose."'),
        ("cold kills", "unsupported", 2, "Nobody looked."),
    ]


def test_one_claim_with_two_abstracts_keeps_both(project):
    content = tsv([*PAIRS, [4, "heat kills", "Another paper.", 5]])
    assert load(project, content, "a.tsv").added["link"] == 3
    assert project.items.filter(kind=Item.Kind.RATING, state=Item.State.SETTLED).count() == 3
    assert load(project, content, "a.tsv").added == {}


@pytest.mark.parametrize("score", ["0", "high", ""])
def test_a_bad_score_takes_its_abstract_with_it_and_says_so(score):
    contents = read(tsv(PAIRS).replace("4.5", score), "a.tsv")
    assert [(each.place.line, each.field) for each in contents.problems] == [(3, "score")]
    assert [each.sentences[0].text for each in contents.documents] == ["cold kills"]
    assert "Good rows left out" in contents.notes.lines()[0]


def test_climate_fever_gives_uncited_claims_with_evidence_and_verdicts(project):
    labels = [("SUPPORTS", "NOT_ENOUGH_INFO"), ("REFUTES",), ("SUPPORTS", "REFUTES")]
    content = json_lines(
        *({"claim": "Ice is melting", "evidences": evidence(*each)} for each in labels[:2]),
        {"claim": "Seas are rising", "evidences": evidence(*labels[2])},
    )
    assert load(project, content, "a.jsonl").formats == ["climate-fever"]
    verdicts = Verdict.objects.filter(citation=None).order_by("pk")
    assert [(verdict.label, verdict.reason) for verdict in verdicts] == [
        ("supported", ""),
        ("unsupported", "contradicted"),
        ("uncertain", "disputed"),
    ]
    assert verdicts[0].passage.source_url == "https://en.wikipedia.org/wiki/Sea_ice"
    assert load(project, content, "a.jsonl").added == {}


def test_a_claim_with_too_little_evidence_is_uncertain(project):
    load(project, json_lines({"claim": "Ice", "evidences": evidence("NOT_ENOUGH_INFO")}), "a.jsonl")
    assert Verdict.objects.get().label == "uncertain"


def test_claims_with_thousands_of_passages_between_them_are_stored(project):
    claims = ({"claim": f"Ice {n}", "evidences": evidence(*["SUPPORTS"] * 50)} for n in range(30))
    assert load(project, json_lines(*claims), "a.jsonl").added["answer"] == 30


def test_an_unknown_evidence_label_is_named():
    content = json_lines({"claim": "Ice", "evidences": evidence("SUPPORTS", "MAYBE")})
    assert read(content, "a.jsonl").problems[0].field == "evidences[1].evidence_label"


@pytest.mark.parametrize(
    ("path", "format", "added"),
    [
        ("data/beyond_belief/spans/test.txt", "beyond-belief-columns", {"link": 649}),
        ("data/beyond_belief/support/test.tsv", "beyond-belief-pairs", {"abstract": 82}),
        ("data/beyond_belief/linked/papers.jsonl", "papers", {"abstract": 22}),
        ("samples/interchange/doccano_export.jsonl", "doccano", {"answer": 3}),
    ],
)
def test_published_files_import_whole(shared, project, path, format, added):
    summary = load(project, (shared / path).read_bytes(), path)
    assert summary.formats == [format]
    assert added.items() <= summary.added.items()
