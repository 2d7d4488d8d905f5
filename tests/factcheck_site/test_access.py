"""Every route, for every role. A new route fails here until its least role is declared."""

import json
import re
from enum import IntEnum

import pytest

from annotations.models import Item
from tests.support import newsroom
from tests.support.builders import answer, ratings, spans
from tests.support.newsroom import OURS
from tests.support.routes import CONTENT, Visitor, all_routes, urls_of
from verification.registry.versions import starter


class Needs(IntEnum):
    NOTHING = 0
    ACCOUNT = 1
    ANY_ADMIN = 2  # Of any project, and so it may show nothing of ours.
    ANNOTATOR = 3
    REVIEWER = 4
    ADMIN = 5
    SITE_ADMIN = 6


def names(namespace, listed):
    return [f"{namespace}:{name}".lstrip(":") for name in listed.split()]


def admin_pages(models, pages="changelist add change history delete"):
    return [f"admin:{model}_{page}" for model in models.split() for page in pages.split()]


# "name method" overrides "name".
DECLARED = {
    Needs.NOTHING: [
        *names("", "login setup team:join admin:login api:schema api:unknown"),
        *names("", "forgot_password reset_password"),
    ],
    Needs.ACCOUNT: [
        *names("", "home logout account new_token notifications:mail"),
        *names("api", "browser me projects-list"),
    ],
    Needs.ANY_ADMIN: [
        *names("", "new_project demo"),
        *names("admin", "index logout password_change password_change_done jsi18n app_list"),
        *admin_pages("verification_trainingrun verification_unlabelledset", "changelist add"),
        *names("admin", "verification_modelversion_changelist old_address unknown"),
        "admin:verification_trainingrun_curves",
        *names("api", "recipes-list datasets-list datasets-fetch"),
        *names("api", "training-runs-list model-versions-list"),
        "api:projects-list post",
    ],
    Needs.ANNOTATOR: [
        *names("", "project quality:items"),
        *names("fulltext", "paper passage"),
        *names("workbench", "annotate next previous unskip item open draft answer skip"),
        *names("api", "projects-detail items-list queue-next queue-previous queue-unskip"),
        *names("api", "tasks-open tasks-draft tasks-answer tasks-skip"),
    ],
    Needs.REVIEWER: [
        *names("workbench", "review_queue open_round retake review decide gold dismiss"),
        *names("quality", "dashboard pair"),
        "notifications:notices",
        "api:qualifications-open-round",
        *names("evidence", "library document"),
        *names("api", "documents-list documents-detail documents-search"),
        *names("interchange", "files export upload discard undo"),
        *names("verification", "check fetching articles article try_again add_abstract check_link"),
        *names("", "verification:attach_paper api:citations-full-text"),
        *names("verification", "report export_report claim confidence"),
        *names("verification", "check_all mark_claim search_again"),
        *names("verification", "add_about remove_about make_public"),
        *names("api", "articles-about articles-remove-about articles-make-public"),
        *names("verification", "check_story place_sentence"),
        *names("api", "articles-check-story sentences-place"),
        *names("", "verification:accept api:claims-acceptance api:articles-sign-off"),
        *names("", "verification:declare_version api:articles-replaces api:articles-versions"),
        *names("api", "articles-check-all sentences-mark claims-search"),
        *names("", "verification:find_paper api:citations-candidates api:citations-paper"),
        *names("api", "checks-list articles-list articles-detail articles-claims articles-retry"),
        *names("api", "sentences-cite citations-detail citations-abstract jobs-detail"),
        *names("api", "papers-list papers-detail export export-download"),
        *names("api", "imports-list imports-detail imports-preview imports-start imports-undo"),
        *names("api", "items-detail items-review items-gold items-dismiss-comments"),
        *names("api", "agreement qualifications-list qualifications-detail report-confidence"),
        *names(
            "api", "claims-list claims-detail claims-ruling claims-history report report-download"
        ),
    ],
    Needs.ADMIN: [
        "revoke_token",  # The token is the admin's own.
        *names("team", "members set_role remove revoke settings"),
        *names("corpus", "feeds change_feed"),
        *names("notifications", "channels send_test send_again"),
        *names("", "evidence:sources api:evidence-sources"),
        *admin_pages("verification_unlabelledset", "change history"),
        *names("api", "unlabelled-set unlabelled-set-cancel"),
        *admin_pages("verification_trainingrun", "change history delete"),
        *admin_pages("verification_modelversion", "change history"),
        "admin:verification_modelversion_changelist post",
        *names("api", "settings members-list members-detail invitations-list invitations-detail"),
        *names("api", "feeds-list feeds-detail feeds-poll feeds-entries"),
        *names("api", "training-runs-detail training-runs-cancel training-runs-resume"),
        *names("api", "training-runs-stop-retraining training-runs-check"),
        *names("api", "model-versions-detail model-versions-active model-versions-comparison"),
        *names("api", "model-versions-activate model-versions-roll-back"),
        "api:training-runs-list post",
    ],
    Needs.SITE_ADMIN: [
        *admin_pages("auth_user auth_group jobs_job corpus_project corpus_membership corpus_feed"),
        *admin_pages("corpus_article corpus_citation corpus_paper corpus_abstract"),
        *admin_pages("corpus_researchdomain corpus_crediblesource corpus_noticefile"),
        *admin_pages("factcheck_site_apitoken axes_accessattempt"),
        *admin_pages("verification_unlabelledset", "delete"),
        *names("api", "credible-sources-list credible-sources-detail"),
        *admin_pages("verification_modelversion", "add delete"),
        *names("admin", "auth_user_password_change autocomplete"),
        *names("api", "research-domains-list research-domains-detail"),
    ],
}
NEEDS = {name: needs for needs, listed in DECLARED.items() for name in listed}
BY_NAMING_OURS = {"api:training-runs-list", "api:training-runs-check"}
# These write only what is the caller's own, or nobody's.
HARMLESS_WRITES = {
    *names("", "new_token new_project demo notifications:mail"),
    *names("api", "projects-list datasets-fetch"),
}
SERVE_NOBODY = {
    *names("", "team:join api:unknown admin:unknown"),
    *admin_pages("corpus_article corpus_citation corpus_paper corpus_abstract", "add"),
    *admin_pages("jobs_job verification_modelversion", "add"),
    *admin_pages("factcheck_site_apitoken axes_accessattempt", "add"),
    *admin_pages("verification_unlabelledset", "delete"),
}

EVERYONE = {Needs.NOTHING, Needs.ACCOUNT}
MEETS = {
    "anonymous": {Needs.NOTHING},
    "outsider": EVERYONE,
    "rival": EVERYONE | {Needs.ANY_ADMIN},
    "trainee": EVERYONE | {Needs.ANNOTATOR},
    "annotator": EVERYONE | {Needs.ANNOTATOR},
    "reviewer": EVERYONE | {Needs.ANNOTATOR, Needs.REVIEWER},
    "admin": set(Needs) - {Needs.SITE_ADMIN},
    "site_admin": set(Needs),
}


def name_of(route):
    """Django admin leaves two kinds of route unnamed."""
    if route.name.endswith("<path:object_id>/"):
        return "admin:old_address"
    return "admin:unknown" if route.name.endswith("(?P<url>.*)") else route.name


def requests():
    for route in all_routes():
        for method in route.methods:
            name = name_of(route)
            yield route, method, NEEDS.get(f"{name} {method}", NEEDS[name])


def is_refusal(route, reply):
    # Django admin answers a row that is not one's own by going back to its index.
    sent_away = (
        reply.location.startswith(("/sign-in/", "/admin/login/")) or reply.location == "/admin/"
    )
    # A form that names a project which is not one's own is invalid.
    is_invalid = reply.status == 400 and route.name in BY_NAMING_OURS
    return reply.status in (401, 403, 404, 405) or sent_away or is_invalid


def secrets_of(room):
    """Each secret in every form in which a response could hold it, with no white space."""
    secrets = {
        "a comment": [newsroom.TEAMMATES_COMMENT],
        "a skip's comment": [newsroom.SKIP_COMMENT],
        "a gold note": [newsroom.GOLD_NOTE],
        "a blind item's model": [newsroom.BLIND_MODEL],
    }
    for name, claim, scores in [
        ("a teammate's", newsroom.TEAMMATES_CLAIM, newsroom.TEAMMATES_SCORES),
        ("the gold", newsroom.GOLD_CLAIM, newsroom.GOLD_SCORES),
        ("the blind", newsroom.BLIND_CLAIM, newsroom.BLIND_SCORES),
    ]:
        fragments = spans(room.gold, claim)["claims"][0]["fragments"]
        secrets[f"{name} spans"] = [json.dumps(fragments), claim, claim.replace("…", "")]
        secrets[f"{name} ratings"] = [json.dumps(ratings(*scores)["ratings"]), str(list(scores))]
    return {name: [re.sub(r"\s", "", form) for form in forms] for name, forms in secrets.items()}


def secrets_in(reply, secrets):
    text = "".join(reply.text.split())
    return [name for name, forms in secrets.items() if any(form in text for form in forms)]


def faults_of(reply, route, needs, role):
    is_member = Needs.ANNOTATOR in MEETS[role]
    if needs not in MEETS[role]:
        if not is_refusal(route, reply) or reply.wrote:
            yield f"not refused, with status {reply.status} and writes to {reply.wrote}"
        if reply.status == 403 and "slug" in route.parameters and not is_member:
            yield "a 403 tells an outsider that the project exists"
    if not is_member:
        # Sign-in sends a visitor back to the address that they asked for.
        if OURS in (reply.text + ("" if "next=" in reply.location else reply.location)).lower():
            yield "shows an outsider something of ours"
        if reply.wrote and route.name not in HARMLESS_WRITES:
            yield f"lets an outsider write to {reply.wrote}"


def is_served(reply):
    return reply.status < 400 and not reply.location.startswith("/admin/login/")


def test_every_route_has_a_declared_role():
    assert {name_of(route) for route in all_routes()} == {name.split()[0] for name in NEEDS}


@pytest.mark.parametrize("role", MEETS)
def test_a_role_gets_what_is_meant_for_it_and_nothing_more(room, role):
    """One walk, as requests are slow. Being served shows that refusals are not of bad requests."""
    visitor, secrets = Visitor(room, getattr(room, role, None)), secrets_of(room)
    is_trusted, faults, served, unserved = Needs.REVIEWER in MEETS[role], [], set(), {}
    for route, method, needs in requests():
        # Each method of the API is an operation, but a page need not take both of its two.
        key = (name_of(route), method if route.is_operation else "")
        must_serve = needs == max(MEETS[role]) and role != "trainee"
        may_see_all = is_trusted and needs in MEETS[role]
        if may_see_all and not must_serve:
            continue
        for reply in visitor.visit(route, method):
            found = [*faults_of(reply, route, needs, role)]
            found += [] if is_trusted else secrets_in(reply, secrets)
            faults += [(method, reply.url, fault) for fault in found]
            if is_served(reply):
                served.add(key)
            elif must_serve and key[0] not in SERVE_NOBODY:
                unserved[key] = (reply.status, reply.text[:200])
            # The rival is the stranger who tries the route with each of our items.
            if (may_see_all and is_served(reply)) or role in ("anonymous", "outsider"):
                break
    assert faults == []
    assert {key: unserved[key] for key in unserved.keys() - served} == {}


def test_our_ids_find_nothing_under_a_rivals_own_project(room):
    visitor, replies = Visitor(room, room.rival), []
    for route, method, _ in requests():
        if "slug" in route.parameters:
            names_ours = any(each.endswith(("_id", "pk")) for each in route.parameters)
            for reply in visitor.visit(route, method, room.other_project.slug):
                # The uploaded file is theirs, although it has our word in it.
                is_upload = method == "post" and route.name.endswith((":files", "imports-list"))
                assert is_upload or OURS not in reply.text.lower(), reply.url
                replies += [reply] if names_ours else []
    assert len(replies) > 100
    assert [each.url for each in replies if each.status not in (404, 405) or each.wrote] == []


def test_a_rival_can_neither_use_our_model_nor_choose_ours_or_the_sites(room):
    visitor, shared = Visitor(room, room.rival), starter("spans")
    cases = [(room.version, room.other_project), (shared, room.project), (shared, None)]
    for version, project in cases:
        body = json.dumps({"project": project and project.slug}), "application/json"
        page = f"/admin/verification/modelversion/{version.pk}/change/"
        page += f"?scope={project.pk if project else 'site'}"
        replies = [
            visitor.send("post", f"/api/v1/model-versions/{version.pk}/activate/", *body),
            visitor.send("post", f"/api/v1/model-versions/{version.pk}/comparison/", *body),
            visitor.send("post", page, "activate=&compare=", "application/x-www-form-urlencoded"),
        ]
        assert all(each.status in (403, 404) and not each.wrote for each in replies)


def secrets_seen_by(room, user, needs, only):
    visitor, secrets = Visitor(room, user), secrets_of(room)
    return {
        name
        for route, method, least in requests()
        if least == needs and re.match(only, route.pattern)
        for reply in visitor.visit(route, method)
        for name in secrets_in(reply, secrets)
    }


def test_answering_every_item_reveals_no_secret_either(room):
    for item in room.project.items.filter(state=Item.State.OPEN):
        answer(item, room.annotator, CONTENT)
    for needs in MEETS["annotator"]:
        assert secrets_seen_by(room, room.annotator, needs, "api/|projects/") == set()


def test_a_reviewer_does_get_every_secret_so_the_search_for_them_works(room):
    for part in ("api/v1/projects/.*/items/<int:pk>/$", "projects/.*/review/(<int:item_id>/)?$"):
        assert secrets_seen_by(room, room.reviewer, Needs.REVIEWER, part) == set(secrets_of(room))


def test_a_token_has_its_users_roles_and_opens_no_page(room, client):
    headers = {"Authorization": f"Bearer {room.token}"}
    routes = {route.name: route for route in all_routes()}
    statuses = [
        client.get(urls_of(routes[name], room, room.project.slug)[0], headers=headers).status_code
        for name in ("api:settings", "api:research-domains-list", "team:settings", "account")
    ]
    assert statuses == [200, 403, 302, 302]
