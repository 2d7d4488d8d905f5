"""A Word file for articles that came in another form."""

import io
from collections.abc import Iterator, Sequence
from itertools import count, groupby

import docx
from django.utils import timezone
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_BREAK
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.shared import Pt, RGBColor
from docx.text.paragraph import Paragraph
from lxml.etree import SubElement

from corpus.drafts import Link
from corpus.links.urls import web_url
from corpus.models import Article, Citation, Sentence
from corpus.reading.word.package import R, W
from corpus.text import one_line, storable
from verification.reports.word.commenting import AUTHOR, Comment

STYLE_IDS: dict[str, str] = {
    Sentence.Kind.TITLE: "Title",
    Sentence.Kind.HEADING: "Heading2",
    Sentence.Kind.REFERENCE: "Bibliography",
}


class NewFile:
    """Styles and links are set by id, since python-docx would search the file for each one."""

    def __init__(self, articles: Sequence[Article]) -> None:
        self._document = document = docx.Document()
        self._link_ids = (f"link{number}" for number in count())
        # All that is written, by sentence. A title that is none has the id 0.
        self.sentences: list[tuple[int, str]] = []
        # Words can have only one link in Word, so any other is given as a comment.
        self.sources: list[Comment] = []
        about = document.core_properties
        about.author, about.comments = AUTHOR, ""
        about.created = about.modified = timezone.now()
        document.styles.add_style("Bibliography", WD_STYLE_TYPE.PARAGRAPH).font.size = Pt(9)
        link = document.styles.add_style("Hyperlink", WD_STYLE_TYPE.CHARACTER).font
        link.underline, link.color.rgb = True, RGBColor(0x05, 0x63, 0xC1)
        for number, article in enumerate(articles):
            self._end = document.add_paragraph()
            self._add(article)
            if number < len(articles) - 1:
                self._end.add_run().add_break(WD_BREAK.PAGE)

    def saved(self) -> bytes:
        file = io.BytesIO()
        self._document.save(file)
        return file.getvalue()

    def _add(self, article: Article) -> None:
        sentences = list(article.sentences.prefetch_related("citations"))
        opening = " ".join(each.text for each in sentences[:6])
        if article.title.removesuffix("…") not in opening:
            self._paragraph(Sentence.Kind.TITLE).add_run(one_line(article.title))
            self.sentences.append((0, one_line(article.title)))
        for (_, kind), group in groupby(sentences, lambda each: (each.paragraph, each.kind)):
            first, *others = group
            is_title = kind == Sentence.Kind.HEADING and first.text == article.title
            paragraph = self._paragraph(Sentence.Kind.TITLE if is_title else kind)
            self._write(paragraph, first)
            for sentence in others:
                paragraph.add_run(" ")
                self._write(paragraph, sentence)

    def _paragraph(self, kind: str) -> Paragraph:
        paragraph = self._end.insert_paragraph_before()
        paragraph._p.style = STYLE_IDS.get(kind)
        return paragraph

    def _write(self, paragraph: Paragraph, sentence: Sentence) -> None:
        text, at = storable(sentence.text).replace("\n", " ").replace("\r", " "), 0
        self.sentences.append((sentence.pk, text))
        for link in sorted(_links(sentence), key=lambda link: (link.start, link.end)):
            if link.start < at:
                lines = [("Source:", link.url)]
                self.sources.append(Comment(sentence.pk, (link.start, link.end), lines))
            else:
                paragraph.add_run(text[at : link.start])
                self._write_link(paragraph, text[link.start : link.end], link.url)
                at = link.end
        paragraph.add_run(text[at:])

    def _write_link(self, paragraph: Paragraph, words: str, url: str) -> None:
        key, run = next(self._link_ids), paragraph.add_run(words)._r
        paragraph.part.rels.add_relationship(RELATIONSHIP_TYPE.HYPERLINK, url, key, True)
        run.style = "Hyperlink"
        SubElement(paragraph._p, f"{W}hyperlink", {f"{R}id": key}).append(run)


def _links(sentence: Sentence) -> Iterator[Link]:
    """Those that the author wrote, and only to the web."""
    written = (each for each in sentence.citations.all() if each.origin == Citation.Origin.LINK)
    cited = [(each.start, each.end, each.url) for each in written]
    for start, end, address in (*cited, *sentence.other_links):
        if url := web_url(address):
            yield Link(start, end, url)
