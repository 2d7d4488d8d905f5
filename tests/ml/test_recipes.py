import subprocess
import sys
from dataclasses import replace

import pytest

from ml.errors import ModelError
from ml.recipes import DEFAULT_RECIPES, RECIPES, Recipe, problems
from ml.recipes.cited import TABLE_5, TABLE_9


@pytest.fixture
def local(tmp_path):
    """A recipe by name, with its encoder in a local folder so that no hub is asked."""
    (tmp_path / "config.json").write_text("{}")
    return lambda name, **changes: replace(RECIPES[name], **{"encoder": str(tmp_path), **changes})


def test_every_recipe_survives_json():
    assert all(Recipe.from_json(recipe.to_json()) == recipe for recipe in RECIPES.values())


def test_an_unknown_setting_is_named():
    with pytest.raises(ModelError, match="no setting epoks"):
        Recipe.from_dict({**RECIPES["spans-cpu"].to_dict(), "epoks": 1})


def test_each_row_of_the_papers_tables_has_its_own_recipe():
    rows = {replace(RECIPES[it.name], name="", description="") for it in TABLE_5 + TABLE_9}
    assert len(rows) == 14 + 9


def test_the_default_recipes_need_only_a_cpu_and_their_encoder(local, tmp_path):
    for task, name in DEFAULT_RECIPES.items():
        assert (RECIPES[name].task, RECIPES[name].needs_gpu) == (task, False)
        assert problems(local(name), tmp_path) == []


def test_missing_stage_data_is_a_problem(local, tmp_path):
    stsb, medical = problems(local("support-bert-stsb-medical"), tmp_path)
    assert "factcheck fetch_dataset stsb" in stsb
    assert "medical_file" in medical


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"word_vectors": ("glove", "absent.txt")}, "no word vector file at absent.txt"),
        ({"character_models": ("absent.pt",)}, "no character model file at absent.pt"),
        ({"encoder": "./absent"}, "no model in the folder ./absent"),
        ({"encoder": ""}, "has no encoder"),
        ({"epochs": 0}, "epochs is 0"),
    ],
)
def test_each_fault_is_named(local, tmp_path, changes, message):
    [problem] = problems(local("spans-cpu", **changes), tmp_path)
    assert message in problem


def test_the_modules_that_the_web_process_needs_import_no_torch():
    script = """
import sys, ml.cards, ml.datasets, ml.evaluation, ml.progress, ml.recipes, ml.spans.words
print(sorted({"torch", "transformers", "flair", "sklearn"} & set(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"
