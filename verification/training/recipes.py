"""Choosing a recipe by name, and changing its settings from a form or the command line."""

from collections.abc import Iterable, Mapping
from dataclasses import fields, replace
from math import isfinite
from typing import Any

from jobs.errors import UserError
from ml.recipes import DEFAULT_RECIPES, RECIPES, Recipe

IDENTITY = ("name", "task", "description", "architecture", "needs_gpu")
SETTINGS = {field.name: field.type for field in fields(Recipe) if field.name not in IDENTITY}


def recipe_named(name: str) -> Recipe:
    try:
        return RECIPES[DEFAULT_RECIPES.get(name, name)]
    except KeyError:
        raise UserError(f"There is no recipe “{name}”. `factcheck train` lists them.") from None


def customise(recipe: Recipe, *changes: Mapping[str, Any]) -> Recipe:
    """Apply each set of changes in turn. A value of None keeps the recipe's own."""
    for change in changes:
        recipe = replace(recipe, **{k: value for k, value in change.items() if value is not None})
    return recipe


def parse_settings(lines: Iterable[str]) -> dict[str, Any]:
    """Read lines such as `learning_rate=0.05` and `word_vectors=glove,pubmed`."""
    parsed = {}
    for line in filter(str.strip, lines):
        name, equals, text = (part.strip() for part in line.partition("="))
        if not equals or name not in SETTINGS:
            raise UserError(f"“{line}” is not NAME=VALUE with one of: {', '.join(SETTINGS)}.")
        try:
            parsed[name] = _value(SETTINGS[name], text)
        except (KeyError, ValueError):
            kinds: dict[Any, str] = {bool: "true or false", int: "a whole number, 0 or more"}
            needed = kinds.get(SETTINGS[name], "a number, 0 or more")
            raise UserError(f"{name} must be {needed}, not “{text}”.") from None
    return parsed


def _value(kind: Any, text: str) -> Any:
    if kind is bool:
        return {"true": True, "false": False}[text.lower()]
    if kind in (int, float):
        if not isfinite(number := kind(text)) or number < 0:
            raise ValueError(text)
        return number
    if kind is str:
        return text
    return tuple(part.strip() for part in text.split(",") if part.strip())
