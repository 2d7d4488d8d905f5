from itertools import count

import pytest
from django.utils import timezone

from annotations.models import Answer, Claim, Item
from corpus.models import Article

SENTENCE = "Heat, like smoke, raises asthma risk."


class Desk:
    """Writes items and answers in any state, including those that take a team days to reach."""

    def __init__(self, project):
        self.project = project
        self.article = Article.objects.create(project=project, title="A hot summer", digest="1")
        self.positions = count()

    def spans(self, text=SENTENCE, *, links=1, suggested=None, **fields):
        citation = self._cite(text, links)
        return self._item(citation, suggested, kind="spans", **fields)

    def rating(self, text=SENTENCE, *, claim="Heat raises asthma risk", suggested=None, **fields):
        citation = self._cite(text, 1)
        claim = Claim.objects.create(
            sentence=citation.sentence, citation=citation, fragments=[[0, 4]], text=claim
        )
        return self._item(citation, suggested, kind="rating", claim=claim, **fields)

    def answer(self, item, who, given, **fields):
        """`given` is scores, or for each claim its fragments. `who` may be an imported name."""
        author = {"imported_name": who} if isinstance(who, str) else {"user": who}
        content = self._content(item, given)
        return Answer.objects.create(
            item=item, content=content, suggestion=item.suggestion, **author, **fields
        )

    def _cite(self, text, links):
        sentence = self.article.sentences.create(position=next(self.positions), text=text)
        for n in range(links):
            sentence.citations.create(start=n, end=n + 4, url=f"https://doi.org/10.5555/{n}")
        return sentence.citations.first()

    def _item(self, citation, suggested, **fields):
        if fields.get("state") == "settled":
            fields.setdefault("settled_at", timezone.now())
        item = Item.objects.create(
            project=self.project, sentence=citation.sentence, citation=citation, **fields
        )
        if suggested is not None:
            item.suggestion = item.suggestions.create(
                model_version="starter", content=self._content(item, suggested), confidence=0.9
            )
            item.save()
        return item

    def _content(self, item, given):
        if item.kind == "rating":
            return {"ratings": [{"score": score, "contradicts": False} for score in given]}
        claims = [{"sentence": item.sentence_id, "fragments": fragments} for fragments in given]
        return {"claims": claims, "no_paper": False}


@pytest.fixture
def desk(project):
    return Desk(project)
