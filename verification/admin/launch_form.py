from typing import Any

from django import forms
from django.contrib.auth.models import User

from corpus.access import projects_managed_by
from corpus.models import Project
from jobs.errors import UserError
from ml.datasets import DATASETS
from ml.evaluation.gate import MIN_ITEMS
from ml.recipes import RECIPES, Recipe
from verification.models import Task, TrainingRun
from verification.registry.versions import active_version
from verification.training.recipes import customise, parse_settings


def recipe_choices() -> list[tuple[str, list[tuple[str, str]]]]:
    return [
        (
            f"{task.label}s for a {'GPU' if needs_gpu else 'CPU'}",
            [
                (recipe.name, f"{recipe.name}: {recipe.description}")
                for recipe in RECIPES.values()
                if (recipe.task, recipe.needs_gpu) == (task, needs_gpu)
            ],
        )
        for needs_gpu in (False, True)
        for task in Task
    ]


def dataset_choices() -> list[tuple[str, str]]:
    usable = ((name, one) for name, one in DATASETS.items() if one.tasks)
    return [
        ("", "None"),
        *((name, f"{one.title} ({', '.join(one.tasks)})") for name, one in usable),
    ]


class LaunchForm(forms.Form):
    FIELDSETS: list[Any] = [
        ("Model", {"fields": ["recipe", "from_active"]}),
        ("Data", {"fields": ["project", "use_answers", "dataset", "retrain_every"]}),
        ("Changes to the recipe", {"fields": ["encoder", "epochs", "seed", "settings"]}),
    ]

    recipe = forms.ChoiceField(choices=recipe_choices)
    from_active = forms.BooleanField(
        label="Start from the active model",
        required=False,
        help_text="It keeps its own design, and takes only the epochs, the seed and UDA from here.",
    )
    project = forms.ModelChoiceField(
        Project.objects.none(),
        required=False,
        help_text="The new model is compared with this project's active one.",
    )
    use_answers = forms.BooleanField(
        label="Train on the project's settled answers", required=False, initial=True
    )
    dataset = forms.ChoiceField(
        label="Public data set",
        required=False,
        choices=dataset_choices,
    )
    retrain_every = forms.IntegerField(
        required=False,
        min_value=1,
        max_value=1_000_000,
        help_text="Run again each time this many more items are agreed or ruled on. A repeat is "
        f"activated if it is better beyond chance, on {MIN_ITEMS} or more held-out items. "
        "You activate this first run yourself.",
    )
    encoder = forms.CharField(
        required=False, empty_value=None, help_text="A hub name or a folder on the server."
    )
    epochs = forms.IntegerField(required=False, min_value=1, max_value=1000)
    seed = forms.IntegerField(required=False, min_value=0, max_value=1_000_000)
    settings = forms.CharField(
        label="Other settings",
        required=False,
        widget=forms.Textarea({"rows": 3, "placeholder": "batch_size=16\nword_vectors=glove"}),
        help_text="One NAME=VALUE on each line.",
    )

    def __init__(self, user: User, data: Any) -> None:
        super().__init__(data)
        self.user = user
        project: Any = self.fields["project"]
        project.queryset = projects_managed_by(user)
        # A model with no project is offered to all of them, which only the site's admin may do.
        project.required = not user.is_superuser
        project.initial = project.queryset.first()

    def clean_settings(self) -> dict[str, Any]:
        try:
            return parse_settings(self.cleaned_data["settings"].splitlines())
        except UserError as error:
            raise forms.ValidationError(str(error)) from error

    def clean(self) -> None:
        if not self.errors and not self.user.is_superuser and _names_a_path(self._recipe()):
            raise forms.ValidationError("Only the site's admin may name files on the server.")

    def unsaved_run(self) -> TrainingRun:
        recipe, chosen = self._recipe(), self.cleaned_data
        start_from = active_version(recipe.task, chosen["project"])
        return TrainingRun(
            task=recipe.task,
            stored_recipe=recipe.to_dict(),
            start_from=start_from if chosen["from_active"] else None,
            launched_by=self.user,
            **{key: chosen[key] for key in ("project", "use_answers", "dataset", "retrain_every")},
        )

    def _recipe(self) -> Recipe:
        chosen = self.cleaned_data
        changes = {key: chosen[key] for key in ("encoder", "epochs", "seed")}
        return customise(RECIPES[chosen["recipe"]], chosen["settings"], changes)


def _names_a_path(recipe: Recipe) -> bool:
    names = (*recipe.word_vectors, *recipe.character_models)
    return bool(
        recipe.medical_file
        or any("/" in name or "." in name for name in names)
        or any(name.startswith(("/", ".", "~")) for name in recipe.encoders)
    )
