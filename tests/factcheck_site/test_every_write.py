"""Every route, sent twice and from a stale page. A new one fails here until it is declared."""

from enum import Enum, auto

import pytest
from django.apps import apps
from django.contrib import admin
from django.db import transaction
from django.urls import reverse

from annotations.items.story import place_sentence
from annotations.review.items import review, set_gold
from corpus.evidence.sources import choose_sources
from corpus.matching.choosing import choose_paper
from corpus.models import Membership, Project
from corpus.staleness import MergingForm
from notifications.webhooks import replace_secret
from tests.factcheck_site.test_access import name_of, names
from tests.support.builders import answer, spans
from tests.support.forms import OpenForm
from tests.support.newsroom import GOLD_CLAIM
from tests.support.routes import Visitor, all_routes, body_for, urls_of
from verification.models import ModelVersion
from verification.registry.versions import activate
from verification.training.unlabelled.launching import prepare


class Safe(Enum):
    """Why a request from a page that is out of date undoes nobody's work."""

    READS = auto()
    ADDS = auto()  # It adds rows or queues work, and removes nothing.
    OWN = auto()  # It touches only the caller's own account or work.
    NAMED = auto()  # It removes the thing that it names, or puts that in the state that it names.
    SEEN = auto()  # It says what was in view, and is refused if that has changed. See STALE.


DECLARED = {
    Safe.READS: [
        *names("", "home project notifications:notices"),
        *names("workbench", "annotate item review_queue review previous"),
        *names("quality", "items pair"),
        *names("fulltext", "paper passage"),
        *names("verification", "fetching articles article export_report confidence"),
        *names("", "interchange:export api:browser api:schema api:unknown"),
    ],
    Safe.ADDS: [
        *names("", "new_project demo setup team:join team:members corpus:feeds quality:dashboard"),
        *names("", "evidence:library interchange:files forgot_password notifications:send_test"),
        *names("verification", "check try_again check_all check_link mark_claim report"),
        *names("", "verification:search_again api:claims-search"),
        *names("", "verification:add_about api:articles-about"),
        *names("", "verification:check_story api:articles-check-story"),
        *names("", "verification:attach_paper api:citations-full-text"),
        "verification:add_abstract",  # Abstracts have versions, and people's verdicts stay.
        *names("api", "projects-list invitations-list checks-list papers-list documents-list"),
        *names("api", "articles-retry articles-check-all sentences-cite sentences-mark agreement"),
        *names("api", "citations-abstract feeds-list feeds-poll imports-list datasets-fetch"),
        *names("api", "research-domains-list credible-sources-list training-runs-list"),
        *names("api", "model-versions-comparison training-runs-resume training-runs-check"),
    ],
    Safe.OWN: [
        *names("", "login logout account new_token revoke_token"),
        *names("", "reset_password notifications:mail"),
        *names("workbench", "next unskip open draft answer skip"),
        *names("api", "queue-next queue-unskip tasks-open tasks-draft tasks-answer tasks-skip"),
    ],
    Safe.NAMED: [
        *names("", "team:remove team:revoke corpus:change_feed evidence:document workbench:retake"),
        *names("interchange", "upload discard"),
        *names("", "verification:remove_about api:articles-remove-about"),
        *names("", "verification:make_public api:articles-make-public"),
        # Refused once that story has a newer version.
        *names("", "verification:declare_version api:articles-replaces"),
        "notifications:send_again",
        *names("", "interchange:undo api:imports-undo"),  # Refused once anybody has answered.
        *names("api", "settings evidence-sources members-detail invitations-detail feeds-detail"),
        *names("api", "documents-detail imports-detail imports-start"),
        *names("api", "items-gold items-dismiss-comments qualifications-detail"),
        *names("api", "qualifications-open-round unlabelled-set unlabelled-set-cancel"),
        *names("api", "research-domains-detail credible-sources-detail"),
        *names("api", "training-runs-cancel training-runs-stop-retraining"),
    ],
    Safe.SEEN: [
        *names("", "team:settings team:set_role evidence:sources verification:claim"),
        *names("", "verification:accept api:claims-acceptance"),
        *names("", "verification:place_sentence api:sentences-place"),
        "notifications:channels",
        *names("workbench", "decide gold dismiss open_round"),
        *names("", "verification:find_paper api:citations-paper"),
        *names(
            "api", "items-review claims-ruling model-versions-activate model-versions-roll-back"
        ),
    ],
}
SAFE = {name: safe for safe, listed in DECLARED.items() for name in listed}
# Without an Idempotency-Key, a script that sends one of these twice has asked for two.
NEED_A_KEY = set(names("api", "invitations-list imports-list documents-list training-runs-list"))
# The walk makes these write nothing: it lacks their secrets, or finds their work done already.
NOT_REACHED = {
    *names("", "setup login logout account revoke_token team:join workbench:open_round"),
    *names("", "forgot_password reset_password"),
    *names("api", "feeds-poll unlabelled-set-cancel qualifications-open-round"),
}


def writes():
    for route in all_routes():
        yield from ((route, method) for method in route.methods if method != "get")


def stored():
    """Every row, but for the time until which an item is held."""
    models = (model for model in apps.get_models() if model.__name__ != "Receipt")
    return {
        (model.__name__, row[model._meta.pk.attname]): row | {"expires_at": None}
        for model in models
        for row in model._base_manager.values()
    }


def test_every_route_says_why_it_is_safe_from_a_stale_page():
    """Django admin's pages are all covered at once, by the form that the site gives them."""
    routes = {name_of(route) for route, _ in writes() if not route.name.startswith("admin:")}
    assert routes == SAFE.keys()
    assert all(issubclass(each.form, MergingForm) for each in admin.site._registry.values())
    assert set(DECLARED[Safe.SEEN]) <= STALE.keys() | STALE_BODIES.keys()


def sent_twice(visitors, route, method, *, is_named):
    """The first request that writes: the rows before, between and after, and the two replies."""
    for visitor in visitors:
        room = visitor.room
        for url in urls_of(route, room, room.project.slug):
            token = {} if route.is_operation else {"csrfmiddlewaretoken": "of this page"}
            body = body_for(route, method, room, **token)
            headers = {"Idempotency-Key": "once"} if is_named else {}
            with transaction.atomic():
                first = visitor.send(method, url, *body, headers=headers, keep=True)
                if first.wrote - {"factcheck_site_receipt"}:
                    between = stored()
                    second = visitor.send(method, url, *body, headers=headers, keep=True)
                    after = stored() if second.wrote else between
                    transaction.set_rollback(True)
                    return between, after, first, second
                transaction.set_rollback(True)
    return None


def test_every_write_is_safe_to_send_twice(room):
    visitors = [Visitor(room, user, has_form=True) for user in (room.site_admin, room.annotator)]
    before, faults, done_twice, wrote = stored(), [], set(), set()
    for route, method in writes():
        name = name_of(route)
        if not (outcome := sent_twice(visitors, route, method, is_named=True)):
            continue
        wrote.add(name)
        between, after, first, second = outcome
        if after != between or second.status != first.status or second.location != first.location:
            faults.append((name, method, "the second was not answered as the first"))
        if SAFE.get(name) == Safe.READS:
            faults.append((name, method, f"writes to {first.wrote}"))
        if SAFE.get(name) == Safe.ADDS and (lost := before.keys() - between.keys()):
            faults.append((name, method, f"removes {lost}"))
        if route.is_operation:
            between, after, *_ = sent_twice(visitors, route, method, is_named=False)
            done_twice |= {name} if after != between else set()
    assert faults == []
    assert done_twice == NEED_A_KEY
    assert {name for name, safe in SAFE.items() if safe != Safe.READS} - wrote == NOT_REACHED


def activate_another(room):
    newer = ModelVersion.objects.create(
        task="spans", project=room.project, stored_card=room.version.stored_card
    )
    activate(newer, room.project, room.admin)


def comment_on_disputed(room):
    room.disputed.remarks.create(user=room.trainee, occasion="skip", text="Paywalled")


def add_gold(room):
    review(room.disputed, room.reviewer, spans(room.disputed, GOLD_CLAIM))
    set_gold(room.disputed, True)


def settle(room):
    answer(room.half_answered, room.annotator, room.half_answered.answers.get().content)


def in_project(route, *args, **query):
    return lambda room: reverse(
        route, args=[room.project.slug, *(getattr(room, each).pk for each in args)], query=query
    )


def in_admin(page, *args):
    return lambda room: reverse(f"admin:{page}", args=[getattr(room, each).pk for each in args])


# The page, a field or part of the address of its form, what is typed, and what happens meanwhile.
STALE = {
    "team:settings": (
        in_project("team:settings"),
        "overlap",
        {"lease_minutes": 5},
        lambda room: Project.objects.update(lease_minutes=60),
    ),
    "team:set_role": (
        in_project("team:members"),
        "/role/",
        {"role": "reviewer"},
        lambda room: Membership.objects.filter(user=room.admin).update(role="annotator"),
    ),
    "notifications:channels": (
        in_project("notifications:channels"),
        "url",
        {"url": "https://cms.example/other"},
        lambda room: replace_secret(room.project),
    ),
    "evidence:sources": (
        in_project("evidence:library"),
        "sources",
        {"sources": ["library"]},
        lambda room: choose_sources(room.project, []),
    ),
    "verification:claim": (
        in_project("verification:claim", "verdict"),
        "outcome",
        {"outcome": "uncertain"},
        lambda room: room.project.verdicts.update(updated_at="2020-01-01T00:00Z"),
    ),
    "verification:accept": (
        in_project("verification:claim", "uncited_verdict"),
        "/accept/",
        {"note": "Common knowledge"},
        lambda room: room.project.verdicts.update(updated_at="2020-01-01T00:00Z"),
    ),
    "verification:place_sentence": (
        in_project("verification:place_sentence", "unlinked_sentence"),
        "citation",
        {"citation": 0},
        lambda room: place_sentence(room.unlinked_sentence, room.citation.pk, room.reviewer),
    ),
    "verification:find_paper": (
        in_project("verification:find_paper", "mention"),
        "url",
        {"url": "10.1000/walnuts"},
        lambda room: choose_paper(room.mention, room.reviewer, url="10.1000/pecans"),
    ),
    "workbench:gold": (
        in_project("workbench:review", "half_answered"),
        "gold",
        {"gold": "yes"},
        lambda room: review(room.half_answered, room.reviewer, spans(room.half_answered)),
    ),
    "workbench:dismiss": (
        in_project("workbench:review", "disputed"),
        "/dismiss/",
        {},
        comment_on_disputed,
    ),
    "workbench:open_round": (
        in_project("workbench:review_queue", show="gold"),
        "/round/",
        {},
        add_gold,
    ),
    "admin: activate": (
        in_admin("verification_modelversion_change", "version"),
        "activate",
        {"activate": ""},
        activate_another,
    ),
    "admin: roll back": (
        in_admin("verification_modelversion_changelist"),
        "roll_back",
        {"roll_back": "spans"},
        activate_another,
    ),
    "admin: keywords": (
        in_admin("verification_unlabelledset_change", "unlabelled_set"),
        "keywords",
        {"keywords": "gout", "build": ""},
        lambda room: prepare(room.project, "walnut"),
    ),
    "admin: a row": (
        in_admin("auth_group_change", "group"),
        "name",
        {"name": "Subs"},
        lambda room: type(room.group).objects.update(name="Chiefs"),
    ),
}
STALE_BODIES = {
    "workbench:decide": {"seen": 99},
    "api:items-review": {"seen": 99},
    "api:sentences-place": {"seen": 99},
    "api:citations-paper": {"seen": "https://doi.org/10.1000/pecans"},
    "api:claims-ruling": {"seen": "2020-01-01T00:00:00Z"},
    "api:claims-acceptance": {"seen": "2020-01-01T00:00:00Z"},
    "api:model-versions-activate": {"replacing": 0},
    "api:model-versions-roll-back": {"undoing": 0},
}


def test_a_form_is_carried_out_unless_what_it_showed_has_changed(room, client_of):
    settle(room)
    room.project.round_items.all().delete()
    room.project.memberships.filter(user=room.reviewer).update(role="admin")
    outcomes = {}
    for name, (page, holding, typed, meanwhile) in STALE.items():
        form = OpenForm(client_of(room.site_admin), page(room), holding)
        for is_stale in (False, True):
            with transaction.atomic():
                if is_stale:
                    meanwhile(room)
                before = stored()
                reply = form.send(**typed)
                outcomes[name, is_stale] = stored() == before
                transaction.set_rollback(True)
        assert "changed" in reply.text or "Reload to see it" in reply.text, name
    assert [key for key, is_refused in outcomes.items() if is_refused != key[1]] == []


@pytest.mark.parametrize("name", STALE_BODIES)
def test_a_script_that_says_what_it_saw_is_refused_if_that_has_changed(room, name):
    [route] = (route for route in all_routes() if route.name == name)
    visitor, url = Visitor(room, room.admin), urls_of(route, room, room.project.slug)[0]
    assert visitor.send("post", url, *body_for(route, "post", room)).wrote
    reply = visitor.send("post", url, *body_for(route, "post", room, STALE_BODIES[name]))
    assert (reply.status, reply.wrote, '"stale"' in reply.body) == (409, set(), True)
