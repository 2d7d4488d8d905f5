from annotations.answers.imported import ImportedAnswer, store_answers
from annotations.items.imported import (
    CitedClaim,
    UncitedClaim,
    rating_items,
    span_items,
    store_uncited_claims,
)
from annotations.models import Verdict
from corpus.models import Passage
from tests.support.builders import CLAIM, answer, configure, make_span_item, ratings, spans
from tests.support.queue import next_item


def test_imported_answers_settle_items_and_repeat_without_effect(project):
    item = make_span_item(project)
    assert span_items([item.citation_id]) == {item.citation_id: item}
    marked = [ImportedAnswer(item, "ann", spans(item, CLAIM))]
    assert [store_answers(marked), store_answers(marked)] == [1, 0]

    current, former = rating_items(
        project,
        [
            CitedClaim(item.citation_id, claim, item.citation.abstract_id)
            for claim in spans(item, CLAIM, "Coffee")["claims"]
        ],
    )
    store_answers(
        [
            ImportedAnswer(current, "ann", ratings(1, 4.5, 1)),
            ImportedAnswer(former, "ann", ratings(1, 1, 1)),
        ]
    )
    former.refresh_from_db()
    assert (former.state, former.answers.count()) == ("retired", 1)
    assert Verdict.objects.values_list("label", "score").get(is_current=True) == ("supported", 4.5)


def test_other_content_under_the_same_name_is_a_revision(project):
    item = make_span_item(project)
    for words in ("Coffee", CLAIM):
        store_answers([ImportedAnswer(item, "ann", spans(item, words))])
    assert item.answers.get().history.get().content == spans(item, "Coffee")
    assert Verdict.objects.get(is_current=True).claim.text == CLAIM


def test_an_imported_answer_fills_one_slot(project, annotator, teammate):
    configure(project, overlap=2)
    item = make_span_item(project)
    store_answers([ImportedAnswer(item, "ann", spans(item, CLAIM))])
    assert (next_item(project, annotator), next_item(project, teammate)) == (item, None)


def test_an_uncited_claim_is_rated_against_its_evidence(project, annotator):
    [claim] = spans(make_span_item(project), "Tea was not examined")["claims"]

    def store():
        passages = [Passage(text="Milk was."), Passage(text="Tea was examined.")]
        return store_uncited_claims(project, [UncitedClaim(claim, passages)])

    [item] = store()
    assert store() == [item]
    answer(item, annotator, ratings(1, "x"))
    verdict = Verdict.objects.get(citation=None)
    assert (verdict.reason, verdict.passage.text) == ("contradicted", "Tea was examined.")
