"""Which blocks of a page are the article.

trafilatura is good at finding where the story is, but rewrites its text and drops short paragraphs.
So it only locates the story: the blocks, with their exact links, are our own.
"""

import re
from collections.abc import Sequence
from copy import deepcopy
from itertools import dropwhile, pairwise

from lxml.html import HtmlElement

from corpus.links.urls import host_of, split_url
from corpus.reading.blocks import Block
from corpus.reading.chrome import prose_weights, without_chrome
from corpus.reading.references import is_reference_label, names_references

STORY_SHARE = 0.85

_FULL_STOP = re.compile(r"[.!?][\"”’)]?(\[[\d,–-]+\])*$")
_TEASER = re.compile(r"(related|read (more|next|also)|see also|also read)\s*:", re.IGNORECASE)


def body_blocks(root: HtmlElement, blocks: Sequence[Block], url: str) -> list[Block]:
    located = _located(root, blocks)
    blocks = without_chrome(blocks, located)
    located.intersection_update(blocks)
    if not located:
        return [
            block for block in blocks if not _is_teaser(block) and not _is_menu(block)
        ] or blocks
    located = _in_headlined_article(located)
    story = _story_element(located)
    around = [story, *story.iterancestors()]
    frame = _frame(around)
    main = next((element for element in around if element.tag == "main"), around[-1])
    styles = {_style(block) for block in located if story in block.lineage}
    references = _references(list(dropwhile(lambda block: story not in block.lineage, blocks)))

    def is_part(block: Block) -> bool:
        """A story may come in several parts, of which trafilatura finds one."""
        is_framed = frame in block.lineage and _article_of(block) in (None, *around)
        if is_framed and block.cites_research:
            # A line that is all link is a teaser, unless an article points it at another site.
            is_outward = all(_site(link.url) != _site(url) for link in block.web_links)
            return block.linked_share < 0.8 or (frame.tag == "article" and is_outward)
        is_linked = bool(block.links) and frame.tag == "article" and frame in block.lineage
        is_alike = is_linked or _style(block) in styles
        return is_alike and block.linked_share < 0.6 and _is_sentence(block.text)

    parts = {block for block in blocks if story not in block.lineage and is_part(block)}
    # The sentences beside a citation may hold its claim.
    citing = {each for block in parts if block.cites_research for each in block.lineage[1:2]}

    def is_body(block: Block) -> bool:
        if story in block.lineage:
            return not _is_teaser(block)
        if main not in block.lineage:
            return False
        if block in located or block in references or _is_headline(block):
            return True
        is_beside = not citing.isdisjoint(block.lineage[1:2]) and _is_sentence(block.text)
        return block in parts or (is_beside and not _is_teaser(block))

    return list(filter(is_body, blocks))


def _located(root: HtmlElement, blocks: Sequence[Block]) -> set[Block]:
    """The blocks of prose that trafilatura takes for the story."""
    import trafilatura  # It is slow to load, and most commands read no page.

    try:
        text = trafilatura.extract(
            deepcopy(root), fast=True, favor_recall=True, include_comments=False
        )
    except (RecursionError, ValueError):
        return set()
    story = _letters(text or "")
    return {
        block
        for block in blocks
        if block.kind == "body"
        and block.linked_share < 0.8
        and len(letters := _letters(block.text)) >= 40
        and (letters[:60] in story or letters[-60:] in story)
    }


def _in_headlined_article(located: set[Block]) -> set[Block]:
    """Where one `<article>` has the headline and most of the prose, the rest is not the story."""
    weights = prose_weights(located)
    half = max(weights.values()) / 2
    for element, weight in weights.items():
        if element.tag == "article" and weight > half and element.find(".//h1") is not None:
            return {block for block in located if element in block.lineage}
    return located


def _story_element(located: set[Block]) -> HtmlElement:
    """The innermost container that holds nearly all of the located text."""
    weights = prose_weights(located)
    enough = STORY_SHARE * max(weights.values())
    holders = (
        element
        for element, weight in weights.items()
        if weight >= enough and element.tag not in ("p", "li", "ul", "ol", "blockquote")
    )
    return max(holders, key=lambda element: len(list(element.iterancestors())))


def _frame(around: Sequence[HtmlElement]) -> HtmlElement:
    """Of the story's element and its ancestors, the one that holds all parts of the story."""
    for element in around:
        if element.tag == "article":
            return element
    inside_page = (element for element in around if element.tag not in ("body", "html"))
    headlined = (
        each for each in inside_page if each.tag == "main" or each.find(".//h1") is not None
    )
    frame = next(headlined, around[0])
    # The heading may be the site's name, above columns that the markup does not name.
    is_whole_page = frame.tag != "main" and frame.xpath(".//nav | .//footer | .//article")
    return around[0] if is_whole_page else frame


def _references(blocks: Sequence[Block]) -> set[Block]:
    """Reference lists often stand below the story's container, in a box of their own."""
    found = set(filter(names_references, blocks))
    box = None
    for previous, block in pairwise(blocks):
        if is_reference_label(previous.text):
            box = next((each for each in previous.lineage if each in block.lineage), None)
            found.add(previous)
        if block.kind == "heading" or box not in block.lineage:
            box = None
        else:
            found.add(block)
    return found


def _article_of(block: Block) -> HtmlElement | None:
    return next((element for element in block.lineage if element.tag == "article"), None)


def _site(url: str) -> str:
    return host_of(split_url(url))


def _style(block: Block) -> tuple[object, ...]:
    return tuple((element.tag, element.get("class")) for element in block.lineage)


def _is_headline(block: Block) -> bool:
    return block.lineage[0].tag == "h1" and not block.links


def _is_sentence(text: str) -> bool:
    return len(text.split()) >= (3 if _FULL_STOP.search(text[-60:]) else 8)


def _is_menu(block: Block) -> bool:
    return len(block.links) > 1 and block.linked_share > 0.7 and not block.cites_research


def _is_teaser(block: Block) -> bool:
    """A line that only leads to another story, or to a place in this one."""
    if block.cites_research or names_references(block):
        return False
    if block.links and _TEASER.match(block.text):
        return True
    return block.linked_share > 0.9 and not block.web_links and not is_reference_label(block.text)


def _letters(text: str) -> str:
    return re.sub(r"[\W\d_]+", "", text)
