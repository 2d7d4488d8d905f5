from django.urls import reverse

from annotations.items.suggestions import record_suggestions
from annotations.review.items import review
from annotations.review.verdicts import rule
from tests.support.builders import make_rating_item, ratings
from verification.reports.confidence import MIN_CLAIMS, project_curves


def suggest_supported(item, confidence):
    content = {**ratings(1, 1, 5), "verdict": "supported", "reason": "", "deciding": 2}
    record_suggestions("model", [(item, content, confidence)])
    item.refresh_from_db()


def test_the_curve_holds_only_claims_that_the_model_judged_before_people(
    project, owner, reviewer, client_of
):
    url = reverse("verification:confidence", args=[project.slug])
    empty = client_of(reviewer).get(url).text
    assert "Nothing to plot yet" in empty
    assert "Beyond Belief" in empty

    for number in range(MIN_CLAIMS):
        item, is_sure = make_rating_item(project, owner), number % 2
        suggest_supported(item, 0.9 if is_sure else 0.55)
        review(item, reviewer, ratings(1, 1, 5 if is_sure else 1))
    seen_in_training = make_rating_item(project, owner)
    review(seen_in_training, reviewer, ratings(1, 1, 5))
    suggest_supported(seen_in_training, 0.99)

    [curve] = project_curves(project)
    assert curve.claims == MIN_CLAIMS
    assert curve.points[4] == {"share": 0.5, "threshold": 0.9, "accuracy": 1}
    assert curve.points[-1] == {"share": 1, "threshold": 0.55, "accuracy": 0.5}
    assert "pre-filled claims (20)" in client_of(reviewer).get(url).text
    api = client_of(reviewer).get(reverse("api:report-confidence", args=[project.slug])).json()
    assert api["project"] == [curve._asdict()]
    assert any("Beyond Belief" in each["title"] for each in api["starters"])


def test_a_ruling_is_never_blind(project, owner, reviewer):
    for _ in range(MIN_CLAIMS):
        suggest_supported(make_rating_item(project, owner), 0.9)
    project.items.update(is_blind=True)
    for verdict in project.verdicts.filter(is_current=True):
        rule(verdict, reviewer)
    assert [it.title for it in project_curves(project)] == ["This project’s pre-filled claims"]
