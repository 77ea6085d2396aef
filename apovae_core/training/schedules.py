"""Values that change in the course of a run. `progress` goes from 0 to 1."""

from apovae_core.training.recipes import Recipe

_WARMUP_STEPS = 50
_FIRST_BETA = 0.1


def learning_rate(recipe: Recipe, step: int, progress: float) -> float:
    cooling = (1 - progress) / recipe.cooldown if recipe.cooldown else 1
    return recipe.rate * min((step + 1) / _WARMUP_STEPS, 1, cooling)


def kl_weight(recipe: Recipe, progress: float) -> float:
    risen = min(progress / recipe.beta_warmup, 1) if recipe.beta_warmup else 1
    return recipe.beta * (_FIRST_BETA + (1 - _FIRST_BETA) * risen)
