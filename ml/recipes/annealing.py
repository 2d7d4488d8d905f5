"""The schedules by which UDA drops the labelled pairs that are already learnt."""

import math
from collections.abc import Callable

# How much of the way from chance to certainty the ceiling has come, by the share of the run done.
SCHEDULES: dict[str, Callable[[float], float]] = {
    "linear": lambda done: done,
    "log": lambda done: 1 - math.exp(-5 * done),
    "exp": lambda done: math.exp(5 * (done - 1)),
}
