"""Values that change in the course of a run. `progress` goes from 0 to 1."""

import math
from collections.abc import Callable

from apovae_core.training.recipes import KlShape, Recipe

_WARMUP_STEPS = 50
_RISES: dict[KlShape, Callable[[float], float]] = {
    "linear": lambda share: share,
    "sigmoid": lambda share: 1 / (1 + math.exp(6 - 12 * share)),
    "cosine": lambda share: (1 - math.cos(math.pi * share)) / 2,
}


def learning_rate(recipe: Recipe, step: int, progress: float) -> float:
    cooling = (1 - progress) / recipe.cooldown if recipe.cooldown else 1
    wave = 1 - _RISES["cosine"](progress * recipe.rate_cycles % 1)
    return recipe.rate * wave * min((step + 1) / _WARMUP_STEPS, 1, cooling)


def kl_weight(recipe: Recipe, progress: float) -> float:
    """Fu and others' annealing: the monotonic schedule is a single cycle."""
    if progress < recipe.kl_delay:
        return 0.0
    progress = (progress - recipe.kl_delay) / (1 - recipe.kl_delay)
    cycles = recipe.kl_cycles if recipe.kl_schedule == "cyclical" else 1
    share = progress * cycles % 1 / recipe.kl_rise
    if recipe.kl_schedule == "constant" or share >= 1 or progress >= 1:
        return recipe.beta
    return recipe.beta * (recipe.kl_floor + (1 - recipe.kl_floor) * _RISES[recipe.kl_shape](share))
