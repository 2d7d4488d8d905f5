"""Recipes for the judge."""

from dataclasses import replace

from ml.recipes.encoders import DEBERTA_FEVER, DEBERTA_LARGE, MINILM_RANKER
from ml.recipes.recipe import Recipe
from ml.records import JUDGE

STARTER = Recipe(
    name="judge-starter",
    task=JUDGE,
    description="The shipped judge: linear heads on one reading by a large entailment model.",
    architecture="reader",
    encoder=DEBERTA_LARGE,
    extra_encoders=(MINILM_RANKER,),
    epochs=1,
    learns_from_dev=True,
    mixed_in=("check_covid", "scifact", "beyond_belief"),
)
REFIT = replace(
    STARTER,
    name="judge-refit",
    description="The starter's heads, refitted on answers and rulings. It takes seconds.",
    mixed_in=(),
)
CPU = replace(
    STARTER,
    name="judge-cpu",
    description="For a CPU: the same heads on an entailment model of a third the size.",
    encoder=DEBERTA_FEVER,
    mixed_in=(),
)
