from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from benchmarks.pdf_reading import in_order, jats_words, read_words
from corpus import limits
from corpus.fulltext.reading import read_paper
from jobs.errors import UserError
from tests.support.papers import ABSTRACT, DOI, SECTIONS, TABLE, TITLE, paper_jats
from tests.support.pdfs import Text, paper_pages, paper_pdf, pdf_of, scanned_pdf, table_at


def read(pages):
    return read_paper("paper.pdf", pdf_of(pages))


def said(paper):
    return [(it.section, it.kind, it.text, it.cites_others) for it in paper.body]


def texts(paper, kind="text"):
    return [it.text for it in paper.body if it.kind == kind]


def with_page(*drawn):
    """The paper, with one more page of its discussion."""
    *pages, last = paper_pages()
    return read([*pages, list(drawn), last])


@pytest.fixture(scope="module")
def as_jats():
    return said(read_paper("paper.xml", paper_jats()))


@pytest.mark.parametrize(
    "layout",
    [{}, {"columns": 1}, {"columns": 3}, {"lines": 4}, {"columns": 1, "leading": 24}],
    ids=["two columns", "one", "three", "many pages", "double spaced"],
)
def test_each_layout_reads_as_the_jats_does(layout, as_jats):
    paper = read(paper_pages(**layout))

    assert (paper.title, paper.doi) == (TITLE, DOI)
    assert " ".join(it.text for it in paper.passages) == ABSTRACT
    assert said(paper) == as_jats


@pytest.mark.parametrize(
    "order", [lambda it: (it.y, it.x), lambda it: (-it.x, it.y)], ids=["across", "right first"]
)
def test_the_order_of_drawing_does_not_decide_the_order_of_columns(order, as_jats):
    first, body, last = paper_pages()
    assert said(read([first, sorted(body, key=order), last])) == as_jats


def test_line_numbers_a_watermark_and_a_stamp_in_the_margin_are_left_out(as_jats):
    first, body, last = paper_pages(columns=1, lines=40)
    numbers = [Text(str(20 + n), 20, it.y) for n, it in enumerate(body[1:-1])]
    stamps = [
        Text("For peer review only", 150, 300, 40, turn=".7 .7 -.7 .7"),
        Text("Downloaded from the library by a guest", 580, 400, 8, turn="0 1 -1 0"),
    ]
    assert said(read([first, [*numbers, *body, *stamps], last])) == as_jats


def test_a_page_set_sideways_is_read(as_jats):
    first, body, last = paper_pages()
    turned = [replace(it, x=it.y, y=842 - it.x, turn="0 1 -1 0") for it in last[1:-1]]
    assert said(read([first, body, [last[0], *turned, last[-1]]])) == as_jats


def test_a_sentence_has_the_page_on_which_it_starts():
    paper = read(paper_pages(columns=1, lines=2))
    pages = {it.text.split()[0]: it.page for it in reversed(paper.body)}

    assert (pages["Night"], pages["Herbal"], pages["Porters"], pages["Outcomes"]) == (2, 2, 4, 10)
    assert paper.pages == 10


def test_a_word_broken_at_the_end_of_a_line_is_mended_and_a_real_hyphen_stays():
    lines = [
        "The porters on the long-term plan had their blood pres-",
        "sure taken by a nurse, who also knew about the long-",
        "term plan and about the hotels that took part in it.",
    ]
    last = texts(with_page(*(Text(it, 50, 90 + 12 * n) for n, it in enumerate(lines))))[-1]
    assert "blood pressure taken" in last
    assert last.count("long-term") == 2


def test_a_raised_number_is_a_marker_or_a_power_and_never_part_of_a_figure():
    def raising(before, number):
        return f"/F0 10 Tf ({before}) Tj /F0 6 Tf 4 Ts ({number}) Tj 0 Ts"

    line = f"{raising('Their mean index was 24 kg/m', 2)} {raising(' in the year 2019', 12)}"
    last = with_page(f"BT 50 700 Td {line} /F0 10 Tf (.) Tj ET").body[-4]
    assert (last.text, last.cites_others) == (
        "Their mean index was 24 kg/m² in the year 2019.",
        True,
    )


def test_a_sign_that_its_font_files_under_a_digit_is_not_read_as_one():
    def equals(name, number):
        return f"/F0 10 Tf ({name}) Tj /F2 10 Tf (5) Tj /F0 10 Tf ({number}) Tj"

    line = f"{equals('Both the men, with n', 30)} {equals(', and the women, with n', '41, slept.')}"
    last = texts(with_page(f"BT 50 700 Td {line} ET"))[-1]
    assert last == "Both the men, with n=30, and the women, with n=41, slept."


def test_lines_stretched_to_their_column_are_no_table():
    lines = ["moisture between 50 and 88", "percent over 48 days overall."]
    drawn = [f"BT /F0 10 Tf 12 Tw 50 {700 - 12 * n} Td ({it}) Tj ET" for n, it in enumerate(lines)]
    assert texts(with_page(*drawn))[-1].endswith(" ".join(lines))


def test_a_wide_table_below_two_columns_is_read_by_its_rows():
    first, body, _ = paper_pages()
    rows = [
        ["Side effect", "Nettle", "Hot", "Ratio"],
        ["", "tea", "water", ""],
        ["Rash on the hands", "11 (9%)", "2 (2%)", "5.5"],
        ["or the face", "", "", ""],
        ["Headache", "4 (3%)", "", "1.0"],
    ]
    table = [Text("Table 2. Side effects.", 50, 300, 9), *table_at(315, rows, step=130)]
    paper = read([first, body + table])

    assert texts(paper, "table_row") == [
        "Rash on the hands or the face — Nettle tea: 11 (9%); Hot water: 2 (2%); Ratio: 5.5",
        "Headache — Nettle tea: 4 (3%); Ratio: 1.0",
    ]
    assert texts(paper) == texts(read(paper_pages()))


def test_a_caption_may_stand_below_its_table():
    paper = with_page(*table_at(100, TABLE), Text("Table 2: Outcomes again.", 50, 150, 9))
    rows = [it for it in paper.body if it.section.endswith("Table 2") and it.kind == "table_row"]
    assert rows[0].text == "Systolic pressure (mmHg) — Nettle tea: 128.2; Hot water: 133.9"


def test_results_are_not_taken_for_the_headings_of_a_table_that_has_none():
    rows = [["Pulse", "71.5", "72.5"], ["Weight", "80.1", "80.2"]]
    assert texts(with_page(*table_at(100, rows)), "table_row")[:2] == [
        "Pulse — 71.5; 72.5",
        "Weight — 80.1; 80.2",
    ]


def test_the_doi_of_a_cited_work_is_not_the_papers():
    first, *others = paper_pages(doi="")
    cited = Text("An earlier trial of the same tea is at doi:10.5555/other.1 in full.", 50, 400)
    assert read([[*first, cited], *others]).doi == ""


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (scanned_pdf(), "seems to be a scan"),
        (pdf_of([[Text("Downloaded from the library " * 5, 20, 20, 8)]] * 3), "seems to be a scan"),
        (pdf_of(paper_pages(), encrypted=True), "is encrypted"),
        (paper_pdf()[:900], "damaged or incomplete"),
        (
            pdf_of([[Text("!#$% &*+, -./: " * 6, 50, 90 + 12 * n) for n in range(9)]]),
            "which letters",
        ),
        (pdf_of([[]] * 301), "301 pages, more than the limit of 300"),
        (b"<html>Please sign in</html>", "is not a PDF"),
    ],
    ids=["scan", "stamped scan", "encrypted", "cut short", "no letters", "too long", "web page"],
)
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(content, message):
    with pytest.raises(UserError, match=f"“paper.pdf”.*{message}"):
        read_paper("paper.pdf", content)


@pytest.mark.parametrize("limit", ["MAX_PAPER_BYTES", "MAX_PAPER_CHARACTERS"])
def test_a_file_past_a_limit_is_refused(limit, monkeypatch):
    monkeypatch.setattr(limits, limit, 500)
    with pytest.raises(UserError, match="than the limit"):
        read_paper("paper.pdf", paper_pdf())


def test_threads_may_read_at_the_same_time():
    files = [paper_pdf(sections=SECTIONS[:count]) for count in (1, 2, 4, 6)] * 2
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(read_paper, "abcdefgh", files))
    assert together == [read_paper("alone", file) for file in files]


def test_the_measure_counts_only_words_that_keep_their_order():
    assert in_order(list("abcde"), list("xabxcde")) == 5
    assert in_order(list("abcde"), list("deabc")) == 3


@pytest.mark.parametrize("name", ["PMC4521097", "metabo4040932", "pone.0115884"])
def test_a_published_pdf_gives_the_body_of_its_jats(shared, name):
    pdf, jats = (shared / "samples" / "full_text" / f"{name}.{end}" for end in ("pdf", "xml"))
    paper, tagged = (read_paper(file.name, file.read_bytes()) for file in (pdf, jats))
    wanted, words = jats_words(jats), read_words(paper)

    assert in_order(wanted, words) > max(0.95 * len(wanted), 0.9 * len(words))
    assert (paper.title, paper.doi) == (tagged.title, tagged.doi)
    assert len(paper.passages) == len(tagged.passages)
