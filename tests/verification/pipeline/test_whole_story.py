import json

import pytest
from django.core.management import call_command
from django.urls import reverse
from playwright.sync_api import expect

from annotations.errors import UnavailableError
from annotations.items.story import place_sentence, story_citation
from annotations.review.verdicts import rule
from corpus.library import paste_abstract
from corpus.models import Project, Scope
from corpus.projects import create_project, find_or_create_project
from corpus.resolution import resolve_citations
from corpus.scopes import want_placing
from jobs.errors import UserError
from tests.support.builders import answer, ratings
from tests.support.files import exported, json_lines, load, sentences_of
from tests.support.forms import OpenForm
from tests.support.stories import (
    ADVICE,
    HEADLINE,
    LEAD,
    NAP_RESULT,
    NAPS,
    PAPERS,
    STORY,
    TEA,
    TEA_RESULT,
    TITLED_STORY,
    checked_story,
    citation_of,
    placings,
    store_story,
    work_through,
)
from verification.pipeline.checks import citations_of
from verification.reports.coverage import CITING_ONLY, coverage_of
from verification.reports.formats import WRITERS
from verification.reports.report import report_on

PLACED = {HEADLINE: NAPS, LEAD: NAPS, NAP_RESULT: NAPS, TEA_RESULT: TEA}
# So that a stored citation reaches the sync, which hears of it after the commit.
pytestmark = pytest.mark.django_db(transaction=True)


def move(article, text, url, user):
    citation = citation_of(article, url).pk if url else None
    place_sentence(article.sentences.get(text=text), citation, user)


def written(article, format_name):
    return b"".join(WRITERS[format_name].write(report_on(article))).decode()


def page_url(article):
    return reverse("verification:article", args=[article.project.slug, article.pk])


@pytest.mark.parametrize("html", [STORY, TITLED_STORY], ids=["heading", "title"])
def test_the_headline_the_lead_and_what_follows_are_claims_on_their_papers(project, html):
    article = checked_story(project, html)
    assert placings(project) == PLACED
    report = json.loads(written(article, "json"))
    origins = [claim["origin"] for claim in report["claims"]]
    assert origins == ["story", "story", "link", "story", "link", "story"]
    assert report["claims"][0]["evidence"][1]["text"] == "Nappers recalled 18% more."
    assert report["coverage"]["summary"] == "6 sentences report research: 6 checked"
    assert [len(each["citations"]) for each in sentences_of(project)[-6:]] == [0, 1, 0, 1, 0, 0]


def test_each_result_counts_sentences_with_no_paper_until_it_is_supplied(
    project, reviewer, client_of
):
    article = store_story(project, papers=PAPERS[:1])
    resolve_citations(citations_of(article))
    work_through(project)
    line = "6 sentences report research: 4 checked, 2 with no paper"
    assert all(line in written(article, name) for name in ("text", "json", "html"))
    assert line in client_of(reviewer).get(page_url(article)).text

    paste_abstract(citation_of(article, TEA), "We followed nurses. Tea lowered blood pressure.")
    assert str(coverage_of(article)).endswith("4 checked, 2 still being checked.")
    work_through(project)
    assert coverage_of(article).checked == 6


def test_a_check_of_links_alone_says_so_and_can_be_widened(project, reviewer, client_of):
    article, client = checked_story(project, claims=Scope.CITED), client_of(reviewer)
    page = client.get(page_url(article)).text
    assert f"2 sentences report research: 2 checked. {CITING_ONLY}" in page
    assert "Check the whole story" in page
    client.post(reverse("verification:check_story", args=[project.slug, article.pk]))
    work_through(project)
    assert placings(project) == PLACED
    page = client.get(page_url(article)).text
    assert "Check the whole story" not in page
    assert "Check its uncited claims" in page


def test_a_moved_sentence_leaves_its_ratings_behind_and_finds_them_again(
    project, reviewer, annotator
):
    article = checked_story(project)
    verdicts = project.verdicts.filter(sentence__text=NAP_RESULT, is_current=True)
    span_item = project.items.get(kind="spans", sentence__text=NAP_RESULT)
    answer(span_item, annotator, span_item.suggestion.content)
    answer(verdicts.get().item, annotator, ratings(1, "x"))
    move(article, NAP_RESULT, TEA, reviewer)
    assert verdicts.values_list("citation__url", "reason").get() == (TEA, "pending")
    move(article, NAP_RESULT, None, reviewer)
    assert not verdicts.exists()
    move(article, NAP_RESULT, NAPS, reviewer)
    assert verdicts.values_list("reason", "basis").get() == ("contradicted", "annotators")


def test_a_reviewers_word_on_the_page_outlasts_the_next_placing(project, reviewer, client_of):
    article, client = checked_story(project), client_of(reviewer)
    for text, chosen in [(LEAD, 0), (ADVICE, citation_of(article, TEA).pk)]:
        sentence = article.sentences.get(text=text)
        url = reverse("verification:place_sentence", args=[project.slug, sentence.pk])
        assert url in client.get(page_url(article)).text
        form = OpenForm(client, url, "citation")
        assert "Choose one of the story" in form.send(citation="tea").text
        assert form.send(citation=chosen).redirect_chain
    want_placing(project.pk, [article])
    work_through(project)
    assert placings(project) == {HEADLINE: NAPS, NAP_RESULT: NAPS, TEA_RESULT: TEA, ADVICE: TEA}


def test_a_move_needs_a_sentence_with_no_link_and_a_paper_of_its_story(project, reviewer):
    article = checked_story(project)
    elsewhere = store_story(project, '<p><a href="https://doi.org/10.5555/k">Kelp</a> helps.')
    with pytest.raises(UnavailableError, match="cites a paper itself"):
        place_sentence(citation_of(article, NAPS).sentence, None, reviewer)
    with pytest.raises(UserError, match="not one of this story's papers"):
        place_sentence(article.sentences.get(text=LEAD), citations_of(elsewhere).get().pk, reviewer)
    assert placings(project) == PLACED


def test_a_script_moves_a_sentence_and_reads_the_coverage(project, reviewer, client_of):
    article, client = checked_story(project), client_of(reviewer)
    base, lead = f"/api/v1/projects/{project.slug}", article.sentences.get(text=LEAD)

    def place(**body):
        return client.post(f"{base}/sentences/{lead.pk}/place/", body, "application/json")

    assert place().status_code == 400
    like = story_citation(article.sentences.get(text=TEA_RESULT))
    moved = place(citation=like.pk, seen=story_citation(lead).pk).json()["citation"]
    assert (moved["url"], moved["origin"]) == (TEA, "story")
    assert place(citation=None).json() == {"citation": None}
    coverage = client.get(f"{base}/articles/{article.pk}/claims/").json()["coverage"]
    assert (coverage["sentences"], coverage["checked"], coverage["whole_story"]) == (5, 5, True)


@pytest.mark.parametrize("html", [STORY, TITLED_STORY], ids=["heading", "title"])
def test_moves_and_rulings_survive_an_export_and_an_import(project, reviewer, owner, html):
    article = checked_story(project, html)
    move(article, NAP_RESULT, TEA, reviewer)
    move(article, LEAD, None, reviewer)
    work_through(project)
    headline = {"sentence__text": HEADLINE, "is_current": True}
    rule(project.verdicts.get(**headline), reviewer, outcome="uncertain")
    other, file = create_project("Copy", owner, blind_percent=0), exported(project, "jsonl")
    load(other, file, "story.jsonl")
    work_through(other)
    assert placings(other) == {HEADLINE: NAPS, NAP_RESULT: TEA, TEA_RESULT: TEA}
    assert other.verdicts.get(**headline).label == "uncertain"
    assert load(other, file, "story.jsonl").added == {}


def test_an_older_export_does_not_undo_a_move(project, reviewer):
    article = checked_story(project)
    file = exported(project, "jsonl")
    move(article, NAP_RESULT, TEA, reviewer)
    load(project, file, "story.jsonl")
    assert placings(project) == PLACED | {NAP_RESULT: TEA}


def test_the_whole_story_is_the_default_on_the_check_page_and_in_new_projects(
    project, owner, client_of
):
    client = client_of(owner)
    form = OpenForm(client, reverse("verification:check", args=[project.slug]), "claims")
    assert form.fields["claims"] == ["story"]
    client.post(reverse("new_project"), {"name": "By page"})
    client.post("/api/v1/projects/", {"name": "By script"}, "application/json")
    find_or_create_project("By import")
    assert dict(Project.objects.values_list("name", "claims")) == {
        project.name: "cited",
        **dict.fromkeys(["By page", "By script", "By import"], "story"),
    }


@pytest.mark.models
def test_verify_checks_the_whole_story_only_when_asked(tmp_path, capfd):
    story, papers = tmp_path / "story.html", tmp_path / "papers.jsonl"
    story.write_text(STORY)
    rows = ({"url": it.url, "abstract": [each.text for each in it.passages]} for it in PAPERS)
    papers.write_text(json_lines(*rows))

    def unlinked(*more):
        call_command("verify", story, "--papers", papers, "--offline", "--format", "json", *more)
        claims = json.loads(capfd.readouterr().out)["claims"]
        return {it["sentence"]: it["url"] for it in claims if it["origin"] == "story"}

    assert unlinked() == {}
    assert unlinked("--claims", "story") == PLACED


def test_a_headline_that_was_only_the_title_appears_on_the_open_page(project, reviewer, page_of):
    page = page_of(reviewer)
    page.goto(page_url(store_story(project, TITLED_STORY)))
    work_through(project)
    expect(page.locator("#coverage")).to_contain_text("6 checked", timeout=20_000)
    expect(page.locator(".checked .prose")).to_have_count(7)
    expect(page.locator(".checked mark").first).to_have_text(HEADLINE)
    expect(page.locator(".checked .cited")).to_have_text(["new study", "separate study"])

    page.get_by_role("link", name="Change the paper").first.click()
    page.get_by_label("It reports no paper").check()
    page.get_by_role("button", name="Save").click()
    expect(page.locator(".prose.title")).to_be_hidden()
    page.get_by_label("Mark a missed sentence").check()
    page.get_by_role("link", name="Reports a paper").first.click()
    expect(page.locator(".prose")).to_have_text(HEADLINE)
