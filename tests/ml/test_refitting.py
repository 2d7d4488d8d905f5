"""Refitting the starter's heads. The projects here are made of its own twins' readings."""

import pytest
import torch
from safetensors.torch import load_file

from ml.cards import starter_folder
from ml.errors import ModelError
from ml.judging import heads
from ml.judging.anchor import Anchor
from ml.judging.cutoffs import Cutoffs
from ml.judging.refitting import Answered, refit

STARTER = starter_folder("judge")
ANCHOR = Anchor.load(STARTER)
FIRST = load_file(STARTER / "weights.safetensors"), Cutoffs.load(STARTER)
FEATURES = torch.cat([ANCHOR.rows, ANCHOR.gists.float()], 1)
FAITHFUL, MISSES = FEATURES[ANCHOR.is_true], FEATURES[~ANCHOR.is_true]
WIDTH = ANCHOR.rows.shape[1]


def taught(**by_outcome):
    answered = [
        Answered(features, outcome, number % heads.FOLDS, is_blocked=False)
        for outcome, claims in by_outcome.items()
        for number, features in enumerate(claims)
    ]
    return refit(ANCHOR, answered)[:2]


def count(outcome, judge, claims):
    weights, cutoffs = judge
    chances = (heads.chances(weights, it[:WIDTH], it[WIDTH:]) for it in claims)
    return sum(cutoffs.decide(it)[0] == outcome for it in chances)


def on_another_subject(claims):
    shift = torch.randn(FEATURES.shape[1], generator=torch.Generator().manual_seed(0))
    shift[:WIDTH] = 0
    return claims + shift * FEATURES.std(0)


def test_the_anchor_is_the_starters_own():
    assert torch.equal(ANCHOR.heads, torch.stack([FIRST[0][name] for name in heads.HEADS]))
    assert ANCHOR.cutoffs.tolist() == pytest.approx(
        [FIRST[1].supported_above, FIRST[1].trusted_above]
    )


def test_thirty_answers_of_one_verdict_change_little():
    judge = taught(supported=FAITHFUL[:30])
    before, after = (count("supported", it, FAITHFUL[30:]) for it in (FIRST, judge))
    assert abs(after - before) <= 0.05 * before
    assert torch.equal(judge[0]["unrelated"], FIRST[0]["unrelated"])


@pytest.mark.parametrize("moved", [torch.clone, on_another_subject])
def test_people_who_pass_everything_do_not_teach_it_to_pass_near_misses(moved):
    judge = taught(supported=moved(FEATURES[::2]).repeat(3, 1))
    unseen = FEATURES[1::2][~ANCHOR.is_true[1::2]]
    assert count("supported", judge, moved(unseen)) <= count("supported", FIRST, unseen) + 1


def test_strict_people_make_it_stricter_on_their_subject_and_end_its_right_to_skip_review():
    theirs = on_another_subject(FAITHFUL)
    judge = taught(uncertain=theirs[:120])
    before, after = (count("supported", it, theirs[120:]) for it in (FIRST, judge))
    assert after < 0.75 * before
    chances = [heads.chances(judge[0], it[:WIDTH], it[WIDTH:]).supported for it in theirs[:120]]
    assert max(chances) <= judge[1].trusted_above


def test_it_learns_what_people_call_the_claims_that_fail():
    judge = taught(unrelated=MISSES[:80])
    assert count("unrelated", judge, MISSES[80:]) > count("unrelated", FIRST, MISSES[80:]) + 10


def test_it_earns_its_say_on_the_subject_by_agreeing_with_many_answers():
    assert taught(supported=FAITHFUL[:80])[1].subject_right == 0
    assert taught(uncertain=MISSES[:3])[1].subject_right <= 0.6
    assert taught(uncertain=MISSES[:80])[1].subject_right > 0.9
    assert taught(uncertain=MISSES[:80], unrelated=MISSES[:80])[1].subject_right < 0.5


def test_a_judge_with_no_anchor_is_not_refitted(tmp_path):
    with pytest.raises(ModelError, match="Start from the starter"):
        Anchor.load(tmp_path)
