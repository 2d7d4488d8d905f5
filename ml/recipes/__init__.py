"""Recipes: everything that decides how a model is trained, as data."""

from ml.recipes.catalogue import DEFAULT_RECIPES, RECIPES, STARTER_RECIPES
from ml.recipes.checks import portable_problems, problems
from ml.recipes.recipe import Recipe

__all__ = [
    "DEFAULT_RECIPES",
    "RECIPES",
    "STARTER_RECIPES",
    "Recipe",
    "portable_problems",
    "problems",
]
