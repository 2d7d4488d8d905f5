"""The trained judge: its cut-offs, its data, its training, and the starter as it is served."""

from dataclasses import replace
from functools import cache

import pytest

from ml import datasets
from ml.cards import starter_folder
from ml.datasets.judged import twins
from ml.errors import ModelError
from ml.int8.exports import default_folder
from ml.judging.cutoffs import Cutoffs, Trial
from ml.judging.judges import judge_claims
from ml.judging.records import CitedClaim
from ml.judging.trained import by_reader
from ml.loading import load_model
from ml.recipes import RECIPES
from ml.recipes.encoders import REVISIONS, SMALL_NLI, TINY_RANKER
from ml.records import JudgeExample, JudgePrediction, SupportPrediction
from ml.training import train
from ml.verdicts import OUTCOMES

TRIAL = (
    "We randomly assigned 300 women aged 24 to 44 to birch drops or a placebo.",
    "Birch drops shortened colds by two days.",
    "They did not reduce fever.",
)


@cache
def starter(task):
    return load_model(starter_folder(task), exports=default_folder())


def judge(claim, passages=TRIAL, architecture="reader", **more):
    def ask(task, examples):
        return starter(task).predict(examples) if examples else []

    return judge_claims([CitedClaim(claim, passages, **more)], architecture, ask)[0]


def test_few_near_misses_may_pass_and_trust_takes_more():
    true = [Trial(n / 100, "supported", "twins", False) for n in range(1, 101)]
    false = [Trial(n / 125, "wrong", "twins", True) for n in range(1, 101)]
    found = Cutoffs.fit([*true, *true, *true, *false])
    assert sum(it.chance > found.supported_above for it in false) == 6
    assert found.supported_above < found.trusted_above < 0.8
    assert Cutoffs.fit([*true[:20], *false]).trusted_above == 1


@pytest.mark.parametrize(
    ("read", "scored", "outcome"),
    [
        (("uncertain", 0.4), ("unrelated", 0.9), "unrelated"),
        (("unrelated", 0.4), ("uncertain", 0.8), "uncertain"),
        (("unrelated", 0.4), ("supported", 0.8), "uncertain"),
        (("uncertain", 0.7), ("unrelated", 0.6), "uncertain"),
        (("uncertain", 0.4), ("supported", 0.9), "uncertain"),
        (("contradicted", 0.4), ("unrelated", 0.9), "contradicted"),
        # The third figure: how often a refitted judge was right about the subject.
        (("uncertain", 0.4, 0.7), ("unrelated", 0.8), "unrelated"),
        (("uncertain", 0.4, 0.9), ("unrelated", 0.8), "uncertain"),
    ],
)
def test_the_surer_model_says_whether_a_paper_is_related_and_no_more(read, scored, outcome):
    taught = {"subject_right": read[2]} if len(read) == 3 else {}
    answers = {
        "judge": JudgePrediction(*OUTCOMES[read[0]], read[1], 0, **taught),
        "support": SupportPrediction((3.0,), *OUTCOMES[scored[0]], 0, scored[1]),
    }
    claims = [CitedClaim("birch drops help", TRIAL[:1])]
    [found] = by_reader(claims, lambda task, examples: [answers[task] for _ in examples])
    assert (found.verdict, found.reason) == OUTCOMES[outcome]


def test_the_held_out_twins_share_no_abstract_with_any_that_a_judge_learns_from(shared):
    def abstracts(name, split):
        return {it.passages for it in datasets.load(name, "judge", split, shared / "data")}

    held_out = abstracts("near_misses", "test")
    for name in ("near_misses", "scifact", "check_covid"):
        assert held_out.isdisjoint(abstracts(name, "train") | abstracts(name, "dev"))
    assert (len(twins("test")), len(twins("train")) + len(twins("dev"))) == (160, 360)


@pytest.mark.models
def test_a_judge_trains_saves_and_loads(tmp_path):
    recipe = replace(RECIPES["judge-cpu"], encoder=SMALL_NLI, extra_encoders=(TINY_RANKER,))
    examples = [
        JudgeExample(claim, (f"{food} lowered {ill}.",), outcome=outcome, wrong_words=wrong)
        for food in ("Tea", "Rice", "Milk")
        for ill in ("stress", "pain")
        for claim, outcome, wrong in (
            (f"{food} reduces {ill}", "supported", ""),
            (f"{food} raises {ill}", "contradicted", "raises"),
            (f"{food} reduces {ill} in infants", "uncertain", "infants"),
            (f"{food} is grown on hills", "unrelated", ""),
        )
    ]
    options = {"data_dir": tmp_path, "checkpoints": tmp_path / "checkpoints"}
    with pytest.raises(ModelError, match="Near misses"):
        train(recipe, examples[::4], examples[:1], tmp_path / "judge", **options)
    card = train(recipe, examples[4:], examples[:4], tmp_path / "judge", **options)
    assert card.revisions == {name: REVISIONS[name] for name in recipe.encoders}
    asked = [
        JudgeExample(f"Oats {verb} fever", ("Oats lowered fever.",)) for verb in ("reduce", "raise")
    ]
    true, false = load_model(tmp_path / "judge").predict(asked)
    assert (true.verdict, false.reason) == ("supported", "contradicted")
    assert asked[1].claim[slice(*false.fault)] == "raise"


@pytest.mark.models
class TestTheStarter:
    def test_a_true_claim_in_other_words_is_supported_by_its_passage(self):
        found = judge("people who took birch drops got over their colds sooner")
        assert (found.verdict, found.deciding, found.flags) == ("supported", 1, ())
        assert found.read_by == ("judge", "support")

    @pytest.mark.parametrize(
        ("claim", "sentence", "said", "instead"),
        [
            ("birch drops reduce fever", "", "reduce", "did not reduce fever"),
            ("birch drops shorten migraines", "", "migraines", "colds"),
            ("birch drops shorten colds", "Among teenage boys, a study found {}.", "boys", "women"),
            ("birch drops shorten colds", "A trial failed to show that {}.", "failed", "shortened"),
        ],
    )
    def test_a_near_miss_is_named_on_both_sides(self, claim, sentence, said, instead):
        found = judge(claim, sentence=sentence.format(claim))
        assert found.verdict != "supported"
        assert any(said in it.claim_words and instead in it.evidence_words for it in found.flags)

    def test_a_claim_that_does_not_stand_alone_is_read_with_the_sentence_before(self):
        claim = "This remedy shortened colds"
        verdicts = [
            judge(claim, before=f"Women in a trial were given {remedy}.").verdict
            for remedy in ("birch drops", "zinc lozenges")
        ]
        assert [it == "supported" for it in verdicts] == [True, False]

    def test_the_end_of_a_long_passage_decides(self):
        clinics = ", ".join(f"the clinic of district {it} in the north" for it in range(20))
        passages = (
            f"At {clinics}, birch drops {it} fever." for it in ("reduced", "did not reduce")
        )
        found = [judge("birch drops reduce fever", (it,)) for it in passages]
        assert [it.reason or it.verdict for it in found] == ["supported", "contradicted"]

    @pytest.mark.parametrize("architecture", ["reader", "panel"])
    def test_the_end_of_a_long_claim_keeps_it_from_passing(self, architecture):
        claim = "birch drops shortened colds by two days, " * 30 + "and also cure cancer"
        found = judge(claim, architecture=architecture)
        assert found.verdict != "supported"
        assert any("cure" in it.claim_words or it.kind == "partly_read" for it in found.flags)

    def test_a_plainly_unrelated_claim_is_unsupported_and_says_so(self):
        found = judge("glaciers in Peru are retreating")
        assert (found.reason, found.flags[0].kind) == ("unrelated", "not_stated")

    def test_a_retrieved_passage_on_a_like_subject_does_not_pass(self):
        passages = ("Sea ice in the Arctic has shrunk since 1979.",)
        found = [
            judge(f"{place} sea ice has shrunk", passages, is_retrieved=True)
            for place in ("Arctic", "Baltic")
        ]
        assert [it.verdict == "supported" for it in found] == [True, False]
        assert not found[0].is_trusted


@pytest.mark.parametrize(
    "claim",
    [
        "Birkentropfen verkürzen eine Erkältung um zwei Tage.",
        "Las gotas de abedul acortan el resfriado en dos días.",
        "Берёзовые капли сокращают простуду на два дня.",
    ],
)
def test_another_language_is_left_unchecked(claim):
    found = judge(claim)
    assert (found.verdict, found.reason, len(found.scores)) == ("unchecked", "language", 3)
