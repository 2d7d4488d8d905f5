"""The text of a Word file as it stands with tracked changes accepted, and where each piece lies."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from docx.opc.packuri import PackURI

from corpus.reading.word.fields import Target, decoded, is_bibliography, link_to, targets_of
from corpus.reading.word.package import ID, MATH, VALUE, Element, Package, R, W
from corpus.reading.word.styles import Look, Styles, style_of
from corpus.reading.word.symbols import from_symbol_font, symbol_of

LINE_BREAK = "\n"

_CHARACTERS = {
    **dict.fromkeys([f"{W}br", f"{W}cr"], LINE_BREAK),
    **dict.fromkeys([f"{W}tab", f"{W}ptab"], " "),
    f"{W}noBreakHyphen": "-",
}
# Without these, an equation's half would read as 12.
_BEFORE_IN_MATH = {f"{MATH}den": "/", f"{MATH}sup": "^"}
_NOT_TEXT = {f"{W}{name}" for name in ("pPr", "rPr", "sdtPr", "tblPr", "tcPr", "sectPr", "rt")}
# These content controls can hold no comment.
_PLAIN_CONTROLS = {f"{W}{name}" for name in ("text", "date", "comboBox", "dropDownList")}
_REMOVED = (f"{W}del", f"{W}moveFrom")
_ALTERNATIVES = "{http://schemas.openxmlformats.org/markup-compatibility/2006}AlternateContent"


@dataclass(eq=False)
class Field:
    """A field, a link or a content control. What it shows follows its instruction."""

    outer: "Field | None" = None
    instruction: list[str] = field(default_factory=list)
    # EndNote keeps the records of a long citation beside the instruction.
    data: str = ""
    is_shown: bool = False
    targets: tuple[Target, ...] = ()
    is_bibliography: bool = False
    # The one that says where its text leads: itself, or one around it.
    link: "Field | None" = None
    # The outermost whose text is computed: itself, or one around it. A comment must lie outside.
    computed: "Field | None" = None
    # The marks at which it begins and ends.
    edges: list[Element] = field(default_factory=list)

    def show(self, targets: tuple[Target, ...] = ()) -> "Field":
        instruction, outer = "".join(self.instruction), self.outer or Field(is_shown=True)
        self.instruction.clear()
        self.is_shown = outer.is_shown
        self.targets = targets or targets_of(f"{instruction} {self.data}".strip())
        self.is_bibliography = outer.is_bibliography or is_bibliography(instruction)
        self.link = _link_of(outer.link, self if self.targets else None)
        is_typed = not instruction or instruction.lstrip().upper().startswith("HYPERLINK")
        self.computed = outer.computed or (None if is_typed else self)
        return self


class Piece(NamedTuple):
    text: str
    # Its `w:t`, or else what a comment on it has to be put around.
    node: Element
    link: Field | None = None
    is_raised: bool = False
    is_bold: bool = False
    # The number of the note whose mark it is.
    note: int = 0
    comments: frozenset[str] = frozenset()
    computed: Field | None = None


@dataclass(eq=False)
class Paragraph:
    element: Element
    pieces: list[Piece] = field(default_factory=list)
    bookmarks: set[str] = field(default_factory=set)
    is_bibliography: bool = False


@dataclass(eq=False)
class Note:
    number: int
    mark: Element
    bookmarks: set[str] = field(default_factory=set)
    paragraphs: list[Paragraph] = field(default_factory=list)


class Contents:
    def __init__(self, package: Package) -> None:
        self.package, self.styles = package, Styles(package)
        self.comments: Collection[str] = ()
        self.body: list[Paragraph] = []
        # By kind and id. Footnotes and endnotes are numbered as one series.
        self.notes: dict[tuple[str, str], Note] = {}
        self._targets: dict[PackURI, dict[str, str]] = {}

    def read_story(self, comments: Collection[str] = ()) -> None:
        """Read the body and the notes. Each piece says which of these comments it lies in."""
        self.comments = comments
        self.body = self.read(self.package.part(self.package.main), self.package.main)
        for kind in ("footnote", "endnote"):
            if part := self.package.related(f"{kind}s"):
                self._read_notes(kind, part)

    def read(self, root: Element, part: PackURI, holder: Element | None = None) -> list[Paragraph]:
        return _Walk(self, part, holder).paragraphs_in(root)

    def target(self, part: PackURI, link_id: str) -> str:
        if part not in self._targets:
            self._targets[part] = self.package.targets(part)
        return self._targets[part].get(link_id, "")

    def pieces(self) -> Iterator[Piece]:
        """In the order of the article's sentences."""
        of_notes = (paragraph for note in self.notes.values() for paragraph in note.paragraphs)
        return (piece for paragraph in (*self.body, *of_notes) for piece in paragraph.pieces)

    def _read_notes(self, kind: str, part: PackURI) -> None:
        for element in self.package.part(part):
            if note := self.notes.get((kind, element.get(ID, ""))):
                note.paragraphs = self.read(element, part, note.mark)


class _Walk:
    """Through one flow of text: the body, a text box, a note or a comment."""

    def __init__(self, contents: Contents, part: PackURI, holder: Element | None) -> None:
        self._contents, self._part, self._holder = contents, part, holder
        self._paragraphs: list[Paragraph] = []
        self._open: Paragraph | None = None
        self._style = ""
        self._boxed: list[Paragraph] = []
        # A field's two ends can lie anywhere, so it is kept apart from the elements that wrap text.
        self._field: Field | None = None
        self._wrapper = Field(is_shown=True)
        self._bookmarks_since_text: set[str] = set()
        self._comments: frozenset[str] = frozenset()
        self._placed_comments: set[str] = set()

    def paragraphs_in(self, root: Element) -> list[Paragraph]:
        self._visit_children(root)
        self._end_paragraph()
        return self._paragraphs

    def _visit_children(self, parent: Element) -> None:
        for child in parent.iterchildren("*"):
            self._visit(child)

    def _visit(self, element: Element) -> None:
        tag = str(element.tag)
        if tag in _NOT_TEXT:
            return
        if tag in _REMOVED or _is_removed_from_table(element):
            self._pass_over(element)
        elif tag == _ALTERNATIVES:
            self._visit_children(_branch_with_text(element))
        elif tag.startswith(MATH):
            self._math(element)
        else:
            self._visit_named(tag.removeprefix(W), element)

    def _visit_named(self, name: str, element: Element) -> None:
        match name:
            case "p":
                self._paragraph(element)
            case "r":
                self._run(element)
            case "tc":
                self._end_paragraph()
                self._visit_children(element)
                self._end_paragraph()
            case "hyperlink":
                address = self._contents.target(self._part, element.get(f"{R}id", ""))
                self._inside(element, targets=link_to(address, element.get(f"{W}anchor", "")))
            case "fldSimple":
                self._inside(element, element.get(f"{W}instr", ""))
            case "sdt":
                self._content_control(element)
            case "bookmarkStart":
                self._bookmarks_since_text.add(element.get(f"{W}name", ""))
            case "commentRangeStart" | "commentRangeEnd":
                self._comment_edge(element)
            case "altChunk":
                raise self._contents.package.refusal(
                    "holds text in another format. Open it in Word, and save it again."
                )
            case _:
                self._visit_children(element)

    def _paragraph(self, element: Element) -> None:
        self._open = self._open or Paragraph(element)
        self._open.element, self._style = element, style_of(element)
        self._visit_children(element)
        # An instruction that never ends must not swallow the rest of the story.
        while self._field and not self._field.is_shown:
            self._field = self._field.outer
        if not _runs_into_next(element):
            self._end_paragraph()

    def _end_paragraph(self) -> None:
        if self._open:
            self._paragraphs.append(self._open)
        self._paragraphs += self._boxed
        self._open, self._boxed = None, []

    def _inside(
        self, element: Element, instruction: str = "", targets: tuple[Target, ...] = ()
    ) -> None:
        outer = self._wrapper
        self._wrapper = Field(outer, [instruction], edges=[element, element]).show(targets)
        self._visit_children(element)
        self._wrapper = outer

    def _content_control(self, element: Element) -> None:
        holder, tag = self._holder, element.find(f"{W}sdtPr/{W}tag")
        is_plain = any(each.tag in _PLAIN_CONTROLS for each in element.iterfind(f"{W}sdtPr/*"))
        if holder is None and self._open and is_plain:
            self._holder = element
        instruction = "" if tag is None else tag.get(VALUE, "")
        if instruction.startswith("MENDELEY_"):
            self._inside(element, instruction)
        else:
            self._visit_children(element)
        self._holder = holder

    def _math(self, element: Element) -> None:
        holder = self._holder
        self._holder = element if holder is None else holder
        if element.tag == f"{MATH}t":
            self._write(element.text or "", element)
        elif element.tag in _BEFORE_IN_MATH and len(element):
            self._write(_BEFORE_IN_MATH[str(element.tag)], element)
        self._visit_children(element)
        self._holder = holder

    def _run(self, run: Element) -> None:
        look = self._contents.styles.look(run, self._style)
        for child in run.iterchildren("*"):
            name = str(child.tag).removeprefix(W)
            if name == "fldChar":
                self._field_edge(child)
            elif self._field and not self._field.is_shown:
                self._field.instruction.append(child.text or "")
            elif look.is_left_out:
                self._placed_comments |= self._comments
            elif name in ("footnoteReference", "endnoteReference"):
                self._note_mark(name.removesuffix("Reference"), child)
                if child.get(f"{W}customMarkFollows") in ("1", "true"):
                    return
            elif name != "rPr":
                self._part_of_run(name, child, look)

    def _part_of_run(self, name: str, element: Element, look: Look) -> None:
        if name == "t":
            text = (element.text or "").replace(LINE_BREAK, " ")
            self._write(from_symbol_font(text) if look.is_symbol_font else text, element, look)
        elif name == "sym":
            self._write(symbol_of(element), element, look)
        elif element.tag in _CHARACTERS:
            self._write(_CHARACTERS[str(element.tag)], element)
        elif name == "commentReference":
            self._comment_at_point(element)
        elif name == "ruby":
            self._visit_children(element)
        else:
            self._drawing(element, element if self._holder is None else self._holder, look)

    def _drawing(self, element: Element, holder: Element, look: Look) -> None:
        """A text box follows the paragraph that it hangs on. Word allows no comment inside one."""
        if element.tag == f"{W}txbxContent":
            self._boxed += self._contents.read(element, self._part, holder)
        elif element.tag == f"{W}t":
            self._write(element.text or "", holder, look)
        else:
            parent = _branch_with_text(element) if element.tag == _ALTERNATIVES else element
            for child in parent.iterchildren("*"):
                self._drawing(child, holder, look)

    def _field_edge(self, element: Element) -> None:
        edge = element.get(f"{W}fldCharType")
        if edge == "begin":
            data = decoded(element.findtext(f"{W}fldData", ""))
            self._field = Field(self._field, data=data, edges=[element])
        elif self._field and edge == "separate":
            self._field.show()
        elif self._field and edge == "end":
            self._field.edges.append(element)
            self._field = self._field.outer

    def _note_mark(self, kind: str, element: Element) -> None:
        if self._part != self._contents.package.main:
            return
        notes, mark = self._contents.notes, element if self._holder is None else self._holder
        note = notes.setdefault((kind, element.get(ID, "")), Note(len(notes) + 1, mark))
        # A cross-reference to a note points at a bookmark around its mark.
        note.bookmarks |= self._bookmarks_since_text
        self._bookmarks_since_text.clear()
        self._write(str(note.number), element, note=note.number)

    def _comment_edge(self, element: Element) -> None:
        if (comment := element.get(ID, "")) in self._contents.comments:
            is_start = element.tag == f"{W}commentRangeStart"
            self._comments = self._comments | {comment} if is_start else self._comments - {comment}

    def _comment_at_point(self, element: Element) -> None:
        comment = element.get(ID, "")
        self._comments -= {comment}
        if (
            self._open
            and comment in self._contents.comments
            and comment not in self._placed_comments
        ):
            self._open.pieces.append(Piece("", element, comments=frozenset([comment])))

    def _pass_over(self, removed: Element) -> None:
        """A comment on deleted words alone goes with them."""
        self._placed_comments |= self._comments
        for edge in removed.iter(f"{W}commentRangeStart", f"{W}commentRangeEnd"):
            self._comment_edge(edge)
            self._placed_comments.add(edge.get(ID, ""))

    def _write(self, text: str, node: Element, look: Look | None = None, note: int = 0) -> None:
        if not (text and self._open):
            return
        node = node if self._holder is None else self._holder
        around = self._field or self._wrapper
        link = _link_of(around.link, self._wrapper.link)
        is_raised, is_bold = (look.is_raised, look.is_bold) if look else (False, False)
        computed = (around.computed or self._wrapper.computed) if self._holder is None else None
        self._open.pieces.append(
            Piece(text, node, link, is_raised, is_bold, note, self._comments, computed)
        )
        self._open.is_bibliography |= around.is_bibliography or self._wrapper.is_bibliography
        self._open.bookmarks |= self._bookmarks_since_text
        self._bookmarks_since_text.clear()
        self._placed_comments |= self._comments


def _link_of(outer: Field | None, inner: Field | None) -> Field | None:
    """A citation knows more than the links to the bibliography that lie inside it."""
    return outer if outer and outer.targets[0].title else inner or outer


def _is_removed_from_table(element: Element) -> bool:
    if element.tag == f"{W}tr":
        return element.find(f"{W}trPr/{W}del") is not None
    return element.tag == f"{W}tc" and element.find(f"{W}tcPr/{W}cellDel") is not None


def _runs_into_next(paragraph: Element) -> bool:
    """Whether the mark that ends it was deleted, or moved away."""
    return any(each.tag in _REMOVED for each in paragraph.iterfind(f"{W}pPr/{W}rPr/*"))


def _branch_with_text(alternatives: Element) -> Element:
    """The same thing is stored once for new programs and once for old ones."""
    with_text = (each for each in alternatives if each.find(f".//{W}t") is not None)
    return next(with_text, alternatives.makeelement("none"))
