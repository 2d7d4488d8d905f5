"""Menus, sidebars and comments, as far as a page's own markup names them."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import chain, takewhile

from django.utils.text import slugify
from lxml.html import HtmlElement

from corpus.reading.blocks import Block
from corpus.reading.references import is_reference_label

Weights = Counter[HtmlElement]

_TAGS = {"aside", "button", "dialog", "footer", "menu", "nav"}
_ROLES = {"banner", "complementary", "contentinfo", "dialog", "menu", "navigation", "search"}
_COMMENTS = re.compile(r"\b(comments?|commentlist|disqus|forum|replies|respond)\b")
_SURE_NAMES = re.compile(
    r"\b(side ?bar|rail|nav|navbar|navigation|menu|breadcrumbs?|footer|masthead|related\w*"
    r"|recirc\w*|popular|trending|most read|read next|more stories|outbrain|taboola|byline"
    r"|author (bio|box|info)|pagination|toolbar)\b"
)
# These are also given to parts of a story, such as a paragraph that an advertisement follows.
_DOUBTFUL_NAMES = re.compile(
    r"\b(recommend\w*|read more|promo\w*|newsletter|subscribe|signup|share|sharing|sharedaddy"
    r"|social|cookies?|consent|modal|popup|advert\w*|ads?|sponsored|tags|bio|tooltip)\b"
)
_REFERENCE_NAMES = re.compile(r"\b(references|footnotes?|endnotes|bibliography|sources)\b")
# Classes such as `has-sidebar` and `tag-social-media` describe the story; they do not name a part.
_DESCRIPTIVE_CLASS = re.compile(
    r"(^|[-_])(has|with|without|no|is|allow|tag|category|topic)[-_]|[-_](open|closed|enabled)$"
)
_BOX_HEADING = re.compile(
    r"(?P<comments>(\d+ |reader )?comments( \(\d+\))?|\d+ (comment|responses|replies)"
    r"|leave a (comment|reply))|most (read|popular|viewed)|you (may|might) also like"
    r"|related( (articles?|stories|posts|content|coverage|news))?|read (this )?next"
    r"|recommended (for you|stories)|trending( now)?|more (stories|from .{1,40})",
    re.IGNORECASE,
)


def without_chrome(blocks: Sequence[Block], located: Collection[Block] = ()) -> list[Block]:
    """Drop the chrome. `located` blocks look like prose, which outweighs a doubtful name."""
    rest = _outside(blocks, _comment_sections(blocks))
    weights = prose_weights(rest)
    half = max(weights.values(), default=0) / 2
    vouched = {element for block in located if block.links for element in block.lineage}
    # An article's footer may be its reference list.
    openers = {element: block for block in reversed(rest) for element in block.lineage}
    asides = {
        each for each in weights if each.tag == "aside" or each.get("role") == "complementary"
    }
    citing = {
        element
        for block in rest
        if not asides.isdisjoint(block.lineage) and block.cites_research
        for element in block.lineage
    }
    fact_boxes = {aside for aside in asides & citing if _is_fact_box(aside, weights, half)}
    chrome = {
        element
        for element, weight in weights.items()
        if element not in fact_boxes
        and _is_chrome(element, holds_most_prose=weight > half, is_vouched=element in vouched)
        and not (is_reference_label(openers[element].text) and element.xpath("ancestor::article"))
    }
    return _without_labelled_boxes(_outside(rest, chrome), weights, half) or list(blocks)


def prose_weights(blocks: Iterable[Block]) -> Weights:
    """How many characters of unlinked prose each element holds."""
    weights: Weights = Counter()
    for block in blocks:
        weight = _prose(block)
        for element in block.lineage:
            weights[element] += weight
    return weights


def _prose(block: Block) -> int:
    is_prose = block.kind == "body" and len(block.text) > 40
    return int(len(block.text) * (1 - block.linked_share)) if is_prose else 0


def _outside(blocks: Sequence[Block], elements: set[HtmlElement]) -> list[Block]:
    return [block for block in blocks if elements.isdisjoint(block.lineage)]


def _comment_sections(blocks: Sequence[Block]) -> set[HtmlElement]:
    """An opinion piece is a “comment” too, but no story comes before it."""
    story = next((block.lineage for block in blocks if _prose(block)), ())
    elements = {element for block in blocks for element in block.lineage}.difference(story)
    return {each for each in elements if _COMMENTS.search(_names(each)) and not _has_story(each)}


def _without_labelled_boxes(blocks: Sequence[Block], weights: Weights, half: float) -> list[Block]:
    """Drop what stands under a heading such as “Most read”, within that heading's own box."""
    kept: list[Block] = []
    box, takes_prose = None, False
    for block in blocks:
        if block.kind == "heading" and (label := _BOX_HEADING.fullmatch(block.text.rstrip(":"))):
            box = block.lineage[1]
            takes_prose = bool(label["comments"]) or weights[box] <= half
        elif box not in block.lineage or not (takes_prose or block.linked_share > 0.5):
            box = None
            kept.append(block)
    return kept


def _is_chrome(element: HtmlElement, *, holds_most_prose: bool, is_vouched: bool) -> bool:
    names, role = _names(element), element.get("role", "")
    if element.tag in ("html", "body") or _REFERENCE_NAMES.search(f"{names} {role}"):
        return False
    if element.tag in _TAGS or role in _ROLES:
        return not (holds_most_prose and _has_story(element))
    is_named = (
        (element.tag == "header" and not element.xpath("ancestor::article"))
        or _SURE_NAMES.search(names)
        or (not is_vouched and _DOUBTFUL_NAMES.search(names))
    )
    if not is_named or _has_story(element):
        return False
    # A wrapper of the story may be called anything, as in `layout-sidebar`, unless the page
    # shows that its story is elsewhere.
    return not holds_most_prose or _story_is_elsewhere(element)


def _is_fact_box(aside: HtmlElement, weights: Weights, half: float) -> bool:
    """Whether it stands among the story's paragraphs, or closes the story under its own heading."""
    if _SURE_NAMES.search(re.sub(r"side ?bar", "", _names(aside))):
        return False
    holders = aside.xpath("ancestor::article[1] | parent::*[count(p) > 1]")
    return any(
        weights[holder] - weights[aside] > half - weights[aside] / 2
        and (aside.xpath(".//h2 | .//h3 | .//h4 | .//h5") or _goes_on(holder, aside, weights))
        for holder in holders
    )


def _goes_on(story: HtmlElement, aside: HtmlElement, weights: Weights) -> bool:
    inside = takewhile(lambda each: each is not story, chain([aside], aside.iterancestors()))
    return any(
        weights[later] for each in inside for later in each.itersiblings("p", "div", "section")
    )


def _story_is_elsewhere(element: HtmlElement) -> bool:
    """Whether a headlined article has more outside the element than a standfirst and a byline."""
    if not element.xpath("ancestor::article[.//h1]"):
        return bool(element.xpath("//article[.//h1 and count(.//p) > 1]"))
    paragraphs = "p[string-length(normalize-space()) > 100]"
    outside = f"count(ancestor::article[.//h1][1]//{paragraphs}) - count(.//{paragraphs}) > 2"
    return bool(element.xpath(outside))


def _has_story(element: HtmlElement) -> bool:
    marks = "descendant-or-self::*[self::h1 or self::main or @itemprop='articleBody']"
    return bool(element.xpath(marks))


def _names(element: HtmlElement) -> str:
    """The words of an element's tag, id and classes."""
    classes = element.get("class", "").split()
    names = [str(element.tag), *(name for name in classes if not _DESCRIPTIVE_CLASS.search(name))]
    if not _has_id_from_heading(element):
        names.append(element.get("id", ""))
    return re.sub(r"[\W_]+|(?<=[a-z])(?=[A-Z])", " ", " ".join(names)).lower()


def _has_id_from_heading(element: HtmlElement) -> bool:
    """`<section id="social-media-and-sleep">` is named for its subject, not for its role."""
    if "-" not in element.get("id", ""):
        return False
    heading = element if element.tag in ("h2", "h3", "h4") else next(iter(element), None)
    return heading is not None and slugify(heading.text_content()[:200]) == element.get("id")
