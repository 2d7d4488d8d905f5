"""Every recipe, by name."""

from ml.recipes import cited, classifiers, judges
from ml.records import JUDGE, TASKS

RECIPES = {
    recipe.name: recipe
    for group in (
        cited.PRESETS,
        classifiers.PRESETS,
        cited.STARTERS,
        classifiers.STARTERS,
        (judges.REFIT, judges.CPU, judges.STARTER),
        cited.TABLE_5,
        cited.TABLE_9,
    )
    for recipe in group
}
DEFAULT_RECIPES = {task: f"{task}-cpu" for task in TASKS} | {JUDGE: judges.REFIT.name}
STARTER_RECIPES = {task: f"{task}-starter" for task in TASKS}
