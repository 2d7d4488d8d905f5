"""Putting comments into a Word file, and changing nothing else."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from copy import deepcopy
from itertools import count
from typing import NamedTuple

from django.utils import timezone
from docx.opc.constants import CONTENT_TYPE
from docx.oxml.ns import nsdecls
from docx.oxml.parser import parse_xml
from lxml.etree import SubElement

from corpus.reading.sentences import Span
from corpus.reading.word.anchors import Anchors
from corpus.reading.word.comments import text_of
from corpus.reading.word.contents import Contents
from corpus.reading.word.package import ID, VALUE, Element, Package, W
from corpus.text import one_line

AUTHOR, INITIALS = "Factcheck", "FC"
_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
_KEEPS_SPACES = {_SPACE: "preserve"}
_START, _END, _REFERENCE = (f"{W}comment{it}" for it in ("RangeStart", "RangeEnd", "Reference"))
_W14, _W15 = (f"{{http://schemas.microsoft.com/office/word/{it}/wordml}}" for it in (2010, 2012))
_ON = ("1", "true")


class Comment(NamedTuple):
    sentence: int
    span: Span
    # Each is a label, which is set in bold, and its text.
    lines: Sequence[tuple[str, str]]

    @property
    def texts(self) -> tuple[str, ...]:
        return tuple(one_line(f"{label} {text}") for label, text in self.lines)


def with_comments(
    content: bytes, name: str, sentences: Iterable[tuple[int, str]], comments: Sequence[Comment]
) -> bytes:
    """`sentences` are the id and the text of each of the file's sentences, in order."""
    package = Package(content, name)
    if new := list(_not_among(comments, _open_comments(package))):
        contents = Contents(package)
        contents.read_story()
        _add(package, Anchors(contents.pieces(), sentences), new)
    return package.saved()


def _open_comments(package: Package) -> Counter[tuple[str, ...]]:
    """The texts of the file's comments, but for those that somebody has marked as resolved."""
    threads = package.children_of("commentsExtended")
    done = {each.get(f"{_W15}paraId") for each in threads if each.get(f"{_W15}done") in _ON}
    return Counter(
        tuple(map(one_line, text_of(comment)))
        for comment in package.children_of("comments")
        if done.isdisjoint(each.get(f"{_W14}paraId") for each in comment.iter(f"{W}p"))
    )


def _not_among(comments: Sequence[Comment], known: Counter[tuple[str, ...]]) -> Iterator[Comment]:
    """A draft may come back with the comments of an earlier round."""
    for comment in comments:
        known[comment.texts] -= 1
        if known[comment.texts] < 0:
            yield comment


def _add(package: Package, anchors: Anchors, comments: Sequence[Comment]) -> None:
    empty = parse_xml(f"<w:comments {nsdecls('w')}/>")
    part = package.related("comments") or package.add("comments", CONTENT_TYPE.WML_COMMENTS, empty)
    listed, document = package.edit(part), package.edit(package.main)
    # Comments, bookmarks and tracked changes share one series of ids.
    taken = {each.get(ID) for root in (document, listed) for each in root.iter("{*}*")}
    free = (text for text in map(str, count()) if text not in taken)
    marks = defaultdict(list)
    for comment, key in zip(comments, free, strict=False):
        _write_comment(listed, key, comment)
        start, end = anchors.around(comment.sentence, comment.span)
        marks[start, True].append(key)
        marks[end, False].append(key)
    # From the end, so that cutting a run moves no text that a later mark counts on.
    for (point, is_start), keys in sorted(marks.items(), reverse=True):
        node = anchors.node(point, is_start=is_start)
        if is_start:
            first = _beginning_at(node, point.offset, free)
            for key in keys:
                first.addprevious(first.makeelement(_START, {ID: key}))
        else:
            _end_comments(_ending_at(node, point.offset, free), keys)


def _write_comment(listed: Element, key: str, comment: Comment) -> None:
    about = {"author": AUTHOR, "initials": INITIALS, "date": f"{timezone.now():%Y-%m-%dT%H:%M:%SZ}"}
    element = SubElement(listed, f"{W}comment", {ID: key} | {W + it: about[it] for it in about})
    for (label, _), text in zip(comment.lines, comment.texts, strict=True):
        paragraph = SubElement(element, f"{W}p")
        SubElement(SubElement(paragraph, f"{W}pPr"), f"{W}pStyle", {VALUE: "CommentText"})
        if len(element) == 1:
            paragraph.append(_run_of_mark(element, f"{W}annotationRef", {}))
        for words, is_label in ((text[: len(label)], True), (text[len(label) :], False)):
            run = SubElement(paragraph, f"{W}r")
            if is_label:
                SubElement(SubElement(run, f"{W}rPr"), f"{W}b")
            SubElement(run, f"{W}t", _KEEPS_SPACES).text = words


def _end_comments(last: Element, keys: Sequence[str]) -> None:
    # Outside a link or a tracked insertion where it can be, so that it is no part of that.
    while last.getnext() is None and _parent(last).tag in (f"{W}hyperlink", f"{W}ins"):
        last = _parent(last)
    for key in reversed(keys):
        last.addnext(_run_of_mark(last, _REFERENCE, {ID: key}))
        last.addnext(last.makeelement(_END, {ID: key}))


def _run_of_mark(beside: Element, tag: str, attributes: dict[str, str]) -> Element:
    run = beside.makeelement(f"{W}r")
    SubElement(SubElement(run, f"{W}rPr"), f"{W}rStyle", {VALUE: "CommentReference"})
    SubElement(run, tag, attributes)
    return run


def _beginning_at(node: Element, offset: int, free: Iterator[str]) -> Element:
    """The run that begins here, once one has been cut. An equation, say, stays whole."""
    if _parent(node).tag != f"{W}r":
        return node
    if node.tag == f"{W}t" and offset:
        node = _cut_text(node, offset)
    is_first = all(each.tag == f"{W}rPr" for each in node.itersiblings(preceding=True))
    return _parent(node) if is_first else _cut_run(node, free)


def _ending_at(node: Element, offset: int, free: Iterator[str]) -> Element:
    if _parent(node).tag != f"{W}r":
        return node
    if node.tag == f"{W}t" and offset < len(node.text or ""):
        _cut_text(node, offset)
    if (following := node.getnext()) is not None:
        _cut_run(following, free)
    return _parent(node)


def _cut_text(node: Element, offset: int) -> Element:
    text, rest = node.text or "", node.makeelement(f"{W}t", _KEEPS_SPACES)
    node.text, rest.text = text[:offset], text[offset:]
    node.set(_SPACE, "preserve")
    node.addnext(rest)
    return rest


def _cut_run(first: Element, free: Iterator[str]) -> Element:
    """Move this and what follows it into a run of their own, with the same formatting."""
    run = _parent(first)
    rest = run.makeelement(f"{W}r")
    rest.attrib.update(run.attrib)
    rest.extend([*map(deepcopy, run.iterchildren(f"{W}rPr")), first, *first.itersiblings()])
    for change in rest.iterfind(f"{W}rPr/{W}rPrChange"):
        change.set(ID, next(free))
    run.addnext(rest)
    return rest


def _parent(element: Element) -> Element:
    parent = element.getparent()
    assert parent is not None
    return parent
