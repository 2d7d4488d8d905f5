import json
from datetime import UTC, datetime

import pytest
from sklearn.metrics import cohen_kappa_score

from annotations.answers.annotating import submit
from annotations.quality.figures import project_figures
from corpus.projects import create_project

HEAT, SMOKE, RISK = [0, 4], [11, 16], [18, 36]


def value_and_n(figure):
    return figure["value"], figure["n"]


def test_click_order_does_not_spoil_agreement(desk, project, annotator, teammate):
    item = desk.spans()
    desk.answer(item, annotator, [[HEAT], [RISK]])
    desk.answer(item, teammate, [[RISK], [HEAT]])
    people = project_figures(project)["agreement"]["people"]["all"]
    assert value_and_n(people["exact"]["all"]) == (1, 1)


def test_a_claim_of_two_fragments_is_one_claim(desk, project, annotator, teammate):
    for theirs in ([[HEAT, RISK]], [[HEAT], [RISK]], [[[0, 36]]], [[SMOKE]]):
        item = desk.spans()
        desk.answer(item, annotator, [[HEAT, RISK]])
        desk.answer(item, teammate, theirs)
    people = project_figures(project)["agreement"]["people"]["all"]
    assert value_and_n(people["exact"]["all"]) == (1 / 4, 4)
    assert value_and_n(people["overlap"]["all"]) == (3 / 4, 4)


def test_span_agreement_is_split_by_the_links_in_the_sentence(desk, project, annotator, teammate):
    for links, theirs in [(1, HEAT), (2, HEAT), (2, RISK), (3, RISK), (5, RISK), (5, RISK)]:
        item = desk.spans(links=links)
        desk.answer(item, annotator, [[HEAT]])
        desk.answer(item, teammate, [[theirs]])
    agreement = project_figures(project)["agreement"]
    exact = agreement["people"]["all"]["exact"]
    expected = {"all": (2 / 6, 6), "1": (1, 1), "2": (0.5, 2), "3+": (0, 3)}
    assert {links: value_and_n(figure) for links, figure in exact.items()} == expected
    assert agreement["pairs"][0]["groups"] == agreement["people"]


def test_suggestions_never_count_as_work(desk, project, annotator):
    items = [desk.spans(suggested=[[HEAT]]) for _ in range(10)]
    figures = project_figures(project)
    assert figures["progress"]["spans"] == {"open": 10, "review": 0, "settled": 0, "total": 10}
    assert (figures["activity"]["answers"], figures["days"]) == (0, [])
    assert figures["agreement"]["model"]["all"]["exact"]["all"]["n"] == 0

    desk.answer(items[0], annotator, [[HEAT]], outcome="accepted")
    agreement = project_figures(project)["agreement"]
    assert value_and_n(agreement["people"]["all"]["exact"]["all"]) == (None, 0)
    assert agreement["pairs"] == []


def test_blind_and_prefilled_items_are_counted_apart(desk, project, annotator, teammate):
    for item, theirs in [
        (desk.spans(suggested=[[HEAT]]), HEAT),
        (desk.spans(suggested=[[HEAT]], is_blind=True), RISK),
        (desk.spans(), [0, 9]),
    ]:
        desk.answer(item, annotator, [[HEAT]])
        desk.answer(item, teammate, [[theirs]])
    agreement = project_figures(project)["agreement"]
    people, model = (
        {group: value_and_n(figures["exact"]["all"]) for group, figures in agreement[side].items()}
        for side in ("people", "model")
    )
    assert people == {"blind": (0, 1), "prefilled": (1, 1), "unaided": (0, 1), "all": (1 / 3, 3)}
    assert model == {"blind": (0.5, 2), "prefilled": (1, 2), "unaided": (None, 0), "all": (0.75, 4)}


def test_an_answer_is_compared_with_its_own_suggestion_not_a_later_one(desk, project, annotator):
    item = desk.rating(suggested=[1.2, 3.4, 4.5])
    desk.answer(item, annotator, [1, 3, 5])
    later = {"ratings": [{"score": score, "contradicts": False} for score in (5, 1, 1)]}
    item.suggestion = item.suggestions.create(model_version="2", content=later, confidence=1)
    item.save()
    model = project_figures(project)["agreement"]["model"]["prefilled"]
    assert value_and_n(model["kappa_linear"]) == value_and_n(model["alpha"]) == (1, 3)


def test_a_pairs_kappa_does_not_depend_on_who_answered_first(desk, project, annotator, teammate):
    first, second = desk.rating(), desk.rating()
    desk.answer(first, annotator, [1, 2, 3])
    desk.answer(first, teammate, [2, 3, 5])
    desk.answer(second, teammate, [5, 2])
    desk.answer(second, annotator, [4, 1])
    (pair,) = project_figures(project)["agreement"]["pairs"]
    expected = cohen_kappa_score([1, 2, 3, 4, 1], [2, 3, 5, 5, 2], weights="linear")
    assert pair["groups"]["all"]["kappa_linear"]["value"] == pytest.approx(expected)


def test_every_pair_is_listed_and_an_imported_name_is_not_an_account(
    desk, project, annotator, teammate
):
    item = desk.spans()
    for who, span in [(annotator, HEAT), (teammate, HEAT), ("annotator", RISK)]:
        desk.answer(item, who, [[span]])
    pairs = project_figures(project)["agreement"]["pairs"]
    assert {
        frozenset(pair["names"]): pair["groups"]["all"]["exact"]["all"]["value"] for pair in pairs
    } == {
        frozenset(["annotator", "teammate"]): 1,
        frozenset(["annotator", "annotator (imported)"]): 0,
        frozenset(["teammate", "annotator (imported)"]): 0,
    }


def test_only_annotations_of_this_projects_live_items_count(desk, project, annotator, reviewer):
    for state in ("waiting", "retired"):
        desk.answer(desk.rating(state=state), annotator, [5])
    gold = desk.spans(state="settled", is_gold=True)
    desk.answer(gold, annotator, [[HEAT]], kind="qualification")
    desk.answer(gold, reviewer, [[HEAT]], kind="review")
    desk.project = create_project("Climate desk")
    desk.answer(desk.spans(), annotator, [[HEAT]])
    figures = project_figures(project)
    assert figures["activity"]["answers"] == figures["progress"]["rating"]["total"] == 0
    assert figures["progress"]["spans"] == {"open": 0, "review": 0, "settled": 1, "total": 1}


def test_outcomes_times_and_scores_are_counted(desk, project, annotator):
    for outcome, seconds in [("accepted", 2), ("accepted", 5), ("edited", 30), ("rejected", None)]:
        item = desk.rating(suggested=[1.0, 2.6])
        desk.answer(item, annotator, [1, 4], outcome=outcome, seconds=seconds)
    blind = desk.rating(suggested=[1.0], is_blind=True)
    desk.answer(blind, annotator, [1], outcome="accepted", seconds=900)
    activity = project_figures(project)["activity"]
    outcomes = {"accepted": 2, "edited": 1, "rejected": 1, "n": 4}
    assert activity["suggestions"] == [{"kind": "rating", "model_version": "starter", **outcomes}]
    assert activity["people"][0]["suggestions"] == outcomes
    seconds = activity["seconds"]["rating"]
    assert seconds["prefilled"] == {"median": 5, "n": 3, "histogram": [1, 1, 0, 1, 0, 0]}
    assert seconds["blind"] == {"median": 900, "n": 1, "histogram": [0, 0, 0, 0, 0, 1]}
    assert activity["scores"] == {
        "passages": {"people": [5, 0, 0, 4, 0], "model": [5, 0, 4, 0, 0]},
        "best": {"people": [1, 0, 0, 4, 0], "model": [1, 0, 4, 0, 0]},
    }


def test_days_are_those_of_the_sites_time_zone(desk, project, annotator, settings):
    settings.TIME_ZONE = "Asia/Tokyo"
    evening = datetime(2025, 3, 1, 20, tzinfo=UTC)
    item = desk.spans(state="settled", settled_at=evening)
    desk.answer(item, annotator, [[HEAT]], created_at=evening)
    assert project_figures(project)["days"] == [{"date": "2025-03-02", "answers": 1, "settled": 1}]


def test_the_figures_are_json_from_three_queries(
    desk, project, annotator, teammate, django_assert_num_queries
):
    item = desk.rating(suggested=[3.0])
    desk.answer(item, annotator, [3], seconds=4.5, outcome="accepted")
    desk.answer(item, teammate, [3])
    with django_assert_num_queries(3):
        figures = project_figures(project)
    assert json.loads(json.dumps(figures, allow_nan=False)) == figures


def test_answers_from_the_queue_reach_the_figures(desk, project, annotator, teammate):
    project.overlap = 2
    project.save()
    for is_blind in (False, True):
        item = desk.spans(suggested=[[HEAT, RISK]], is_blind=is_blind)
        for person, fragments in [(annotator, [RISK, HEAT]), (teammate, [SMOKE])]:
            claim = {"sentence": item.sentence_id, "fragments": fragments}
            submit(item, person, {"claims": [claim]})
    figures = project_figures(project)
    assert figures["progress"]["spans"]["review"] == 2
    for group in ("blind", "prefilled"):
        assert value_and_n(figures["agreement"]["model"][group]["exact"]["all"]) == (0.5, 2)
    (outcomes,) = figures["activity"]["suggestions"]
    assert (outcomes["accepted"], outcomes["edited"], outcomes["rejected"]) == (1, 0, 1)
