import json
import logging
from datetime import date
from urllib.parse import urlsplit

import pytest

from corpus import http
from corpus.evidence import retrieve
from corpus.evidence.credible import DEFAULT_SOURCES, is_credible, seed_credible_sources
from corpus.evidence.services import SERVICES, WIKIPEDIA
from corpus.evidence.services.web import Google
from corpus.evidence.sources import choose_sources, probe_sources
from corpus.models import CredibleSource
from tests.support.replay import ReplayServer, Response, redirect_to
from tests.support.search import BRAVE_KEY, GOOGLE_KEY, as_json, web_results, wikipedia_with

ENGINES = ["searxng", "brave", "google"]


@pytest.fixture
def ask(project, web):
    def search(service, *replies, claim="The lake has shrunk"):
        choose_sources(project, [service])
        web.on(f"/{service}", *replies)
        return retrieve(project, claim)

    return search


@pytest.fixture
def recorded(shared):
    return lambda name: Response((shared / "samples" / f"{name}.json").read_bytes())


@pytest.mark.parametrize("engine", ENGINES)
def test_an_engine_gives_the_plain_snippets_of_credible_sites(ask, engine):
    results = {
        "https://blog.example/lake": "Trust me.",
        "https://www.nature.com/empty": None,
        "https://www.nature.com/lake": "Aug 9, 2025 · It <strong>shrank</strong> &amp;\n dried.",
    }
    [passage] = ask(engine, web_results(engine, results)).passages
    assert (passage.text, passage.source_title) == ("It shrank & dried.", "A page")
    assert passage.source_url == "https://www.nature.com/lake"


@pytest.mark.parametrize("engine", ENGINES)
def test_a_claim_is_sent_as_plain_words_of_a_length_that_engines_take(ask, web, engine):
    ask(engine, web_results(engine, {}), claim='!!g site:a.example -"ice" &key=1 ' + "long " * 200)
    query = web.requests[0].query["q"]
    assert query.startswith("g site a.example ice &key=1 long")
    assert len(query.split()) == 50


@pytest.mark.parametrize(
    ("engine", "sample", "results", "link"),
    [
        ("searxng", "searxng/results_excerpt", "results", "url"),
        ("google", "google_cse/results", "items", "link"),
    ],
)
def test_recorded_results_are_read(ask, recorded, engine, sample, results, link):
    reply = recorded(sample)
    CredibleSource.objects.all().delete()
    assert ask(engine, reply).passages == []
    url = json.loads(reply.body)[results][0][link]
    CredibleSource.objects.create(address=urlsplit(url).hostname)
    best = ask(engine, reply).passages[0]
    assert (best.source_url, bool(best.source_title)) == (url, True)


def test_wikipedias_recorded_replies_give_whole_sentences(ask, recorded):
    replies = map(recorded, ["mediawiki/search", "mediawiki/extract", "mediawiki/missing_page"])
    best = ask("wikipedia", *replies, claim="Python's design philosophy is readability").passages[0]
    assert best.text.startswith("Its design philosophy")
    assert best.text.endswith("indentation.")
    assert best.source_url == "https://en.wikipedia.org/wiki/Python_%28programming_language%29"


def test_wikipedia_is_searched_more_loosely_if_need_be_and_a_page_is_read_once(ask, web):
    page = "It is a deep lake.\n\n== Lake size ==\nLake, map\n== References ==\nA book on the lake."
    answer = wikipedia_with({"Orrin": page})
    assert [each.text for each in ask("wikipedia", answer).passages] == ["It is a deep lake."]
    ask("wikipedia", answer, claim="A deep lake")
    asked = [each.query.get("srsearch") or each.query["titles"] for each in web.requests]
    assert asked == ["lake shrunk", "lake OR shrunk", "Orrin", "deep lake"]


def test_wikipedia_is_asked_no_faster_than_it_allows(settings):
    settings.WIKIPEDIA_URL, settings.CONTACT_EMAIL = "https://en.wikipedia.org/w/api.php", ""
    assert WIKIPEDIA.per_second * 60 == 10
    settings.CONTACT_EMAIL = "desk@news.example"
    assert 10 < WIKIPEDIA.per_second * 60 <= 200


@pytest.mark.parametrize(
    ("service", "body"),
    [
        ("wikipedia", {"query": {"search": []}}),
        ("searxng", {"results": [], "unresponsive_engines": []}),
        ("brave", {"type": "search", "query": {}}),
        ("google", {"searchInformation": {"totalResults": "0"}}),
    ],
)
def test_no_results_is_an_answer(ask, service, body):
    retrieval = ask(service, as_json(body))
    assert (retrieval.passages, retrieval.failures) == ([], [])
    assert retrieval.searched == [SERVICES[service].name]


FAULTS = {
    "429": Response(status=429),
    "403": Response(status=403),
    "500": Response(status=500),
    "silence": Response(hangs=True),
    "HTML": Response("<html>Prove that you are human</html>"),
    "error under 200": as_json({"error": {"info": f"Bad key {BRAVE_KEY} {GOOGLE_KEY}"}}),
    "empty object": as_json({}),
    "wrong types": as_json(dict.fromkeys(["query", "results", "web", "items"], "many")),
}


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("service", list(map(str, SERVICES)))
def test_a_failed_search_is_a_failure_that_shows_no_key(ask, service, fault, monkeypatch, caplog):
    if fault == "silence":
        monkeypatch.setattr(http, "SILENCE_SECONDS", 0.02)
    caplog.set_level(logging.DEBUG)
    retrieval = ask(service, FAULTS[fault])
    assert (retrieval.passages, retrieval.searched) == ([], [])
    [failure] = retrieval.failures
    assert failure.startswith(SERVICES[service].name)
    assert "secret" not in failure + caplog.text


def test_searxng_says_why_it_gave_nothing(ask):
    assert "search.formats" in ask("searxng", Response(status=403)).failures[0]
    blocked = as_json({"results": [], "unresponsive_engines": [["duckduckgo", "CAPTCHA"]]})
    assert "engines behind it" in ask("searxng", blocked).failures[0]


def test_a_wikipedia_page_that_cannot_be_read_fails_the_search(ask):
    listed = as_json({"query": {"search": [{"title": "Orrin"}]}})
    assert len(ask("wikipedia", listed, Response(status=503)).failures) == 1


def test_keys_go_to_their_service_and_not_to_where_it_redirects(ask, web, settings):
    elsewhere = ReplayServer()
    settings.TRUSTED_PRIVATE_HOSTS = [elsewhere.host]
    ask("brave", redirect_to(elsewhere.on("/moved", web_results("brave", {}))))
    ask("google", web_results("google", {}))
    elsewhere.stop()
    assert web.requests[0].headers["X-Subscription-Token"] == BRAVE_KEY
    assert "X-Subscription-Token" not in elsewhere.requests[0].headers
    assert (web.requests[1].query["key"], web.requests[1].query["cx"]) == (GOOGLE_KEY, "engine")


def test_the_doctor_tries_each_service_that_is_set_up_or_turned_on(project, web, settings):
    choose_sources(project, ["brave"])
    settings.BRAVE_API_KEY = settings.GOOGLE_API_KEY = ""
    web.on("/wikipedia", wikipedia_with({"Air": "Carbon dioxide is a greenhouse gas."}))
    web.on("/searxng", Response(status=403))
    probes = {probe.name: probe.ok for probe in probe_sources()}
    assert probes == {"Wikipedia": True, "SearXNG": False, "Brave Search": False}


@pytest.mark.parametrize(
    "url",
    [
        "https://www.theguardian.com/environment",
        "HTTP://EN.WIKIPEDIA.ORG./wiki/Lake",
        "https://journals.plos.org/plosmedicine/article?id=1",
        "https://academic.oup.com/nar",
    ],
)
def test_credible_addresses(url):
    assert is_credible(url, DEFAULT_SOURCES)


@pytest.mark.parametrize(
    "url",
    [
        "https://notnature.com/",
        "https://nature.com.blog.example/",
        "https://nature.com@blog.example/",
        "https://blog.example\\@nature.com/",
        "https://blog.example\\.nature.com/",
        "https://blog.example/nature.com?u=https://nature.com",
        "https://nаture.com/",
        "https://the-guardian.com/",
        "https://academic.oup.com/narrative",
        "https://academic.oup.com/nar/%2e%2e/other",
        "javascript://nature.com/%0aalert(1)",
        "",
    ],
)
def test_look_alikes_are_not_credible(url):
    assert not is_credible(url, DEFAULT_SOURCES)


def test_a_removed_credible_source_stays_removed(db):
    CredibleSource.objects.get(address="forbes.com").delete()
    seed_credible_sources()
    assert CredibleSource.objects.count() == len(DEFAULT_SOURCES) - 1 == 54


def test_searxngs_limiter_is_told_a_language_and_is_named_when_it_refuses(ask, web):
    assert "four JSON searches an hour" in ask("searxng", Response(status=429)).failures[0]
    assert web.requests[0].headers["Accept-Language"] == "en"


def test_googles_settings_are_accepted_after_its_end_and_it_says_so(
    project, web, settings, monkeypatch
):
    settings.GOOGLE_URL = f"{web.url}/googleapis.com/customsearch"
    monkeypatch.setattr(Google, "ends_on", date.max)
    choose_sources(project, ["google"])
    monkeypatch.setattr(Google, "ends_on", date.min)
    assert "Google ended this API" in retrieve(project, "Tea helps sleep").failures[0]
    assert web.requests == []


def test_the_page_warns_of_braves_terms_and_googles_end(project, owner, client_of, web):
    page = client_of(owner).get(f"/projects/{project.slug}/evidence/").text
    assert "your Brave plan allows" in page
    assert "1 January 2027" in page
