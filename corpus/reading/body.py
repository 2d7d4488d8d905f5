"""Which blocks of a page are the article, and not its menus, sidebars or comments.

trafilatura is good at finding where the story is, but rewrites its text and drops short paragraphs.
So it only locates the story: the blocks, with their exact links, are our own.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from copy import deepcopy

from lxml.html import HtmlElement

from corpus.links import identifiers_in
from corpus.reading.blocks import Block
from corpus.reading.references import is_reference_label, names_references

_CHROME_TAGS = {"aside", "button", "dialog", "footer", "menu", "nav"}
_CHROME_ROLES = {"banner", "complementary", "contentinfo", "dialog", "menu", "navigation", "search"}
_COMMENTS = re.compile(r"\b(comments?|commentlist|disqus|replies|respond)\b")
_CHROME_NAMES = re.compile(
    r"\b(side ?bar|rail|nav|navbar|navigation|menu|breadcrumbs?|footer|masthead|related\w*"
    r"|recommend\w*|recirc\w*|popular|trending|most read|read (more|next)|more stories|promo\w*"
    r"|newsletter|subscribe|signup|share|sharing|sharedaddy|social|cookies?|consent|modal|popup"
    r"|advert\w*|ads?|sponsored|outbrain|taboola|tags|byline|author (bio|box|info)|bio|tooltip"
    r"|pagination|toolbar)\b"
)
# Classes such as `has-sidebar` and `tag-social-media` describe the story; they do not name a part.
_DESCRIPTIVE_CLASS = re.compile(r"(has|with|without|no|is|tag|category|topic)[-_]")
_CHROME_HEADING = re.compile(
    r"(\d+ )?(comments?|responses|replies)( \(\d+\))?|leave a (comment|reply)|most (read|popular)"
    r"|related( (articles?|stories|posts|content|coverage|news))?|you (may|might) also like"
    r"|read (this )?next|recommended( for you)?|trending( now)?|more (stories|from .{1,40})",
    re.IGNORECASE,
)
_TEASER = re.compile(r"(related|read (more|next|also)|see also|also read)\s*:", re.IGNORECASE)

STORY_SHARE = 0.85


def body_blocks(root: HtmlElement, blocks: Sequence[Block]) -> list[Block]:
    """The article in a whole page."""
    blocks = without_chrome(blocks)
    located = _letters(_extracted_text(root))
    sure = [
        block
        for block in blocks
        if len(letters := _letters(block.text)) >= 40
        and block.linked_share < 0.8
        and (letters[:60] in located or letters[-60:] in located)
    ]
    if not sure:
        return blocks
    story, surely = _story_element(sure), set(sure)
    reach = next((each for each in _lineage(story) if _is_main(each)), story)
    kept, has_begun, in_references = [], False, False
    for block in blocks:
        lineage = _lineage(block.element)
        has_begun |= story in lineage
        if block.kind == "heading" or is_reference_label(block.text):
            in_references = has_begun and is_reference_label(block.text)
        if block in surely or (has_begun and (in_references or names_references(block))):
            is_body = True
        elif story in lineage:
            is_body = not _is_teaser(block)
        else:
            is_body = reach in lineage and (_is_headline(block) or _cites_in_prose(block))
        if is_body:
            kept.append(block)
    return kept


def without_chrome(blocks: Sequence[Block]) -> list[Block]:
    """Drop what the markup itself calls a menu, a sidebar or comments."""
    weights = _prose_weights(blocks)
    comments = {element for element in weights if _is_comments(element)}
    rest = [block for block in blocks if comments.isdisjoint(_lineage(block.element))]
    # A wrapper of the story may be called anything, as in `layout-sidebar`.
    weights = _prose_weights(rest)
    half = max(weights.values(), default=0) / 2
    chrome = {each for each, weight in weights.items() if _is_chrome(each, weight > half)}
    rest = [block for block in rest if chrome.isdisjoint(_lineage(block.element))]
    return _without_labelled_boxes(rest, weights, half) or list(blocks)


def _without_labelled_boxes(
    blocks: Sequence[Block], weights: Counter[HtmlElement], half: float
) -> list[Block]:
    """Drop what stands under a heading such as “Most read”, within that heading's own box."""
    kept: list[Block] = []
    box, is_own_box = None, False
    for block in blocks:
        lineage = _lineage(block.element)
        if block.kind == "heading" and _CHROME_HEADING.fullmatch(block.text.rstrip(":")):
            box = lineage[1]
            is_own_box = weights[box] <= half or bool(re.search("omment|epl", block.text))
        elif box not in lineage or not (is_own_box or block.linked_share > 0.5):
            box = None
            kept.append(block)
    return kept


def _extracted_text(root: HtmlElement) -> str:
    import trafilatura  # It takes a second to load, which most commands need not pay.

    page = deepcopy(root)
    try:
        text = trafilatura.extract(page, fast=True, favor_recall=True, include_comments=False)
    except (RecursionError, ValueError):
        return ""
    return text or ""


def _story_element(sure: Sequence[Block]) -> HtmlElement:
    """The innermost element that holds nearly all of the located text."""
    weights = _prose_weights(sure)
    enough = STORY_SHARE * max(weights.values())
    holders = (element for element, weight in weights.items() if weight >= enough)
    story = max(holders, key=lambda element: len(_lineage(element)))
    # One long paragraph is not the story's container.
    lineage = _lineage(story)
    return next(each for each in lineage if each.tag not in ("p", "li", "ul", "ol", "blockquote"))


def _prose_weights(blocks: Iterable[Block]) -> Counter[HtmlElement]:
    """How many unlinked characters each element holds."""
    weights: Counter[HtmlElement] = Counter()
    for block in blocks:
        weight = int(len(block.text) * (1 - block.linked_share)) if len(block.text) > 40 else 0
        for element in _lineage(block.element):
            weights[element] += weight
    return weights


def _lineage(element: HtmlElement | None) -> list[HtmlElement]:
    return [] if element is None else [element, *element.iterancestors()]


def _names(element: HtmlElement) -> str:
    """The words of an element's tag, id and classes."""
    classes = [
        name for name in element.get("class", "").split() if not _DESCRIPTIVE_CLASS.match(name)
    ]
    # A heading's id is made from its words.
    own_id = "" if re.fullmatch(r"h\d", str(element.tag)) else element.get("id", "")
    names = " ".join([str(element.tag), own_id, *classes])
    return re.sub(r"[\W_]+|(?<=[a-z])(?=[A-Z])", " ", names).lower()


def _is_main(element: HtmlElement) -> bool:
    return element.tag in ("article", "main") or element.get("role") == "main"


def _is_comments(element: HtmlElement) -> bool:
    if element.tag in ("html", "body", "main") or not _COMMENTS.search(_names(element)):
        return False
    # An opinion piece is a “comment” too, but has the headline.
    return not element.xpath(".//h1 | .//*[@itemprop='articleBody']")


def _is_chrome(element: HtmlElement, holds_most_prose: bool) -> bool:
    if element.tag in ("html", "body", "main") or element.get("itemprop") == "articleBody":
        return False
    names, role = _names(element), element.get("role", "")
    if re.search(r"\b(references|footnotes?|endnotes|bibliography|sources)\b", f"{names} {role}"):
        return False
    if element.tag in _CHROME_TAGS or role in _CHROME_ROLES:
        return not (holds_most_prose and element.xpath(".//h1 | .//article | .//main"))
    if element.tag == "header":
        return not holds_most_prose and not element.xpath(".//h1 | ancestor::article")
    return not holds_most_prose and bool(_CHROME_NAMES.search(names))


def _is_headline(block: Block) -> bool:
    return block.element is not None and block.element.tag == "h1" and not block.links


def _is_teaser(block: Block) -> bool:
    """A line that only leads to another story."""
    if any(identifiers_in(link.url) for link in block.web_links):
        return False
    if block.links and _TEASER.match(block.text):
        return True
    return block.linked_share > 0.9 and not block.web_links


def _cites_in_prose(block: Block) -> bool:
    return bool(block.links) and block.linked_share < 0.6 and len(block.text.split()) >= 8


def _letters(text: str) -> str:
    return re.sub(r"[\W\d_]+", "", text)
