from corpus.models import Article
from tests.support.uncited import CLAIM, STORY, detect, find_evidence


def test_uncited_claims_are_checked_and_weighed(api, project):
    made = api.post("checks/", {"text": " ".join(STORY), "claims": "uncited"}).json()["article"]
    assert made["claims"] == "uncited"
    article, result = Article.objects.get(), f"articles/{made['id']}/claims/"
    assert api.get(result).json()["article_verdict"] is None

    find_evidence(detect(article), scores=("x", 3), contribution=1.5)
    assert api.post(f"sentences/{article.sentences.last().pk}/mark/").status_code == 202
    found = api.get(result).json()
    assert [(each["text"], each["url"]) for each in found["claims"]] == [
        (CLAIM, None),
        (STORY[2], None),
    ]
    verdict = found["article_verdict"]
    assert (verdict["label"], verdict["sum"], verdict["unchecked"]) == ("REFUTES", 1.5, 1)
    assert found["is_pending"]


def test_one_claim_can_be_sent_and_a_cited_check_widened(api):
    typed = api.post("checks/", {"claim": CLAIM}).json()["article"]
    assert api.get(f"articles/{typed['id']}/claims/").json()["claims"][0]["text"] == CLAIM

    plain = api.post("checks/", {"text": STORY[0]}).json()["article"]
    assert "uncited claims" in api.get(f"articles/{plain['id']}/claims/").json()["note"]
    assert api.post(f"articles/{plain['id']}/check-all/").status_code == 202
    assert api.get(f"articles/{plain['id']}/").json()["claims"] == "all"
    assert api.post("checks/", {"text": CLAIM, "claims": "some"}).status_code == 400
