"""Real PDFs, written by hand so that a test decides where each word is drawn."""

import textwrap
from dataclasses import dataclass

from tests.support.papers import ABSTRACT, CAPTION, DOI, REFERENCE, SECTIONS, TABLE, TITLE

RUNNING_HEAD = "Journal of Invented Medicine"
TOP, LEFT = 90, 50
_ENCRYPTION = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'1' * 64}>/U<{'2' * 64}>>>/ID[<01><01>]"


@dataclass(frozen=True)
class Text:
    """`y` is the baseline's distance from the top of an A4 page."""

    words: str
    x: float
    y: float
    size: float = 10
    bold: bool = False
    turn: str = "1 0 0 1"

    def __str__(self):
        font, place = f"/F{int(self.bold)} {self.size}", f"{self.turn} {self.x} {842 - self.y}"
        return f"BT {font} Tf {place} Tm <{self.words.encode('cp1252').hex()}> Tj ET"


def pdf_of(pages, *, encrypted=False):
    """Each page is a list of `Text`, or of PDF operators."""
    fonts = "".join(
        f"/F{number}<</Type/Font/Subtype/Type1/BaseFont/{name}/Encoding/WinAnsiEncoding>>"
        for number, name in enumerate(["Times-Roman", "Times-Bold", "Courier"])
    )
    kids = " ".join(f"{3 + 2 * number} 0 R" for number in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
    for page in pages:
        drawing = "\n".join(map(str, page))
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources<</Font<<{fonts}>>>>"
            f"/Contents {len(objects) + 2} 0 R>>",
            f"<</Length {len(drawing)}>>stream\n{drawing}\nendstream",
        ]
    file, places = "%PDF-1.4\n", "0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        places += f"{len(file):010} 00000 n \n"
        file += f"{number} 0 obj\n{content}\nendobj\n"
    trailer = f"<</Size {len(objects) + 1}/Root 1 0 R{_ENCRYPTION * encrypted}>>"
    index = f"xref\n0 {len(objects) + 1}\n{places}trailer\n{trailer}\nstartxref\n{len(file)}\n"
    return f"{file}{index}%%EOF\n".encode()


def scanned_pdf():
    return pdf_of([["q 595 0 0 842 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 80> EI Q"]] * 2)


def paper_pdf(**options):
    """The fictional paper: the abstract on page 1, and the body in two columns from page 2."""
    return pdf_of(paper_pages(**options))


def paper_pages(
    *, title=TITLE, doi=DOI, abstract=ABSTRACT, sections=SECTIONS, columns=2, leading=12, lines=14
):
    """`lines` is the height of a column. The table and the references have the last page."""
    first = [Text(f"doi:{doi}", LEFT, 70, 8)] if doi else []
    first += _lines(textwrap.wrap(title, 55), 110, 18, 22, bold=True)
    first += [Text("Abstract", LEFT, 200, 12, bold=True)]
    first += _lines(textwrap.wrap(abstract, 100), 220, 10, leading)

    flow = []
    for level, heading, paragraphs in sections:
        flow.append((heading, 0, 12 if level == 1 else 10, True))
        for paragraph in paragraphs:
            wrapped = textwrap.wrap(paragraph, 104 // columns - 2, break_on_hyphens=False)
            flow += [(line, 0 if n else 10, 10, False) for n, line in enumerate(wrapped)]
    body = [[] for _ in range(0, len(flow), lines * columns)]
    for number, (words, indent, size, bold) in enumerate(flow):
        column, row = divmod(number, lines)
        x = LEFT + column % columns * 510 / columns + indent
        body[column // columns].append(Text(words, x, TOP + row * leading, size, bold))

    last = [Text(f"Table 1. {CAPTION}", LEFT, TOP, 9, bold=True), *table_at(TOP + 18, TABLE)]
    last += [Text("References", LEFT, 200, 12, bold=True), Text(f"1. {REFERENCE}", LEFT, 218, 8)]
    return [
        [Text(RUNNING_HEAD, LEFT, 40, 8), *page, Text(str(number), 295, 810, 8)]
        for number, page in enumerate([first, *body, last], 1)
    ]


def table_at(top, rows, *, left=LEFT, step=150):
    return [
        Text(cell, left + step * column, top + 13 * number, 9)
        for number, row in enumerate(rows)
        for column, cell in enumerate(row)
        if cell
    ]


def _lines(texts, top, size, leading, bold=False):
    return [Text(text, LEFT, top + leading * n, size, bold) for n, text in enumerate(texts)]
