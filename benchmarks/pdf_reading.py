"""How much of a paper's body is read from its PDF, in order, and how the time grows with pages."""

import argparse
import io
import re
import time
import unicodedata
from collections import defaultdict
from pathlib import Path

import pypdfium2 as pdfium
from lxml import etree

from corpus.fulltext.drafts import Kind, WholePaper
from corpus.fulltext.reading import read_paper

# A PDF prints these wherever they fit, so they have no place in the order.
FLOATS = ("table-wrap", "fig", "supplementary-material")


def words_in(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).lower())


def jats_words(file: Path, *, without_floats: bool = True) -> list[str]:
    """Straight from the XML, so that the product's own JATS reader has no say."""
    body = etree.parse(file, etree.XMLParser(resolve_entities=False)).find("body")
    for each in body.iter("p", "title", "label", "td", "th"):
        each.text, each.tail = f" {each.text or ''}", f" {each.tail or ''}"
    if without_floats:
        etree.strip_elements(body, *FLOATS, with_tail=False)
    return words_in("".join(body.itertext()))


def read_words(paper: WholePaper, *, without_floats: bool = True) -> list[str]:
    """The passages, with each heading once."""
    words, path = [], []
    for passage in paper.body:
        if passage.kind == Kind.TEXT:
            names = passage.section.split(": ")
            new = [name for n, name in enumerate(names, 1) if names[:n] != path[:n]]
            words, path = words + words_in(" ".join(new)), names
        if passage.kind == Kind.TEXT or not without_floats:
            words += words_in(passage.text)
    return words


def in_order(wanted: list[str], read: list[str]) -> int:
    """The length of their longest common subsequence, with one bit for each wanted word."""
    places: dict[str, int] = defaultdict(int)
    for place, word in enumerate(wanted):
        places[word] |= 1 << place
    row = everything = (1 << len(wanted)) - 1
    for word in read:
        matches = row & places[word]
        row = ((row + matches) | (row - matches)) & everything
    return len(wanted) - row.bit_count()


def repeated(file: Path, times: int) -> bytes:
    longer, saved = pdfium.PdfDocument.new(), io.BytesIO()
    for _ in range(times):
        longer.import_pages(pdfium.PdfDocument(file))
    longer.save(saved)
    return saved.getvalue()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="papers, each as NAME.pdf and NAME.xml")
    parser.add_argument("--speed", action="store_true", help="also time ten times the pages")
    given = parser.parse_args()

    print("| Paper | Words | Read in order | With tables and captions | Read, and in the body |")
    print("|---|---|---|---|---|")
    files = [it for it in sorted(given.folder.glob("*.pdf")) if it.with_suffix(".xml").exists()]
    for file in files:
        paper, jats = read_paper(file.name, file.read_bytes()), file.with_suffix(".xml")
        wanted, read = jats_words(jats), read_words(paper)
        found = in_order(wanted, read)
        whole = jats_words(jats, without_floats=False)
        of_whole = in_order(whole, read_words(paper, without_floats=False)) / len(whole)
        shares = " | ".join(
            f"{it:.1%}" for it in (found / len(wanted), of_whole, found / len(read))
        )
        print(f"| {file.stem} | {len(wanted):,} | {shares} |")
    for file in files if given.speed else ():
        for times in (1, 10):
            content, start = repeated(file, times), time.process_time()
            pages = read_paper(file.name, content).pages
            print(f"{file.stem}, {pages} pages: {time.process_time() - start:.2f} s of processor")


if __name__ == "__main__":
    main()
