"""References and mentions as a reviewer meets them: on cards, in reports, and in Find the paper."""

import json

import pytest
from django.core.management import call_command
from django.urls import reverse

from annotations.items.sync import sync_citations
from annotations.models import Item, Verdict
from annotations.review.verdicts import rule
from corpus.citations import follow_papers
from corpus.models import Citation
from corpus.papers import save_papers
from corpus.projects import create_project
from corpus.reading import abstract_passages
from corpus.story import known_papers, tie
from tests.support.builders import configure, rating_item, ratings, spans, suggest
from tests.support.files import exported, load
from tests.support.forms import OpenForm
from tests.support.references import (
    CLAIM,
    ENTRY,
    INVENTED,
    MILK,
    TEA,
    draft_of,
    look_up,
    numbered,
    shelve,
)
from tests.support.replay import Response, server, services
from verification.reports.printing import article_report

__all__ = ["server", "services"]

MENTION = f"{CLAIM}, a 2020 study in the journal Sleep found."


@pytest.fixture
def checked(project, services):
    """The first citation of a story whose claim has been found."""

    def check(story, **options):
        citations = look_up(project, story, **options)
        sync_citations(each.pk for each in citations)
        for item in Item.objects.filter(citation=citations[0], kind="spans"):
            suggest(item, spans(item, CLAIM))
        return citations[0]

    return check


@pytest.fixture
def desk(client_of, reviewer):
    return client_of(reviewer)


def article_page(citation):
    return reverse("verification:article", args=["health-desk", citation.sentence.article_id])


def finder(citation):
    return reverse("verification:find_paper", args=["health-desk", citation.pk])


def api(citation, action):
    return f"/api/v1/projects/health-desk/citations/{citation.pk}/{action}/"


def report(citation, form):
    return b"".join(article_report(citation.sentence.article, form)).decode()


def current_verdict():
    sync_citations(Citation.objects.values_list("pk", flat=True))
    return Verdict.objects.get(is_current=True)


def test_an_invented_reference_is_flagged_on_its_card_and_in_reports(checked, services, desk):
    services.hold(TEA)
    citation = checked(numbered(INVENTED))
    [claim] = json.loads(report(citation, "json"))["claims"]
    assert (claim["origin"], claim["verdict"], claim["url"]) == ("reference", "unchecked", None)
    assert [(flag["kind"], flag["claim_words"]) for flag in claim["flags"]] == [
        ("doubtful_reference", INVENTED)
    ]
    for shown in (desk.get(article_page(citation)).text, report(citation, "html")):
        assert "May be invented" in shown
        assert TEA.title in shown
    assert "doubtful_reference" in report(citation, "text")


@pytest.mark.parametrize(("paper", "label"), [(TEA, "supported"), (MILK, "uncertain")])
def test_a_doi_of_another_title_holds_back_supported(checked, services, paper, label):
    services.hold(paper)
    citation = checked(numbered(f"{ENTRY} doi:{paper.doi}"))
    suggest(rating_item(citation.items.get(kind="spans")), ratings(1, 5))
    assert current_verdict().label == label


def test_the_flag_goes_when_the_paper_is_found_even_under_a_ruling(checked, project, reviewer):
    checked(numbered(ENTRY))
    rule(current_verdict(), reviewer, outcome="uncertain")
    assert "doubtful_reference" in current_verdict().flag_kinds
    shelve(project, TEA)
    assert current_verdict().flags == []


def test_a_reference_that_no_sentence_points_at_is_checked_too(checked, services, desk):
    services.hold(TEA)
    citation = checked(f"{CLAIM}.\n\nReferences\n\n{ENTRY}\n\n{INVENTED}")
    written = json.loads(report(citation, "json"))
    listed = [(each["text"], each["doubtful"]) for each in written["references"]]
    assert listed == [(ENTRY, False), (INVENTED, True)]
    assert "1 listed reference may be invented." in written["sign_off"]["summary"]
    page = desk.get(article_page(citation)).text
    for shown in (page, report(citation, "html"), report(citation, "text")):
        assert shown.count("May be invented") == shown.count("On record") == 1


def test_a_mention_is_unchecked_until_a_person_finds_its_paper(checked, services, desk, run_jobs):
    services.hold(MILK, TEA)
    citation = checked(MENTION)
    [claim] = json.loads(report(citation, "json"))["claims"]
    assert (claim["origin"], claim["verdict"], claim["flags"]) == ("mention", "unchecked", [])
    assert finder(citation) in desk.get(article_page(citation)).text
    assert services.request_count == 0

    form = OpenForm(desk, finder(citation), "url")
    assert services.europepmc.requests[0].query["query"] == (
        '(green OR tea OR lengthens OR sleep) AND PUB_YEAR:[2019 TO 2021] AND JOURNAL:"sleep"'
    )
    form.send(url=f"https://doi.org/{TEA.doi}")
    run_jobs("intake")
    citation.refresh_from_db()
    assert (citation.paper.title, citation.state) == (TEA.title, "resolved")
    assert current_verdict().item.abstract == citation.abstract
    assert "Chosen by reviewer" in desk.get(article_page(citation)).text


def test_the_api_offers_the_projects_papers_then_europe_pmcs(checked, project, services, desk):
    services.hold(TEA, MILK)
    shelve(create_project("Rival desk"), TEA, title="Green tea and sleep, under embargo", doi="")
    paper, citation = shelve(project, TEA), checked(MENTION)
    found = desk.get(api(citation, "candidates")).json()
    assert [each["paper"] for each in found["in_project"]] == [paper.pk]
    assert [each["title"] for each in found["in_europe_pmc"]] == [MILK.title]

    chosen = desk.post(api(citation, "paper"), {"paper": paper.pk}, "application/json").json()
    assert (chosen["state"], chosen["chosen_by"]) == ("resolved", "reviewer")


def test_typed_words_cannot_change_the_query(checked, services, desk):
    typed = {"words": 'tea") OR (SRC:*', "author": 'Lee" OR "'}
    assert desk.get(finder(checked(MENTION)), typed).status_code == 200
    assert services.europepmc.requests[0].query["query"] == '(tea OR src) AND AUTH:"lee or"'


@pytest.mark.parametrize("why", ["confidential", "offline"])
def test_europe_pmc_hears_nothing_when_it_must_not(
    checked, project, services, settings, desk, run_jobs, why
):
    settings.OFFLINE = why == "offline"
    shelve(project, TEA)
    citation = checked(MENTION, is_confidential=why == "confidential")
    page = desk.get(finder(citation)).text
    assert TEA.title in page
    assert f"{why}, so Europe PMC is not asked" in page
    assert why in desk.get(api(citation, "candidates")).json()["problem"]
    desk.post(finder(citation), {"url": MILK.doi})
    run_jobs("intake")
    assert (Citation.objects.get().state, services.request_count) == ("offline", 0)


def test_the_projects_papers_are_offered_while_europe_pmc_is_down(checked, project, services, desk):
    services.europepmc.on("/", Response(status=503))
    shelve(project, TEA)
    page = desk.get(finder(checked(MENTION))).text
    assert TEA.title in page
    assert "Search again in a minute" in page


def test_a_verdict_on_one_paper_does_not_stand_for_the_next(checked, project, desk, reviewer):
    shelve(project, TEA)
    other, citation = shelve(project, MILK), checked(numbered(ENTRY))
    rule(current_verdict(), reviewer, outcome="supported")
    desk.post(finder(citation), {"paper": other.pk})
    verdict = current_verdict()
    assert (verdict.label, verdict.citation.paper, verdict.flags) == ("unchecked", other, [])
    assert [each.citation.paper for each in known_papers(citation.sentence.article)] == [other]


def test_a_footers_reference_is_what_the_story_is_about(checked, project, desk):
    configure(project, claims="story")
    paper, other = shelve(project, TEA), shelve(project, MILK)
    entry = checked(f"{CLAIM}. It is cheap.\n\nJournal reference: {ENTRY}")
    about = entry.sentence.article.about
    assert about.get().paper == paper
    desk.post(finder(entry), {"paper": other.pk})
    assert about.get().paper == other


def test_the_doubt_reaches_each_sentence_that_reports_the_paper(checked, services):
    services.hold(MILK)
    article = checked(f"It is cheap. {numbered(ENTRY)} doi:{MILK.doi}").sentence.article
    tie(article, [(article.sentences.first(), known_papers(article)[0])])
    reporting = Citation.objects.filter(origin="story")
    assert MILK.title in reporting.get().doubt
    paper = reporting.get().paper
    follow_papers(save_papers(None, [draft_of(MILK, passages=abstract_passages("It was new."))]))
    assert (reporting.get().paper, reporting.get().abstract.passages.count()) == (paper, 1)
    assert MILK.title in reporting.get().doubt


def test_a_bad_choice_is_refused_with_its_reason(checked, desk):
    foreign = shelve(create_project("Rival desk"), TEA)
    mention, link = checked(MENTION), checked(f"{CLAIM} (https://pubmed.gov/11).")
    for citation, body, reason in [
        (mention, {"paper": foreign.pk}, "no such paper"),
        (mention, {"url": "the one about tea"}, "DOI, PMID or web address"),
        (mention, {"url": "javascript:alert(1)"}, "DOI, PMID or web address"),
        (link, {"url": TEA.doi}, "has no link"),
    ]:
        reply = desk.post(api(citation, "paper"), body, "application/json")
        assert (reply.status_code, reason in reply.text) == (400, True)
    assert not Citation.objects.exclude(chosen_by="").exists()


def test_references_survive_an_export(checked, project, services, desk, run_jobs):
    shelve(project, TEA)
    story = f"{MENTION} It is cheap [1-3].\n\nReferences\n1. {ENTRY}\n2. {INVENTED}\n3. A book"
    checked(story)
    matched = Citation.objects.get(reference=ENTRY)
    desk.post(finder(matched), {"paper": shelve(project, MILK).pk})
    copy = create_project("Copy")
    for _ in range(2):
        load(copy, exported(project, "jsonl"), "all.jsonl")
    run_jobs("intake")

    def citations_of(each):
        fields = ("origin", "reference", "doubt", "chosen_by", "is_withdrawn", "state", "url")
        return sorted(Citation.objects.filter(sentence__article__project=each).values_list(*fields))

    assert citations_of(copy) == citations_of(project)
    assert len(citations_of(copy)) == 5


@pytest.mark.models
def test_verify_checks_each_way_of_citing_offline(transactional_db, services, tmp_path, capsys):
    story, papers = tmp_path / "story.md", tmp_path / "papers.jsonl"
    story.write_text(
        "Green tea lengthens the sleep of older adults (Lee et al., 2020).\n\n"
        "Milk did not prevent hip fracture in women.[^1] It is a cheap drink.\n\n"
        "Another study in The BMJ found that salt raises blood pressure.\n\n"
        f"[^1]: Wu A. {MILK.title}. Lancet. 2019;1:2.\n"
    )
    papers.write_text("\n".join(json.dumps(vars(record)) for record in (TEA, MILK)))
    call_command("verify", str(story), "--papers", str(papers), "--offline", "--format", "json")
    claims = json.loads(capsys.readouterr().out)["claims"]
    assert [(each["origin"], each["verdict"], each["url"]) for each in claims] == [
        ("reference", "supported", f"https://doi.org/{TEA.doi}"),
        ("reference", "supported", f"https://doi.org/{MILK.doi}"),
        ("mention", "unchecked", None),
    ]
    assert "Lee" not in claims[0]["text"]
    assert services.request_count == 0
