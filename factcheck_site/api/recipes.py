"""What a training run can be made of."""

from typing import Any

from django.http import Http404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from factcheck_site.api.base import AdminEndpoint
from factcheck_site.api.fields import Serializer, shaped
from factcheck_site.api.jobs import JobSerializer
from ml.datasets import DATASETS
from ml.recipes import RECIPES, Recipe
from verification.models import Task
from verification.registry.dataset_files import is_fetched
from verification.tasks import fetch_dataset
from verification.training.recipes import SETTINGS


class RecipeSerializer(Serializer):
    name = serializers.CharField()
    task = serializers.ChoiceField(Task.choices)
    description = serializers.CharField()
    architecture = serializers.CharField()
    needs_gpu = serializers.BooleanField()
    settings = serializers.SerializerMethodField(help_text="What a run may change.")

    def get_settings(self, recipe: Recipe) -> dict[str, Any]:
        return {name: getattr(recipe, name) for name in SETTINGS}


class DatasetSerializer(Serializer):
    name = serializers.CharField()
    title = serializers.CharField()
    tasks = shaped(list[str])
    credit = serializers.CharField()
    licence = serializers.CharField()
    is_present = serializers.BooleanField()
    job = JobSerializer(allow_null=True, help_text="Its latest download.")


class Recipes(AdminEndpoint):
    serializer_class = RecipeSerializer

    def list(self, request: Request) -> Response:
        """The ways to train a model."""
        return self.show_page([*RECIPES.values()])


class Datasets(AdminEndpoint):
    serializer_class = DatasetSerializer
    lookup_field, lookup_value_converter = "name", "slug"

    def list(self, request: Request) -> Response:
        """The public data sets that a run can train on, once they are fetched."""
        return self.show_page([_described(name) for name in DATASETS])

    @extend_schema(request=None, responses={202: DatasetSerializer})
    @action(["post"], detail=True)
    def fetch(self, request: Request, name: str) -> Response:
        """Download a data set from its authors' repository."""
        if name not in DATASETS:
            raise Http404
        fetch_dataset.enqueue(name=name)
        return self.show(_described(name), 202)


def _described(name: str) -> dict[str, Any]:
    return vars(DATASETS[name]) | {
        "name": name,
        "is_present": is_fetched(name),
        "job": fetch_dataset.latest(name=name),
    }
