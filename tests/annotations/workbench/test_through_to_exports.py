"""What a person does in the browser, followed from the imported file to the exported ones."""

import json

import pytest

from annotations.models import Item
from tests.support.builders import make_rating_item
from tests.support.files import exported, json_lines, load, read

pytestmark = pytest.mark.browser

SPAN_FILES = {"jsonl": "a.jsonl", "brat": "a.zip", "doccano": "a.jsonl", "label-studio": "a.json"}
TEXTS = [
    "😀 Coffee cuts risk, data show.",
    "Heat rose.\r\nDeaths rose, data show.",
    "Heat, like smoke, raises asthma risk, data show.",
]


def test_marked_words_keep_their_offsets_in_every_export(project, bench):
    rows = [{"text": text, "anchor": "data", "url": "https://journal.example/a"} for text in TEXTS]
    load(project, json_lines(*rows), "links.jsonl")
    emoji, line_end, fragments = project.items.filter(kind=Item.Kind.SPANS).order_by("pk")
    bench.open().shows(emoji).word("Coffee").dblclick()
    bench.submit().shows(line_end).word("Deaths").dblclick()
    bench.submit().shows(fragments).press("Space Space ArrowDown ArrowDown ArrowDown f ArrowDown f")
    bench.submit()

    for format, name in SPAN_FILES.items():
        documents = read(exported(project, format), name).documents
        claims = [each.links[0].spans.answers[0].content.claims[0] for each in documents]
        assert [each.sentences[0].text for each in documents] == TEXTS
        assert [claim.fragments for claim in claims] == [((2, 8),), ((12, 18),), ((0, 4), (18, 36))]


def test_a_changed_score_is_exported_with_the_old_one_in_its_history(project, annotator, bench):
    item = make_rating_item(project, annotator)
    bench.open().shows(item).press("1 2 1").submit()
    bench.press("b").shows(item).press("ArrowDown 4").submit()
    bench.page.reload()
    [stored] = json.loads(exported(project, "jsonl"))["links"][0]["rated"][0]["task"]["answers"]
    versions = [stored, *stored["history"]]
    assert [each["content"]["ratings"][1]["score"] for each in versions] == [4, 2]
