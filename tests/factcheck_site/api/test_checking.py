"""Checks, papers, reports and files, from end to end."""

import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotations.models import Item
from corpus.models import ResearchDomain
from tests.support.builders import make_rating_item, rating_item, ratings, spans, suggest
from tests.support.newsroom import a_file

URL = "https://pubmed.ncbi.nlm.nih.gov/101/"
ARTICLE = f"Oats ease cramp, [a trial]({URL}) found. See [our blog](https://blog.example/oats)."
ABSTRACT = "We fed runners oats. Cramp was rarer."


@pytest.fixture
def article(api, run_jobs):
    article = api.post("checks/", {"text": ARTICLE}).json()["article"]
    run_jobs("intake")
    return api.get(f"articles/{article['id']}/").json()


def test_a_check_is_pending_until_the_models_have_answered(api, transactional_db):
    papers = SimpleUploadedFile(
        "p.jsonl", json.dumps({"pmid": "101", "abstract": ABSTRACT}).encode()
    )
    files = {"file": SimpleUploadedFile("oats.md", ARTICLE.encode()), "papers": papers}
    made = api.post("checks/", files, format="multipart")
    result = f"articles/{made.json()['article']['id']}/claims/"
    assert made.status_code == 201
    assert api.get(result).json()["is_pending"]

    item = Item.objects.get()
    suggest(item, spans(item, "Oats ease cramp"))
    suggest(
        rating_item(item), ratings(1, 5) | {"verdict": "supported", "reason": "", "deciding": 1}
    )
    done = api.get(result).json()
    [claim] = done["claims"]
    assert not done["is_pending"]
    assert (claim["text"], claim["verdict"], claim["url"]) == ("Oats ease cramp", "supported", URL)
    assert api.get("claims/?verdict=supported").json()["results"] == [claim]
    assert api.get("claims/?verdict=unsupported").json()["results"] == []
    assert api.get("report/").json()["counts"]["supported"] == 1
    assert json.loads(api.get("report/download/").getvalue())["claims"] == [claim]
    table = api.get("report/download/?format=csv", HTTP_ACCEPT="text/csv")
    assert b"Cramp was rarer." in table.getvalue()


def test_an_address_gives_a_job_whose_failure_can_be_read(api, run_jobs):
    made = api.post("checks/", {"text": "https://news.example/oats"})
    run_jobs("intake")
    job = api.get(f"jobs/{made.json()['job']['id']}/").json()
    assert (made.status_code, job["state"]) == (202, "failed")
    assert "offline" in job["error"]


def test_an_empty_check_says_what_to_send(api):
    assert "Paste an article" in api.post("checks/", {}).json()["error"]


def test_a_pasted_abstract_resolves_the_link_and_joins_the_library(api, article):
    [citation] = article["sentences"][0]["citations"]
    assert (citation["anchor"], citation["state"]) == ("a trial", "offline")
    pasted = api.put(f"citations/{citation['id']}/abstract/", {"text": ABSTRACT}).json()
    assert (pasted["state"], len(pasted["abstract"]["passages"])) == ("resolved", 2)
    [paper] = api.get("papers/").json()["results"]
    assert api.get(f"papers/{paper['id']}/").json()["abstract"] == pasted["abstract"]


def test_papers_sent_as_json_reach_the_links_that_wait_for_them(api, article):
    bad = api.post("papers/", {"papers": [{"pmid": 101, "abstract": ABSTRACT}, {"doi": "x"}]})
    assert (bad.status_code, api.get("papers/").json()["count"]) == (400, 0)
    api.post("papers/", {"papers": [{"pmid": 101, "abstract": ABSTRACT, "year": 2020}]})
    citation = api.get(f"citations/{article['sentences'][0]['citations'][0]['id']}/").json()
    assert api.get("papers/?q=101").json()["results"] == [citation["paper"]]


def test_another_link_can_be_made_a_citation(api, article):
    sentence = article["sentences"][1]
    cited = api.post(f"sentences/{sentence['id']}/cite/", sentence["other_links"][0])
    assert cited.json()["anchor"] == "our blog"


def test_a_file_is_previewed_mapped_imported_and_exported(api, run_jobs):
    rows = b"one,two,three\nOats ease cramp (a trial).,https://journal.example/1,a trial\n"
    made = api.post("imports/", {"file": SimpleUploadedFile("a.csv", rows)}, format="multipart")
    path = f"imports/{made.json()['id']}/"
    assert api.get(f"{path}preview/").json()["error"]
    columns = {"text": "one", "url": "two", "anchor": "three"}
    api.patch(path, {"format": "sentences", "columns": columns})
    pieces = api.get(f"{path}preview/").json()["examples"][0]["pieces"]
    assert [piece["text"] for piece in pieces if piece["is_link"]] == ["a trial"]

    started = api.post(f"{path}start/", {}, format="multipart")
    assert started.json()["options"]["columns"] == columns
    run_jobs("intake")
    assert api.get(path).json()["summary"]["added"]["link"] == 1
    assert api.post(f"{path}start/").status_code == 409
    assert "1 sentence" in api.get("export/?what=sentences").json()["notes"][0]
    exported = json.loads(api.get("export/download/?what=sentences").getvalue())
    assert exported["text"] == "Oats ease cramp (a trial)."


def test_a_second_file_is_refused_and_not_dropped(api):
    sent = api.post("imports/", {"file": [a_file(), a_file()]}, format="multipart")
    assert "one file" in sent.json()["error"]


def test_a_mapping_to_a_missing_column_is_explained(api):
    path = f"imports/{api.post('imports/', {'file': a_file()}, format='multipart').json()['id']}/"
    api.patch(path, {"format": "sentences", "columns": {"text": "absent"}})
    assert "absent" in api.get(f"{path}preview/").json()["error"]


def test_a_feed_is_followed_paused_and_removed_and_its_job_is_the_admins(api, api_of, reviewer):
    path = f"feeds/{api.post('feeds/', {'url': 'https://news.example/rss'}).json()['id']}/"
    assert api.patch(path, {"is_paused": True}).json() == api.get(path).json()
    assert api.get(path).json()["is_paused"]
    job = f"jobs/{api.post(f'{path}poll/').json()['id']}/"
    assert [each.get(job).status_code for each in (api, api_of(reviewer))] == [200, 404]
    api.delete(path)
    assert api.get("feeds/").json()["count"] == 0


def test_the_sites_admin_edits_the_research_domains(api_of, admin_user):
    api = api_of(admin_user)
    added = api.post("/research-domains/", {"name": "https://Journal.Example/a"}).json()
    assert api.get("/research-domains/?q=journal.ex").json()["results"] == [added]
    assert api.post("/research-domains/", {"name": "https://journal.example"}).status_code == 400
    api.delete(f"/research-domains/{added['id']}/")
    assert not ResearchDomain.objects.filter(name="journal.example").exists()


def test_a_reviewer_works_through_the_claims_that_need_review(api, project, annotator):
    make_rating_item(project, annotator, suggested=(1, 3, 1))
    [claim] = api.get("claims/?review=needed").json()["results"]
    ruling = {"outcome": "unrelated", "note": "Wrong paper.", "seen": claim["updated_at"]}
    ruled = api.post(f"claims/{claim['id']}/ruling/", ruling).json()
    assert (ruled["verdict"], ruled["confirmed"], ruled["decided_by"]) == (
        "unsupported",
        True,
        "owner",
    )
    assert api.post(f"claims/{claim['id']}/ruling/", ruling | {"note": "Late."}).status_code == 409
    last = api.get(f"claims/{claim['id']}/history/").json()["results"][-1]
    assert (last["author"], last["note"]) == ("owner", "Wrong paper.")
    report = api.get("report/").json()
    assert (report["to_review"], report["by_publisher"][0]["counts"]) == (0, {"unsupported": 1})
    [review] = json.loads(api.get("report/download/?format=claimreview").getvalue())
    assert review["claimReviewed"] == claim["text"]
