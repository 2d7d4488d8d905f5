"""Recipes: everything that decides how a model is trained, as data."""

from ml.recipes.catalogue import DEFAULT_RECIPES, RECIPES, STARTER_RECIPES
from ml.recipes.checks import problems
from ml.recipes.recipe import Recipe

__all__ = ["DEFAULT_RECIPES", "RECIPES", "STARTER_RECIPES", "Recipe", "problems"]
