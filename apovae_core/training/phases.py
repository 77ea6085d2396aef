"""A step is a list of phases: each a loss, the weights that it moves, and their optimiser."""

from collections.abc import Callable
from dataclasses import dataclass, field

import torch
from torch import Tensor, nn

from apovae_core.training.batches import Batch
from apovae_core.training.recipes import Recipe


@dataclass
class Step:
    batch: Batch
    number: int
    progress: float  # from 0 to 1
    reconstruction: Tensor | float = 0.0  # nats a sentence
    drawn: tuple[Tensor, Tensor] | None = None  # z and the summaries, left for the critic


@dataclass(frozen=True)
class Phase:
    name: str
    loss: Callable[[Step], Tensor | None]  # none: nothing more to learn from this step
    parameters: list[nn.Parameter]
    optimiser: torch.optim.Optimizer
    rate: Callable[[Step], float]
    repeats: int = 1
    kept: dict[str, Tensor] = field(default_factory=dict)  # its own state, saved with the run
    clipped: bool = True


def model_optimiser(parameters: list[nn.Parameter], recipe: Recipe) -> torch.optim.Optimizer:
    if recipe.optimiser == "sgd":
        return torch.optim.SGD(parameters, weight_decay=recipe.weight_decay)
    return torch.optim.AdamW(
        parameters, betas=(0.9, 0.98), weight_decay=recipe.weight_decay, fused=True
    )
