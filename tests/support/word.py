"""Word files written as XML, and what another reader finds in one."""

import io
import zipfile
from xml.sax.saxutils import escape, quoteattr

from lxml import etree

from tests.support.files import zipped

OFFICE = "http://schemas.openxmlformats.org"
SPACES = {
    "w": f"{OFFICE}/wordprocessingml/2006/main",
    "r": f"{OFFICE}/officeDocument/2006/relationships",
    "w14": "http://schemas.microsoft.com/office/word/2010/wordml",
    "w15": "http://schemas.microsoft.com/office/word/2012/wordml",
}
DECLARED = " ".join(f'xmlns:{prefix}="{name}"' for prefix, name in SPACES.items())
BY_SAM = 'w:author="Sam" w:date="2030-01-02T03:04:05Z"'
W = f"{{{SPACES['w']}}}"


def word_file(*body, links=(), **parts):
    """`links` get the ids L0, L1 and so on. `parts` are such as `footnotes` and `comments`."""

    def relationships(*rows):
        listed = "".join(
            f'<Relationship Id="{key}" Type="{SPACES["r"]}/{kind}" Target={quoteattr(target)}'
            + (' TargetMode="External"/>' if kind == "hyperlink" else "/>")
            for key, kind, target in rows
        )
        return (
            f'<Relationships xmlns="{OFFICE}/package/2006/relationships">{listed}</Relationships>'
        )

    family = "application/vnd.openxmlformats-officedocument.wordprocessingml"
    types = "".join(
        f'<Override PartName="/word/{name}.xml" ContentType="{family}.{kind}+xml"/>'
        for name, kind in {"document": "document.main", **{it: it for it in parts}}.items()
    )
    contents = {"document": f"<w:body>{''.join(body)}</w:body>", **parts}
    return zipped(
        {
            "[Content_Types].xml": f'<Types xmlns="{OFFICE}/package/2006/content-types">'
            '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.'
            f'relationships+xml"/>{types}</Types>',
            "_rels/.rels": relationships(("main", "officeDocument", "word/document.xml")),
            "word/_rels/document.xml.rels": relationships(
                *((name, name, f"{name}.xml") for name in parts),
                *((f"L{number}", "hyperlink", url) for number, url in enumerate(links)),
            ),
            **{f"word/{it}.xml": f"<w:{it} {DECLARED}>{contents[it]}</w:{it}>" for it in contents},
        }
    )


def run(text, look=""):
    return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{escape(text)}</w:t></w:r>'


def runs(*pieces):
    return "".join(piece if piece.startswith(("<w:", "</w:")) else run(piece) for piece in pieces)


def paragraph(*pieces):
    return f"<w:p>{runs(*pieces)}</w:p>"


def field(instruction, *shown):
    begin, separate, end = (
        f'<w:r><w:fldChar w:fldCharType="{edge}"/></w:r>' for edge in ("begin", "separate", "end")
    )
    hidden = f"<w:r><w:instrText>{escape(instruction)}</w:instrText></w:r>"
    return f"{begin}{hidden}{separate}{runs(*shown)}{end}"


def link(url, text):
    return field(f'HYPERLINK "{url}"', text)


def inserted(*pieces):
    return f'<w:ins w:id="1" {BY_SAM}>{runs(*pieces)}</w:ins>'


def deleted(text):
    return f'<w:del w:id="2" {BY_SAM}><w:r><w:delText>{text}</w:delText></w:r></w:del>'


def mark(kind, key):
    return f'<w:r><w:{kind}Reference w:id="{key}"/></w:r>'


def note(kind, key, *pieces):
    return f'<w:{kind} w:id="{key}" {BY_SAM * (kind == "comment")}>{paragraph(*pieces)}</w:{kind}>'


def commented(key, *pieces):
    start, end = (f'<w:commentRange{edge} w:id="{key}"/>' for edge in ("Start", "End"))
    return f"{start}{runs(*pieces)}{end}{mark('comment', key)}"


def parts_of(content):
    archive = zipfile.ZipFile(io.BytesIO(content))
    return {name: archive.read(name) for name in archive.namelist()}


def _part(content, start):
    parts = parts_of(content)
    found = [name for name in parts if name.startswith(f"word/{start}") and name.endswith(".xml")]
    return etree.fromstring(parts[min(found, key=len)]) if found else etree.Element("none")


def comments_in(content):
    """The author, the words that it lies on and the lines of each comment."""
    words, around = {}, set()
    for element in _part(content, "document").iter():
        key, name = element.get(f"{W}id"), str(element.tag).rpartition("}")[2]
        if name == "commentRangeStart":
            around.add(key)
        elif name == "commentRangeEnd":
            around.remove(key)
        elif name == "t":
            words |= {key: words.get(key, "") + (element.text or "") for key in around}
    assert not around
    return [
        (
            comment.get(f"{W}author"),
            words.get(comment.get(f"{W}id"), ""),
            ["".join(line.itertext(f"{W}t", with_tail=False)) for line in comment],
        )
        for comment in _part(content, "comments.")
    ]


def characters_in(content):
    """Each character of the body, with its formatting and the link or change that it lies in."""
    return [
        (character, [(it.tag, dict(it.attrib)) for it in text.iterancestors()], _look(text))
        for text in _part(content, "document").iter("{*}t", "{*}delText", "{*}instrText")
        for character in text.text or ""
    ]


def _look(text):
    return [(it.tag, it.get(f"{W}val")) for it in text.getparent().iterfind("{*}rPr//*")]
