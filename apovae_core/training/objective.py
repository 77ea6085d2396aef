"""A step's phases: equation 11 for the model, then equation 10 for the critic."""

from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from apovae_core.model.network import Network
from apovae_core.model.posteriors import Encoding, TreePosterior
from apovae_core.training.batches import Batch
from apovae_core.training.recipes import Recipe
from apovae_core.training.schedules import kl_weight, learning_rate

_STRONGEST_GRAFT = 0.9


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
    loss: Callable[[Step], Tensor | None]  # none: nothing to learn from this step
    parameters: list[nn.Parameter]
    optimiser: torch.optim.Optimizer
    rate: Callable[[Step], float]
    repeats: int = 1


class Objective:
    def __init__(self, network: Network, recipe: Recipe) -> None:
        self._network, self._recipe = network, recipe

    def phases(self) -> list[Phase]:
        recipe, critic = self._recipe, list(self._network.critic.parameters())
        model = [p for p in self._network.parameters() if all(p is not other for other in critic)]
        return [
            Phase(
                "model",
                self._model_loss,
                model,
                torch.optim.Adam(model, betas=(0.9, 0.98), fused=True),
                lambda step: learning_rate(recipe, step.number, step.progress),
            ),
            Phase(
                "critic",
                self._critic_loss,
                critic,
                torch.optim.Adam(critic, fused=True),
                lambda _: recipe.critic_rate,
                recipe.critic_steps,
            ),
        ]

    def _model_loss(self, step: Step) -> Tensor:
        network, batch = self._network, step.batch
        if isinstance(network.posterior, TreePosterior):
            encoding, penalty = self._place_in_tree(network.posterior, batch)
        else:
            encoding, penalty = network.posterior(batch.source), torch.zeros(())
        z = encoding.distribution.sample()
        reconstruction: Tensor = network.decoder(batch.target, z).mean()
        step.reconstruction = reconstruction.detach()
        if batch.source is not None:
            step.drawn = z.detach(), encoding.summary.detach()
            beta = kl_weight(self._recipe, step.progress)
            penalty = penalty + beta * network.critic(z, encoding.summary).mean()
        return reconstruction + penalty

    def _place_in_tree(self, posterior: TreePosterior, batch: Batch) -> tuple[Encoding, Tensor]:
        """The source's direction at the target's depth, and the penalty on that direction."""
        recipe, table = self._recipe, posterior.table
        depth = table.depth_at(table.size(batch.target) + batch.slack)
        if batch.source is None:
            direction = torch.randn(len(depth), recipe.latent, device=depth.device)
            return posterior.around(direction, depth), torch.zeros(())
        direction = posterior.direction(batch.source)
        # A batch holds like lengths, so its mean direction is whatever gives length away.
        penalty = recipe.level * direction.mean(0).square().sum()
        # The decoder must follow the stronger of two sentences, as between two dots on the map.
        grafted, strength = torch.rand(2, len(depth), 1, device=depth.device)
        other = (grafted < recipe.grafts) * strength * _STRONGEST_GRAFT * direction.roll(1, 0)
        return posterior.around(direction + other.detach(), depth), penalty

    def _critic_loss(self, step: Step) -> Tensor | None:
        if step.drawn is None:
            return None
        z, summary = step.drawn
        divergence = self._network.critic.dual_kl(z, self._network.prior.sample_like(z), summary)
        return -divergence.mean()
