"""Batches of items of like length, since padding costs as much time as text does."""

import random
from collections.abc import Callable, Sequence
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

PREDICTION_BATCH_SIZE = 16


def shuffled_batches(
    items: Sequence[Item], length: Callable[[Item], int], size: int, draw: random.Random
) -> list[list[Item]]:
    # The jitter keeps the same items from meeting in every epoch.
    ordered = sorted(items, key=lambda item: length(item) * draw.uniform(0.9, 1.1))
    batches = [ordered[start : start + size] for start in range(0, len(ordered), size)]
    draw.shuffle(batches)
    return batches


def map_in_batches(
    function: Callable[[list[Item]], Sequence[Result]],
    items: Sequence[Item],
    length: Callable[[Item], int],
) -> list[Result]:
    """The result for each item, in the items' own order."""
    # Longest first, so that cores which share a batch finish it together.
    order = sorted(range(len(items)), key=lambda index: -length(items[index]))
    results: dict[int, Result] = {}
    for start in range(0, len(order), PREDICTION_BATCH_SIZE):
        indices = order[start : start + PREDICTION_BATCH_SIZE]
        results.update(zip(indices, function([items[index] for index in indices]), strict=True))
    return [results[index] for index in range(len(items))]
