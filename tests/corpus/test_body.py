"""Layouts that news sites use: the story's links are all kept, and no other is."""

import pytest

from corpus.reading import read_article


def prose(topic, count=4):
    return "".join(
        f"<p>People who study {topic} have argued for years about {matter}, and the newest work "
        f"on {topic} does not settle that argument either.</p>"
        for matter in ["the dose", "its timing", "who gains", "the cost"] * (count // 4)
    )


def cited(name):
    link = f'<a href="https://doi.org/10.1000/{name}">a study</a>'
    return f"<p>According to {link} of the {name} kind, people who have it daily live longer.</p>"


def found(body):
    article = read_article(f"<!doctype html><html><head></head><body>{body}</body></html>")
    return [link.url.rpartition("/")[2] for each in article.sentences for link in each.links]


STORY = prose("tea") + cited("story") + prose("sleep")


@pytest.mark.parametrize(
    "chrome",
    [
        "<nav>{}</nav>",
        "<aside>{}</aside>",
        "<footer>{}</footer>",
        '<div role="complementary">{}</div>',
        '<div class="rightSidebar">{}</div>',
        '<div class="related-posts">{}</div>',
        "<div><h3>Most read</h3>{}</div>",
        '<ol class="comment-list"><li>{}</li></ol>',
        f'<section id="comments">{prose("rumour", 40)}{{}}</section>',
        f"<div><h2>12 comments</h2>{prose('rumour', 40)}{{}}</div>",
        f'<div id="sidebar">{prose("rumour", 40)}{{}}</div>',
    ],
)
@pytest.mark.parametrize("layout", ["<article>{}</article>{}", "<article>{}{}</article>"])
def test_links_in_chrome_are_not_the_articles(layout, chrome):
    assert found(layout.format(f"<h1>Tea</h1>{STORY}", chrome.format(cited("no")))) == ["story"]


def test_unnamed_prose_beside_a_headlined_article_is_left_out():
    teasers = f'<div class="x1">{prose("jobs")}{cited("no")}</div>'
    assert found(f"<main><article><h1>Tea</h1>{STORY}</article>{teasers}</main>") == ["story"]


def test_a_pages_links_to_itself_are_left_out():
    own = '<link rel="canonical" href="https://journal.example/doi/10.1000/own">'
    assert found(own + STORY + cited("own")) == ["story"]


def test_a_whole_page_that_was_pasted_is_read_as_a_page():
    paste = f"<article><h1>Tea</h1>{STORY}{prose('rest')}</article><div>{cited('no')}</div>"
    links = [link for sentence in read_article(paste).sentences for link in sentence.links]
    assert [link.url for link in links] == ["https://doi.org/10.1000/story"]


def test_an_unnamed_list_of_links_beside_the_story_is_left_out():
    menu = (
        '<div class="x1"><ul><li><a href="https://doi.org/10.1000/no">Tea and sleep</a></ul></div>'
    )
    assert found(f'{menu}<div class="x2">{STORY}</div>{menu}') == ["story"]


@pytest.mark.parametrize(
    "part",
    [
        '<p><a href="https://doi.org/10.1000/part">Really</a>.</p>',
        '<ul><li><a href="https://doi.org/10.1000/part">Tea lowers blood pressure</a></li></ul>',
        '<table><tr><td>Tea<td>Helps (<a href="https://doi.org/10.1000/part">1</a>)</table>',
        '<figure><figcaption>From <a href="https://doi.org/10.1000/part">Lind</a></figure>',
        f"<blockquote>{cited('part')}</blockquote>",
        f"<details><summary>More</summary>{cited('part')}</details>",
        f'<div class="recommendations">{cited("part")}</div>',
        f'<section id="related-risks"><h2>Related risks</h2>{cited("part")}</section>',
        f"<h3>Related</h3><ul><li><a href='https://news.example/no'>Coffee</a></ul>{cited('part')}",
        '<footer><h2>Sources</h2><a href="https://doi.org/10.1000/part">Lind</a></footer>',
    ],
)
def test_links_anywhere_in_the_story_are_kept(part):
    assert found(f"<article><h1>Tea</h1>{STORY}{part}{prose('rest')}</article>") == [
        "story",
        "part",
    ]


@pytest.mark.parametrize(
    "layout",
    [
        '<div class="layout-sidebar">{}</div>',
        '<form id="page">{}</form>',
        '<div class="section-comment">{}</div>',
        '<h1>Tea</h1><div class="post tag-social-media comments-open">{}</div>',
        "<table><tr><td><font>{}</font></td></tr></table>",
        "<p>Menu</p></body></html>{}",
    ],
)
def test_the_storys_own_wrapper_may_be_called_anything(layout):
    assert found(layout.format(STORY)) == ["story"]


def test_a_story_in_several_containers_is_read_whole():
    parts = [prose("tea", 40), cited("second"), cited("third")]
    body = '<div class="ad">Buy now</div>'.join(f'<div class="text">{part}</div>' for part in parts)
    assert found(f"<main>{body}</main>") == ["second", "third"]


def test_a_reference_list_below_the_story_is_kept_and_its_markers_cite():
    marker = '<p>Tea helps.<sup><a href="#r1">1</a></sup></p>'
    entry = '<li id="r1"><a href="https://doi.org/10.1000/listed">Lind 2019</a></li>'
    page = f"<div>{prose('tea', 12)}{marker}</div><div><h2>References</h2><ol>{entry}</ol></div>"
    assert found(page) == ["listed", "listed"]


@pytest.mark.parametrize("frame", ["article", "main", "div"])
def test_short_parts_of_a_story_keep_their_links_and_the_sentences_beside_them(frame):
    part = '<p>Tea helps sleep.</p><p><a href="https://www.mdpi.com/1/2/part">Lind</a> says so.</p>'
    body = f"<{frame}><h1>Tea</h1><div>{prose('tea', 24)}</div><section>{part}</section></{frame}>"
    sentences = read_article(f"<html><body>{body}</body></html>").sentences
    assert [each.text for each in sentences[-2:]] == ["Tea helps sleep.", "Lind says so."]
    assert found(body) == ["part"]


@pytest.mark.parametrize("name", ["newsletter-content", "body-beside-rail"])
def test_the_storys_wrapper_inside_its_article_may_be_called_anything(name):
    short = '<p>It <a href="https://doi.org/10.1000/story">helps</a>.</p>'
    story = f'<div class="{name}">{prose("tea")}{short}</div>'
    assert found(f"<article><h1>Tea</h1><p>A drink.</p><p>By us</p>{story}</article>") == ["story"]


def test_a_journals_teasers_for_its_own_papers_are_left_out():
    own = '<link rel="canonical" href="https://journal.example/news/tea">'
    teaser = '<div><a href="/doi/10.1000/no">Coffee and sleep in shift workers</a></div>'
    page = f"{own}<article><h1>Tea</h1><div>{STORY}</div>{teaser}</article>"
    assert found(page) == ["story"]


def test_a_very_short_story_loses_its_unnamed_menu():
    menu = (
        '<div><a href="https://a.example/">News</a> | <a href="https://a.example/s">Sport</a></div>'
    )
    assert found(f'{menu}<p>Tea <a href="https://doi.org/10.1000/story">helps</a>.') == ["story"]
