"""The one training loop."""

import time
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import torch
from torch import nn

from apovae_core.model.network import Network
from apovae_core.training.batches import Batches
from apovae_core.training.checkpoint import Position
from apovae_core.training.phases import Phase, Step
from apovae_core.training.team import ALONE, Team


@dataclass(frozen=True)
class Budget:
    """A run ends at whichever limit it reaches first."""

    steps: int | None
    minutes: float | None

    def used(self, at: Position) -> float:
        by_steps = at.step / self.steps if self.steps else 0
        by_time = at.seconds / 60 / self.minutes if self.minutes else 0
        return min(max(by_steps, by_time), 1)


def take_steps(
    network: Network,
    phases: list[Phase],
    batches: Batches,
    budget: Budget,
    at: Position,
    seed: int,
    clip: float,
    team: Team = ALONE,
) -> Iterator[Step]:
    """Trains until the budget is spent, moving `at` along and yielding after every step."""
    device = next(network.parameters()).device
    for module in network.modules():
        if isinstance(module, nn.Embedding):
            module.sparse = device.type == "cpu"  # on a GPU, adding sparse rows makes the host wait
    while (progress := budget.used(at)) < 1:
        began = time.perf_counter()
        network.train()
        # Noise is a function of the step, so a checkpoint needs no generator's state.
        seeds = np.random.SeedSequence([seed, 2, at.step]).generate_state(team.size)
        torch.manual_seed(seeds[team.rank])
        step = Step(team.share(batches[at.step]).to(device), at.step, progress)
        for phase in phases:
            for _ in range(phase.repeats):
                with torch.autocast(device.type, torch.bfloat16, enabled=at.bfloat16):
                    loss = phase.loss(step)
                if loss is None:
                    break
                _descend(phase, loss, phase.rate(step), clip)
        at.step += 1
        at.seconds = team.leaders_clock(at.seconds + time.perf_counter() - began)
        yield step


def _descend(phase: Phase, loss: torch.Tensor, rate: float, clip: float) -> None:
    # Gradients stay allocated, so that a word table's sparse rows are added in place.
    for parameter in phase.parameters:
        parameter.grad = (
            torch.zeros_like(parameter) if parameter.grad is None else parameter.grad.zero_()
        )
    torch.autograd.backward(loss, inputs=phase.parameters)
    if phase.clipped:
        nn.utils.clip_grad_norm_(phase.parameters, clip)
    for group in phase.optimiser.param_groups:
        group["lr"] = rate
    phase.optimiser.step()
