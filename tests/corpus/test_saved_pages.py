"""Pages as browsers save them, and the dates that they print."""

import plistlib
from datetime import date
from email.message import EmailMessage

import pytest

from corpus.reading import read_article
from jobs.errors import UserError

URL = "https://news.example/tea"
PAGE = (
    f'<html><body><p>The café’s tea <a href="/doi/10.1000/{"a" * 80}">helps</a>.</p></body></html>'
)


def mhtml():
    message = EmailMessage()
    message["From"] = "<Saved by Blink>"
    message.add_related(PAGE, "html", cte="quoted-printable", headers=[f"Content-Location: {URL}"])
    return message.as_bytes()


def web_archive():
    page = {"WebResourceData": PAGE.encode(), "WebResourceURL": URL}
    return plistlib.dumps({"WebMainResource": page}, fmt=plistlib.FMT_BINARY)


def complete_page():
    return f"<!-- saved from url=(0024){URL} -->\n{PAGE}".encode()


@pytest.mark.parametrize("save", [mhtml, web_archive, complete_page])
def test_a_saved_page_reads_as_the_page_itself(save):
    assert read_article(save(), name="Tea") == read_article(PAGE, url=URL)


@pytest.mark.parametrize("mark", [b"", b"\xef\xbb\xbf"])
@pytest.mark.parametrize("line_end", [b"\n", b"\r\n", b"\r"])
def test_mhtml_reads_the_same_however_an_editor_saved_it(mark, line_end):
    saved = mark + mhtml().replace(b"\n", line_end)
    assert read_article(saved, name="Tea.mhtml") == read_article(PAGE, url=URL)


def test_a_damaged_archive_is_refused():
    with pytest.raises(UserError, match="Save the page as HTML"):
        read_article(web_archive()[:60], name="Tea.webarchive")


def test_markdown_of_endless_brackets_is_refused():
    with pytest.raises(UserError, match="limit of 20,000 square brackets"):
        read_article("[" * 300_000, name="a.md")


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ('<meta name="citation_date" content="Mar 5, 2024">', date(2024, 3, 5)),
        ('<span class="date-published">5th March 2024</span>', date(2024, 3, 5)),
        ('<input class="published_date" value="2024-03-05 10:00">', date(2024, 3, 5)),
        ('<time datetime="2020-01-01"></time><p id="posted">5-Mar-2024</p>', date(2024, 3, 5)),
        ('<span class="published">05/03/2024</span>', None),
        ('<aside><span class="published">March 5, 2024</span></aside>', None),
        ("<p>The trial was published on March 5, 2024.</p>", None),
    ],
)
def test_a_printed_date_counts_where_the_markup_names_it(markup, expected):
    assert read_article(f"<html><body>{markup}<p>Tea helps.</p>").published_on == expected
