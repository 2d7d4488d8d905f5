import pytest

from annotations.review.items import review
from ml.cards import Card
from ml.recipes import RECIPES
from tests.support.builders import make_article, span_items, spans
from verification.models import ModelVersion


@pytest.fixture
def make_version(db):
    """A version's row, with no files behind it."""

    def make(project=None, recipe="spans-cpu"):
        chosen = RECIPES[recipe]
        card = Card(chosen.task, chosen, 1, "digest", {"strict_f1": 0.5, "mse": 0.5})
        return ModelVersion.objects.create(
            task=chosen.task, project=project, stored_card=card.to_dict()
        )

    return make


@pytest.fixture
def settle_spans(project, owner):
    """Settle one claim for each number, each citing a paper of its own."""

    def settle(numbers):
        sentences = [f"[A trial] found that herb {number} eases cramp." for number in numbers]
        items = span_items(make_article(project, sentences, passages=None))
        for item, number in zip(items, numbers, strict=True):
            item.citation.url = f"https://journal.example/herb-{number}"
            item.citation.save()
            review(item, owner, spans(item, f"herb {number} eases cramp"))
        return items

    return settle
