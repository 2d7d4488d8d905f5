import re

import pytest
from django.urls import reverse

from annotations.review.accepting import accept
from annotations.review.verdicts import rule
from annotations.revisions.lost_sources import LOST
from corpus.articles import declare_version
from corpus.projects import create_project
from corpus.versions import versions_of
from jobs.errors import UserError
from tests.support.builders import make_article
from tests.support.desk import FIXED_OATS, OATS, TEA, markdown, verdict_on
from verification.reports.revision import revision_of
from verification.reports.sign_off import sign_off

BAD_TEA = TEA.replace("lowers", "always lowers")
PLUMS = "Plums always mend broken bones, says [a review](tea)."


@pytest.fixture
def client(reviewer, client_of):
    return client_of(reviewer)


def page_of(client, article):
    return client.get(reverse("verification:article", args=[article.project.slug, article.pk])).text


@pytest.mark.parametrize(
    ("before", "after", "changes"),
    [
        ([OATS, BAD_TEA], [BAD_TEA, FIXED_OATS], [("open", "none"), ("fixed", "wording")]),
        ([OATS, TEA], [TEA], [("clear", "none"), ("fixed", "cut")]),
        ([OATS], [OATS.replace("leg", "foot"), PLUMS], [("open", "wording"), ("new", "added")]),
        ([FIXED_OATS], [OATS], [("new", "wording")]),
        ([OATS], [OATS.replace("(oats)", "(tea)")], [("open", "source")]),
        ([OATS], [OATS.replace("[a trial](oats)", "a trial")], [("open", "source")]),
        (
            [TEA],
            [TEA.replace("[a study](tea) found", "we hear")],
            [("no_longer_checked", "wording")],
        ),
    ],
)
def test_what_became_of_each_claim(desk, before, after, changes):
    first = desk.check(*before)
    assert revision_of(first) is None
    revision = revision_of(desk.check(*after, replaces=first))
    assert [(change.outcome, change.edit) for change in revision.changes] == changes


@pytest.mark.parametrize("bare", ["Oats always ease leg cramp.", "Oats always ease foot cramp."])
def test_a_story_is_not_made_ready_by_deleting_a_source(desk, reviewer, client, bare):
    story = desk.check(TEA, "Oats always ease [leg cramp](oats).")
    for more in ("Winter is here.", "Spring is near."):
        story = desk.check(TEA, bare, more, replaces=story)
        assert [(it.text, it.why) for it in sign_off(story).obstacles] == [(bare, "unchecked")]
    assert LOST in page_of(client, story)
    accept(verdict_on(story, "Oats"), reviewer)
    assert sign_off(story).is_ready


def test_a_claim_that_is_let_stand_is_not_called_fixed(desk, reviewer):
    second = desk.check(OATS, BAD_TEA, "More.", replaces=desk.check(OATS, BAD_TEA))
    accept(verdict_on(second, "Oats"), reviewer)
    rule(verdict_on(second, "Tea"), reviewer, outcome="supported")
    assert revision_of(second).summary == "0 fixed, 0 still open, 0 new, 2 let stand."


def test_both_versions_are_readable_and_linked(desk, reviewer, client):
    first = desk.check(OATS, TEA)
    rule(verdict_on(first, "Oats"), reviewer, outcome="contradicted", note="<i>Not always</i>")
    second = desk.check(FIXED_OATS, TEA, replaces=first)
    old, new = page_of(client, first), page_of(client, second)
    assert "1 fixed, 0 still open, 0 new." in new
    assert re.search(r"<del> ?always ?</del>", new)
    for shown, other in ((old, second), (new, first)):
        assert "&lt;i&gt;Not always" in shown
        assert f'/articles/{other.pk}/"' in shown
    assert "Decided by reviewer" in old
    assert [it for it in ("Override", "Change the claim", "data-busy") if it in old] == []


def test_a_version_that_was_replaced_unchecked_waits_for_nothing(desk, client):
    first = desk.store(OATS)
    desk.store(FIXED_OATS, replaces=first)
    assert "data-busy" not in page_of(client, first)


def test_the_api_takes_a_new_version_and_says_what_changed(desk, project, reviewer, client):
    first = desk.check(OATS)
    rule(verdict_on(first, "Oats"), reviewer, note="Too strong.")
    checks = reverse("api:checks-list", args=[project.slug])
    body = {"text": markdown(FIXED_OATS), "replaces": first.pk}
    with desk.committing():
        sent = [client.post(checks, body, "application/json").json()["article"] for _ in range(2)]
    assert [(it["id"], it["version"]) for it in sent] == [(sent[0]["id"], 2)] * 2
    versions = reverse("api:articles-versions", args=[project.slug, sent[0]["id"]])
    assert client.get(versions).json()["is_pending"]
    desk.work()
    said = client.get(versions).json()
    [change] = said["changes"]
    assert (said["versions"], said["is_pending"]) == ([first.pk, sent[0]["id"]], False)
    assert (change["outcome"], change["earlier"]["note"]) == ("fixed", "Too strong.")


def test_another_projects_story_cannot_be_named(desk, project, client):
    theirs, ours = make_article(create_project("Rival desk")), desk.check(OATS)
    for url in (
        reverse("api:checks-list", args=[project.slug]),
        reverse("api:articles-replaces", args=[project.slug, ours.pk]),
    ):
        body = {"replaces": theirs.pk} | ({"text": "Tea."} if "checks" in url else {})
        assert "has no article" in client.post(url, body, "application/json").text
    form = client.get(reverse("verification:check", args=[project.slug]), {"replaces": theirs.pk})
    assert theirs.title not in form.text


def test_the_page_takes_it_afterwards(desk, project, client):
    first, second = desk.check(OATS), desk.check(FIXED_OATS)
    assert f'<option value="{first.pk}">' in page_of(client, second)
    with desk.committing():
        declaring = reverse("verification:declare_version", args=[project.slug, second.pk])
        client.post(declaring, {"replaces": first.pk})
    assert "1 fixed" in page_of(client, second)


def test_versions_never_fork_or_loop(desk):
    first, second, third = (desk.store(f"Draft {number}.") for number in range(3))
    declare_version(second, first)
    for article, earlier, cause in [
        (third, third, "added before it"),
        (third, first, "newer version by now"),
        (first, second, "other versions already"),
    ]:
        with pytest.raises(UserError, match=cause):
            declare_version(article, earlier)


def test_an_earlier_text_that_comes_back_is_the_newest_version(desk):
    story = ["# Tea", "Tea is old.", "Tea is hot.", "Tea is cheap."]
    first = desk.store(*story)
    second = desk.store("# Coffee", "Something else.", replaces=first)
    third = desk.store(*story)
    assert versions_of(third) == [first, second, third]
