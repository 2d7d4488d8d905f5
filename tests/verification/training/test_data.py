from itertools import count

import pytest

from annotations.review.items import review
from corpus.links import link_key
from corpus.models import Citation, Paper
from tests.support.builders import (
    answer,
    configure,
    make_article,
    make_span_item,
    rating_item,
    ratings,
    span_items,
    spans,
    suggest,
)
from tests.support.files import load, load_ratings
from tests.support.uncited import CLAIM, detect, make_story
from verification.training.comparing import group_of
from verification.training.data import gather, project_data
from verification.training.splits import split_of


def placed(project):
    data = project_data("spans", project)
    return {row.item_id: name for name, rows in vars(data).items() for row in rows}


def url_in(split):
    urls = (f"https://journal.example/{number}" for number in range(100))
    return next(url for url in urls if split_of(url) == split)


def cite(item, split):
    item.citation.url = url_in(split)
    item.citation.save()
    return item


def paper_in(split):
    dois = (f"10.5555/paper-{number}" for number in count())
    return Paper.objects.create(doi=next(doi for doi in dois if split_of(doi) == split))


def resolve(link, paper):
    Citation.objects.filter(pk=link.pk).update(paper=paper)


def test_nothing_moves_as_answers_accumulate_or_papers_are_found(project, settle_spans):
    settle_spans(range(40))
    before = placed(project)
    assert set(before.values()) == {"train", "dev", "test"}
    for link in Citation.objects.all():
        resolve(link, Paper.objects.create(doi=f"10.5555/found-later-{link.pk}"))
    settle_spans(range(40, 45))
    assert before.items() < placed(project).items()


def test_claims_about_one_paper_share_a_split(project, settle_spans):
    settle_spans(range(12))
    Citation.objects.update(paper=Paper.objects.create(pmid="101"))
    assert set(placed(project).values()) == {split_of("101")}


@pytest.mark.parametrize(("known", "pending"), [("test", "train"), ("train", "test")])
def test_a_paper_whose_link_was_pending_is_not_tested_on_if_it_was_trained_on(
    project, settle_spans, known, pending
):
    first, second = settle_spans(range(2))
    resolve(first.citation, paper := paper_in(known))
    cite(second, pending)
    assert placed(project) == {first.pk: known, second.pk: pending}
    resolve(second.citation, paper)
    assert placed(project) == {first.pk: "train", second.pk: "train"}


def test_a_later_link_joins_its_paper_where_a_pending_link_put_it(project, settle_spans):
    [first] = settle_spans([1])
    cite(first, "test")
    placed(project)
    [second] = settle_spans([2])
    paper = paper_in("train")
    resolve(first.citation, paper)
    resolve(second.citation, Paper.objects.create(project=project, doi=paper.doi.upper()))
    assert placed(project) == {first.pk: "test", second.pk: "test"}


def test_a_pending_link_that_names_a_known_paper_is_on_its_side(project, settle_spans):
    first, second = settle_spans(range(2))
    resolve(first.citation, paper := paper_in("test"))
    url = next(it for n in count() if split_of(it := f"{paper.url}?utm_source={n}") == "train")
    Citation.objects.filter(pk=second.citation_id).update(url=url, key=link_key(url))
    assert placed(project) == {first.pk: "test", second.pk: "test"}


def test_a_sentence_that_also_cites_a_held_out_paper_is_never_trained_on(project, owner):
    article = make_article(project, ["Oats [ease] cramp and [aid] sleep."], passages=None)
    first, second = span_items(article)
    review(cite(first, "train"), owner, spans(first, "Oats ease cramp"))
    cite(second, "test")
    assert placed(project) == {}
    review(second, owner, spans(second, "Oats … aid sleep"))
    assert placed(project) == {second.pk: "test"}


def test_an_uncited_sentence_that_a_held_out_article_repeats_is_never_trained_on(project, owner):
    def confirmable(split):
        article = make_story(project, [CLAIM], url=url_in(split))
        article.digest = url_in(split)
        article.save()
        return detect(article)

    first = confirmable("train")
    review(first, owner, spans(first, CLAIM))
    assert len(project_data("checkworthy", project).train) == 1
    second = confirmable("test")
    assert project_data("checkworthy", project).train == []
    review(second, owner, spans(second, CLAIM))
    data = project_data("checkworthy", project)
    assert (data.train, [row.item_id for row in data.test]) == ([], [second.pk])


def test_suggestions_are_not_training_data(project):
    make_span_item(project, suggested="Coffee")
    assert placed(project) == {}


def test_overlapping_claims_become_one_run_of_tags_and_ratings_keep_their_order(project, owner):
    item = cite(make_span_item(project, ["Oats ease cramp and pain, [we] hear."]), "train")
    review(item, owner, spans(item, "Oats ease cramp", "Oats ease … pain"))
    [row] = project_data("spans", project).train
    assert row.example.spans == ((0, 15), (20, 24))

    review(item, owner, spans(item, "Oats ease cramp"))
    review(rating_item(item), owner, ratings(1, 5, 2))
    [row] = project_data("support", project).train
    assert (row.example.claim, row.example.scores) == ("Oats ease cramp", (1, 5, 2))


def test_public_data_loses_the_sentences_that_the_project_holds_out(project, owner, public_data):
    everything = gather("spans", None, "beyond_belief")
    item = make_span_item(project, ["[One trial] found that oats may lower joint pain."])
    review(cite(item, "test"), owner, spans(item, "oats may lower joint pain"))
    data = gather("spans", project, "beyond_belief")
    assert len(data.train) == len(everything.train) - 1
    assert [row.item_id for row in data.test] == [item.pk]
    assert everything.test == []


def test_ratings_teach_the_selector_and_the_stance_model(project, owner):
    item = cite(make_span_item(project, ["Oats ease cramp, [we] hear."]), "train")
    review(item, owner, spans(item, "Oats ease cramp"))
    content = ratings(1, 5, 2)
    content["ratings"][2]["contradicts"] = True
    review(rating_item(item), owner, content)
    tasks = ("selection", "stance", "checkworthy", "strength")
    labels = [[row.example.labels for row in project_data(it, project).train] for it in tasks]
    assert labels == [[("NO", "YES", "YES")], [("NOT_ENOUGH_INFO", "SUPPORTS", "REFUTES")], [], []]


def test_a_rating_of_4_is_uncertain_for_the_stance_model_as_it_is_for_people(project, owner):
    item = cite(make_span_item(project, ["Oats ease cramp, [we] hear."]), "train")
    review(item, owner, spans(item, "Oats ease cramp"))
    review(rating_item(item), owner, ratings(1, 4, 2))
    [judge], [stance] = (project_data(task, project).train for task in ("judge", "stance"))
    assert judge.example.outcome == "uncertain"
    assert set(stance.example.labels) == {"NOT_ENOUGH_INFO"}


def test_only_answers_given_beside_a_suggestion_count_as_prefilled(project, annotator, reviewer):
    answered = make_span_item(project, ["Oats help, [a study] found."], suggested="Oats")
    answer(answered, annotator, spans(answered, "Oats"))
    reviewed = make_span_item(project, ["Figs help, [a study] found."], suggested="Figs")
    review(reviewed, reviewer, spans(reviewed, "Figs"))
    configure(project, blind_percent=100)
    load(project, "text,url,anchor,claim\nTea helps a lot,https://a.example/1,a lot,Tea\n", "a.csv")
    imported = project.items.get(kind="spans", sentence__text__startswith="Tea")
    suggest(imported, spans(imported, "Tea"))
    data = project_data("spans", project)
    assert {row.item_id: group_of(row) for row in [*data.train, *data.dev, *data.test]} == {
        answered.pk: "prefilled",
        reviewed.pk: "prefilled",
        imported.pk: "unaided",
    }


def test_imported_ratings_that_agree_on_an_uncertain_verdict_are_learnt_from(project):
    load_ratings(project, [1, 3, 4, 5])
    assert project.items.filter(kind="rating", state="review").count() == 2
    data = project_data("support", project)
    rows = [*data.train, *data.dev, *data.test]
    assert sorted(max(row.example.scores) for row in rows) == [1, 3, 4, 5]
