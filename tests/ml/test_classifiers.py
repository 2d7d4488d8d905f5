import json
from dataclasses import replace

import pytest
import torch

from ml.classifiers.calibration import Calibration
from ml.classifiers.entailment import stance_columns
from ml.errors import ModelError
from ml.evaluation import measure
from ml.loading import load_model
from ml.recipes import RECIPES
from ml.recipes.encoders import TINY_RANKER
from ml.records import (
    LABELS,
    NO,
    NOT_ENOUGH_INFO,
    REFUTES,
    SUPPORTS,
    YES,
    EvidenceExample,
    ParaphrasedPair,
    SentenceExample,
)
from ml.training import train

PLACES = ["Norway", "Kenya", "Peru", "Laos", "Malta", "Chad", "Fiji", "Oman"]
SENTENCES = [
    example
    for place in PLACES
    for example in (
        SentenceExample(f"Rainfall in {place} fell by 12% since 1990.", YES),
        SentenceExample(f"Thank you all for coming to {place}!", NO),
    )
]
STANCES = [
    EvidenceExample(
        f"{place} is warming",
        (f"Yes, {place} has warmed.", f"No, {place} has never warmed.", "Bread needs yeast."),
        (SUPPORTS, REFUTES, NOT_ENOUGH_INFO),
    )
    for place in PLACES
]
UNLABELLED = [
    ParaphrasedPair((f"{it} is dry", f"{it} has dried."), (f"{it} is arid", f"{it} became dry."))
    for it in PLACES
]


@pytest.fixture
def launch(tmp_path):
    def run(name, recipe_name, examples, *, changes=(), **options):
        small = {"encoder": TINY_RANKER, "epochs": 8, "batch_size": 4, "stages": ()}
        recipe = replace(RECIPES[recipe_name], **{**small, **dict(changes)})
        cut = len(examples) * 3 // 4
        folder = tmp_path / name
        options = {"data_dir": tmp_path, "checkpoints": tmp_path / f"{name}-work", **options}
        train(recipe, examples[:cut], examples[cut:], folder, device="cpu", **options)
        return load_model(folder, device="cpu")

    return run


def chances(model):
    return [it.chances[SUPPORTS] for it in model.predict(STANCES[-1:])[0].passages]


@pytest.mark.models
def test_a_detector_learns_and_reads_any_text(launch):
    model = launch("detector", "checkworthy-cpu", SENTENCES)
    assert model.card.dev_metrics["f1"] == 1
    odd = ["", "😀 \x00\ud83d", "[SEP] </s>", "数据" * 400]
    found = model.predict([*map(SentenceExample, odd), SENTENCES[0]])
    assert [round(sum(it.chances.values()), 3) for it in found] == [1] * 5
    assert found[-1].label == YES
    assert model.predict([]) == []


@pytest.mark.models
def test_the_unlabelled_set_changes_the_model(launch):
    plain = launch("plain", "stance-tiny", STANCES, changes={"learning_rate": 1e-3})
    assert plain.card.dev_metrics["passage_macro_f1"] == 1
    assert plain.predict(STANCES[:1])[0].priors == dict.fromkeys(LABELS["stance"], 1 / 3)

    changes = {"learning_rate": 1e-3, "epochs": 2, "uda_annealing": "log", "uda_temperature": 0.5}
    whole = launch("whole", "stance-tiny-uda8", STANCES, changes=changes, unlabelled=UNLABELLED)
    fewer = launch("fewer", "stance-tiny-uda8", STANCES, changes=changes, unlabelled=UNLABELLED[:1])
    assert chances(fewer) != pytest.approx(chances(whole), abs=1e-3)


def test_uda_needs_an_unlabelled_set(launch):
    with pytest.raises(ModelError, match="needs an unlabelled set"):
        launch("none", "stance-tiny-uda8", STANCES)


@pytest.mark.models
def test_an_earlier_stage_leaves_out_the_held_out_claims(launch, tmp_path):
    rows = [f"{it.claim},{it.passages[2]},Neutral" for it in STANCES[:6]]
    rows += [f"{it.claim.upper()},{it.passages[0][5:]},Refutes" for it in STANCES[6:]]
    (tmp_path / "healthver").mkdir()
    (tmp_path / "healthver/healthver_dev.csv").write_text(
        "\n".join(["claim,evidence,label", *rows])
    )
    model = launch(
        "staged", "stance-tiny", STANCES, changes={"stages": ("healthver",), "epochs": 0}
    )
    priors = model.predict(STANCES[:1])[0].priors
    assert priors[REFUTES] == priors[SUPPORTS] < priors[NOT_ENOUGH_INFO]


@pytest.mark.parametrize(
    ("labels", "columns"),
    [
        (["contradiction", "entailment", "neutral"], [1, 0, 2]),
        (["SUPPORTS", "REFUTES", "NOT ENOUGH INFO"], [0, 1, 2]),
        (["entailment", "not_entailment"], []),
        (["LABEL_0"], []),
    ],
)
def test_an_entailment_checkpoint_is_known_by_its_labels(tmp_path, labels, columns):
    (tmp_path / "config.json").write_text(json.dumps({"id2label": dict(enumerate(labels))}))
    assert stance_columns(tmp_path) == columns


def test_calibration_brings_an_overconfident_model_down_to_its_accuracy():
    logits = torch.tensor([[0.0, 4.0]] * 4)
    fitted = Calibration({NO: 0.5, YES: 0.5}).with_temperature(logits, torch.tensor([1, 1, 1, 0]))
    assert fitted.predictions(logits)[0].confidence == pytest.approx(0.75, abs=0.02)


def test_offsets_can_bring_out_a_rare_label():
    def merit(calibration):
        found = calibration.predictions(torch.tensor([[0.0, 0.6], [0.0, 3.0]]))
        return measure("checkworthy", SENTENCES[1::-1], found)["f1"]

    assert Calibration({NO: 0.5, YES: 0.5}).with_offsets(merit).offsets == (0.75, 0)
