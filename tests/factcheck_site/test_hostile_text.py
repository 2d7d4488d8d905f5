"""Markup, formulas and script links in every stored text stay text, on each page and export."""

import csv
import io
import re
import zipfile

import docx
import lxml.html
import pytest
from django.apps import apps
from django.db import models
from django.db.models import Value
from django.db.models.functions import Concat
from django.urls import reverse
from openpyxl import load_workbook
from playwright.sync_api import expect

from annotations.interchange import exporting
from annotations.review import items as item_reviews
from annotations.review.verdicts import rule
from tests.support.builders import answer, make_span_item, rating_item, ratings, spans
from tests.support.newsroom import build_newsroom
from tests.support.routes import Visitor, all_routes
from tests.support.uncited import detect, find_evidence, make_story
from tests.support.workbench import Workbench
from verification.reports.formats import WRITERS

# It breaks out of an attribute in either quotes, and out of each element that holds raw text.
MARKUP = """" planted=1 ' planted=1 ></script></title></textarea><planted>"""
FORMULA = f"=PLANTED(1) {MARKUP}"
LINK = f"javascript:planted()//{MARKUP}"
# Our own code writes these short columns. Every other text is taken for a stranger's.
NOT_FREE_TEXT = re.compile(
    r".*(digest|key|slug|password|fingerprint|kinds?|split|dataset|folder|story|list_name)$"
)
LIVE = "//planted | //*[@planted] | //*[@*[starts-with(., 'javascript:') and name() != 'value']]"
INLINE = "//script[not(@src or @type='application/json')] | //style | //*[@style]"
HANDLERS = "//*[@*[starts-with(name(), 'on')]]"


def text_columns():
    for label in (
        "factcheck_site",
        "verification",
        "annotations",
        "corpus",
        "jobs",
        "auth",
        "axes",
    ):
        for model in apps.get_app_config(label).get_models():
            for field in model._meta.concrete_fields:
                is_text = isinstance(field, models.CharField | models.TextField)
                is_free = is_text and not (field.choices or NOT_FREE_TEXT.match(field.name))
                if is_free and (field.max_length or 100) >= 100:
                    yield model, field.name


def plant(room):
    """Sentences get theirs from the start, since offsets point into them."""
    sentence = f"{FORMULA} is so, [a study] found."
    item = make_span_item(room.project, [sentence], passages=[FORMULA])
    item_reviews.review(item, room.reviewer, spans(item, FORMULA), "")
    room.hostile, room.hostile_rating = item, rating_item(item)
    answer(room.hostile_rating, room.teammate, ratings(5))
    item_reviews.review(room.hostile_rating, room.reviewer, ratings(5), "")
    room.verdict = room.project.verdicts.get(citation=item.citation, is_current=True)
    rule(room.verdict, room.reviewer, outcome="unrelated", note="Why")
    room.article = item.sentence.article
    room.detection = detect(make_story(room.project, [FORMULA]), FORMULA)
    room.uncited = find_evidence(room.detection, scores=(5, 1))

    for model, name in text_columns():
        if (model.__name__, name) not in [("Sentence", "text"), ("Claim", "text")]:
            hostile = LINK if name.endswith("url") else FORMULA
            text = Concat(
                Value(f"{hostile}{model.__name__}.{name}"), "pk", output_field=models.TextField()
            )
            model.objects.update(**{name: text})
    room.article.sentences.update(other_links=[[0, 4, LINK]])
    apps.get_model("corpus.Paper").objects.update(doi="", publication_types=[FORMULA])
    flag = dict.fromkeys(["detail", "claim_words", "evidence_words"], FORMULA)
    room.project.verdicts.update(flags=[flag | {"kind": "retracted"}])
    return room


def test_every_page_shows_it_as_text_under_the_policy(room):
    visitor, shown, faults = Visitor(plant(room), room.site_admin), set(), []
    for route in all_routes():
        for reply in visitor.visit(route, "get") if "get" in route.methods else []:
            assert "script-src 'self'" in reply.headers["Content-Security-Policy"], reply.url
            assert reply.headers["X-Content-Type-Options"] == "nosniff", reply.url
            if reply.body and reply.headers["Content-Type"].startswith("text/html"):
                found = lxml.html.fromstring(reply.body).xpath(f"{LIVE} | {INLINE} | {HANDLERS}")
                faults += [(reply.url, lxml.html.tostring(each)[:200]) for each in found]
                shown.update(re.findall(r"<planted>(\w+\.[a-z_]+)", reply.text))
    assert faults == []
    assert shown >= {
        *("Article.title", "Paper.title", "Passage.text", "Citation.url", "Upload.name"),
        *("Project.name", "Project.guidelines", "User.username", "Answer.comment", "Job.error"),
        *("LibraryDocument.file_name", "FeedEntry.url", "Verdict.note", "ApiToken.name"),
    }


def test_every_export_holds_it_as_text(room, client_of):
    def download(route, **query):
        url = reverse(f"api:{route}-download", args=[room.project.slug])
        response = client.get(url, query)
        assert re.fullmatch(r'attachment; filename="[\w.-]+"', response["Content-Disposition"])
        return response.getvalue()

    client = client_of(plant(room).site_admin)
    files = {f"report/{name}": download("report", format=name) for name in WRITERS} | {
        f"{what}/{name}": download("export", what=what, format=name)
        for what, names in exporting.FORMATS.items()
        for name in names
    }

    book = load_workbook(io.BytesIO(files.pop("report/xlsx")))
    cells = [
        cell for sheet in book for row in sheet for cell in row if "PLANTED" in str(cell.value)
    ]
    assert {(cell.data_type, cell.quotePrefix) for cell in cells if cell.value[0] == "="} == {
        ("s", True)
    }
    commented = docx.Document(io.BytesIO(files.pop("report/docx")))
    assert any(FORMULA in comment.text for comment in commented.comments)
    assert [it for it in commented.part.rels.values() if "planted" in it.target_ref] == []
    archive = zipfile.ZipFile(io.BytesIO(files.pop("annotations/brat")))
    assert all(re.fullmatch(r"\w+\.\w+", name) for name in archive.namelist())
    assert any(FORMULA.encode() in archive.read(name) for name in archive.namelist())

    texts = {name: data.decode("utf-8-sig") for name, data in files.items()}
    assert [name for name, text in texts.items() if "PLANTED" not in text] == []
    tables = {"report/csv": ",", "sentences/csv": ",", "annotations/beyond-belief-pairs": "\t"}
    for name, delimiter in tables.items():
        rows = csv.reader(io.StringIO(texts[name]), delimiter=delimiter)
        assert [cell for row in rows for cell in row if cell.startswith("=")] == [], name
    report = lxml.html.fromstring(texts["report/html"])
    assert report.xpath(f"{LIVE} | //script | {HANDLERS}") == []
    [policy] = report.xpath("//meta[@http-equiv='Content-Security-Policy']/@content")
    assert policy.startswith("default-src 'none'")
    # Publishers paste this into a script element of their own page.
    assert "<" not in texts["report/claimreview"]
    assert '"url": "javascript:' not in texts["report/claimreview"]


@pytest.mark.browser
def test_the_screens_that_scripts_draw_show_it_as_text(page_of, encoders, public_data):
    def assert_inert():
        expect(page.locator("main")).to_contain_text("<planted>")
        assert page.locator(f"xpath={LIVE}").count() == 0, page.url

    room = plant(build_newsroom())
    page = page_of(room.site_admin)
    bench = Workbench(page, room.project)
    for route, items in {
        "item": [room.skipped, room.half_rated, room.detection],
        "review": [room.hostile, room.hostile_rating, room.uncited],
    }.items():
        for item in items:
            bench.open(route, item.pk).shows(item)
            assert_inert()


@pytest.mark.browser
def test_the_api_reference_works_under_the_policy(page_of, owner):
    page = page_of(owner)
    page.goto(reverse("api:browser"))
    page.wait_for_function("() => document.querySelector('.opblock')")
    page.locator(".opblock-summary-path", has_text="/me/").click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text('"username": "owner"')
