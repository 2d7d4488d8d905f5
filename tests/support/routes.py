"""Walking the URLconf, and making real requests to each route with a newsroom's objects."""

import html
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass

from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection, transaction
from django.test import Client
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart
from django.urls import get_resolver

from tests.support.builders import ratings
from tests.support.newsroom import OTHER_LINK, RECIPE, a_file, objects_by_resource
from tests.support.papers import paper_jats

PARAMETER = re.compile(r"\(\?P<(\w+)>[^)]*\)|<(?:\w+:)?(\w+)>")
WRITE = re.compile(r'\s*(?:INSERT(?: OR \w+)? INTO|UPDATE|DELETE FROM) "(\w+)"')
# It fits both kinds of item, since each kind reads only its own keys.
CONTENT = {"claims": [], "no_paper": False} | ratings(2, 2, 2)
JSON_PAGES = {"next", "previous", "unskip", "open", "draft", "answer", "skip", "decide"}


@dataclass(frozen=True)
class Route:
    name: str
    pattern: str
    methods: tuple[str, ...]
    is_operation: bool

    @property
    def parameters(self):
        return [either or other for either, other in PARAMETER.findall(self.pattern)]

    @property
    def schema_path(self):
        return "/" + PARAMETER.sub(r"{\2}", self.pattern).replace("{pk}", "{id}")


@dataclass(frozen=True)
class Reply:
    url: str
    status: int
    headers: Mapping[str, str]
    body: str
    # The body without HTML's escapes, and the messages for the next page.
    text: str
    # The tables that the request wrote to, before it was rolled back.
    wrote: set[str]

    @property
    def location(self):
        return self.headers.get("Location", "")


def all_routes(patterns=None, prefix="", namespace=""):
    for each in get_resolver().url_patterns if patterns is None else patterns:
        pattern = prefix + str(each.pattern).strip("^$")
        if hasattr(each, "url_patterns"):
            inner = f"{namespace}{each.namespace}:" if each.namespace else namespace
            yield from all_routes(each.url_patterns, pattern, inner)
        else:
            actions = getattr(each.callback, "actions", None)
            # A page does not say which methods it takes, and none tells PUT or DELETE from GET.
            methods = tuple(sorted(set(actions or ["get", "post"]) - {"head"}))
            yield Route(namespace + (each.name or pattern), pattern, methods, bool(actions))


def urls_of(route, room, slug):
    """One URL, or one for each of the project's items."""
    urls = [route.pattern]
    for parameter in route.parameters:
        values = [slug] if parameter == "slug" else _values(parameter, route, room)
        urls = [
            PARAMETER.sub(str(getattr(value, "pk", value)), url, count=1)
            for url in urls
            for value in values
        ]
    return [f"/{url}" for url in urls]


def _values(parameter, route, room):
    if route.name in ("verification:search_again", "api:claims-search"):
        return [room.uncited_verdict]
    if route.name in ("verification:place_sentence", "api:sentences-place"):
        return [room.unlinked_sentence]
    if route.name in ("verification:find_paper", "api:citations-candidates", "api:citations-paper"):
        return [room.mention]
    if route.name in ("interchange:undo", "api:imports-undo"):
        return [room.imported]
    if route.name.endswith(("remove_about", "remove-about", "make_public", "make-public")):
        return [room.about if parameter == "about_id" else room.about.sentence.article]
    if parameter == "pk":
        return objects_by_resource(room)[route.pattern.split("/<int:pk>")[0].rpartition("/")[2]]
    if parameter == "item_id":
        return objects_by_resource(room)["items"]
    if parameter in ("object_id", "id"):
        model = apps.get_model(*route.pattern.split("/")[1:3])
        ours = [each for each in vars(room).values() if isinstance(each, model)]
        return ours[:1] or [model.objects.earliest("pk")]
    others = {
        "app_label": "verification",
        "format_name": "json",
        "name": "beyond_belief",
        "result_id": room.qualification,
        "start": OTHER_LINK["start"],
        "token": "not-a-token",
        "token_id": room.admin.api_tokens.get(),
        "uidb64": "MQ",
        "url": "nowhere/",
    }
    return [others[parameter] if parameter in others else vars(room)[parameter.removesuffix("_id")]]


def _queries(route, room):
    return {
        "admin:autocomplete": ["app_label=corpus&model_name=membership&field_name=project"],
        "api:browser": ["", "script"],
        "api:model-versions-active": [f"project={room.project.slug}"],
        "api:model-versions-comparison": [f"project={room.project.slug}"],
        "interchange:export": ["", "export=annotations/jsonl&download"],
        "quality:items": ["", "state=waiting", "state=review&gold=true&comment=true"],
        "quality:pair": [f"person=user:{room.annotator.pk}&person=user:{room.teammate.pk}"],
        "workbench:review_queue": ["", "show=comments", "show=gold"],
    }.get(route.name, [""])


def api_body(name, method, room):
    scope = {"project": room.project.slug}
    launch = scope | {"recipe": RECIPE.name, "dataset": "beyond_belief"}
    return {
        "articles-about": {"about": ["10.5555/walnut"]},
        "articles-replaces": {"replaces": room.skipped.sentence.article_id},
        "checks-list": {"text": "https://news.example/story"},
        "citations-abstract": {"text": "Walnuts did nothing."},
        "citations-paper": {"url": "10.1000/walnuts"},
        "credible-sources-list": {"address": "another.example"},
        "claims-ruling": {"outcome": "uncertain"},
        "evidence-sources": {"sources": ["library"]},
        "feeds-detail": {"is_paused": True},
        "feeds-list": {"url": "https://news.example/feed"},
        "invitations-list": {"role": "admin", "days": 1},
        "items-gold": {"is_gold": False},
        "items-review": {"content": CONTENT},
        "members-detail": {"role": "admin"},
        "model-versions-activate": scope,
        "model-versions-active": scope,
        "model-versions-comparison": scope,
        "model-versions-roll-back": scope | {"task": RECIPE.task},
        "papers-list": {"papers": [{"abstract": "Walnuts did nothing.", "pmid": "1"}]},
        "projects-list": {"name": "Another desk"},
        "queue-next": {"count": 10},
        "research-domains-list": {"name": "another.example"},
        "sentences-cite": OTHER_LINK,
        "sentences-place": {"citation": room.citation.pk},
        "settings": {"overlap": 3},
        "tasks-answer": {"content": CONTENT} | ({"revision": 1} if method == "put" else {}),
        "tasks-draft": {"content": CONTENT},
        "training-runs-check": launch,
        "training-runs-list": launch,
    }.get(name, {})


def body_for(route, method, room, more_json=None, **more_fields):
    """What a member would send, so that a missing check of the role would let it through."""
    namespace, _, name = route.name.rpartition(":")
    if name in ("attach_paper", "citations-full-text"):
        paper = SimpleUploadedFile("paper.xml", paper_jats(doi=""))
        return encode_multipart(BOUNDARY, {"file": paper} | more_fields), MULTIPART_CONTENT
    if namespace == "api" and name not in ("imports-list", "documents-list"):
        return json.dumps(api_body(name, method, room) | (more_json or {})), "application/json"
    if namespace == "workbench" and name in JSON_PAGES:
        return json.dumps({"content": CONTENT} | (more_json or {})), "application/json"
    form = {
        "name": "Another desk",
        "role": "admin",
        "days": 1,
        "action": "pause",
        "gold": "no",
        "overlap": 3,
        "queue_order": "age",
        "claims": "all",
        "citation": room.citation.pk,
        "detection_threshold": 0.8,
        "review_threshold": 0.5,
        "lease_minutes": 5,
        "blind_percent": 0,
        "url": "https://news.example/feed",
        "text": "https://news.example/story",
        "abstract": "Walnuts did nothing.",
        "start": "",
        "post": "yes",
        "recipe": RECIPE.name,
        "dataset": "beyond_belief",
        "launch": "",
        "resume": "",
        "project": room.project.pk,
        "scope": room.project.pk,
        "roll_back": RECIPE.task,
    }
    if name == "declare_version":
        form = api_body("articles-replaces", method, room)
    if name in ("files", "imports-list", "library", "documents-list"):
        form = {"file": a_file()}
    if name == "add_about":
        form = {"about": "10.5555/walnut"}
    return encode_multipart(BOUNDARY, form | more_fields), MULTIPART_CONTENT


class Visitor:
    """Makes each request against the same data, by undoing whatever the last one did."""

    def __init__(self, room, user, has_form=False):
        self.room, self.client = room, Client()
        if user:
            self.client.force_login(user)
        if has_form:
            self.client.cookies["csrftoken"] = "c" * 32
        self.cookies = self.client.cookies.output(attrs=[], header="")

    def visit(self, route, method, slug=None):
        room = self.room
        for url in urls_of(route, room, slug or room.project.slug):
            if method == "get":
                yield from (self.send(method, f"{url}?{each}") for each in _queries(route, room))
            else:
                yield self.send(method, url, *body_for(route, method, room))

    def send(self, method, url, *body, headers=None, keep=False):
        wrote = set()

        def watch(execute, sql, *rest):
            wrote.update(WRITE.findall(sql))
            return execute(sql, *rest)

        self.client.cookies.clear()
        self.client.cookies.load(self.cookies)
        with transaction.atomic(), connection.execute_wrapper(watch):
            response = self.client.generic(method.upper(), url, *body, headers=headers)
            sent = response.getvalue().decode(errors="replace")
            transaction.set_rollback(not keep)
        # Messages are read out of their cookie, since the next page would show them.
        said = " ".join(map(str, getattr(response.wsgi_request, "_messages", [])))
        text = html.unescape(sent) + said
        return Reply(url, response.status_code, response.headers, sent, text, wrote)
