"""What a recipe's step does: equation 11 or an ELBO for the model, equation 10 for a critic."""

from collections.abc import Sequence
from functools import partial

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from apovae_core.geometry.distributions import Density
from apovae_core.geometry.wrapped import Wrapped
from apovae_core.model.critic import Critic
from apovae_core.model.network import Network
from apovae_core.model.posteriors import Encoding, TreePosterior
from apovae_core.model.priors import DensePrior, VampPrior
from apovae_core.training.batches import Batch, Batches
from apovae_core.training.corpus import NO_LABEL
from apovae_core.training.lagging import Lagging
from apovae_core.training.phases import Phase, Step, model_optimiser
from apovae_core.training.recipes import Recipe
from apovae_core.training.schedules import kl_weight, learning_rate

_STRONGEST_GRAFT = 0.9
_SHORTFALL_WEIGHT = 2  # so that a nat of information is cheaper to send than to lack


class Objective:
    def __init__(
        self, network: Network, recipe: Recipe, batches: Batches, held_out: Sequence[str] = ()
    ) -> None:
        self._network, self._recipe = network, recipe
        self._classifier: nn.Linear | None = None
        if recipe.alpha:
            device = next(network.parameters()).device
            self._classifier = nn.Linear(recipe.latent, batches.corpus.label_count).to(device)
        self._lagging: Lagging | None = None
        if recipe.lag_steps:
            self._lagging = Lagging(network, recipe, batches, held_out, self._model_loss)

    def phases(self) -> list[Phase]:
        network, recipe = self._network, self._recipe
        critics = {"critic": network.critic, "aggregate_critic": network.aggregate_critic}
        others = [self._critic_phase(name, critic) for name, critic in critics.items() if critic]
        if network.critic and isinstance(network.prior, VampPrior):
            pseudo_inputs = list(network.prior.parameters())
            adam = torch.optim.Adam(pseudo_inputs, fused=True)
            others.append(Phase("prior", self._prior_loss, pseudo_inputs, adam, self._rate))

        taken = {id(values) for phase in others for values in phase.parameters}
        kept = dict(self._classifier.named_parameters()) if self._classifier else {}
        weights = [v for v in (*network.parameters(), *kept.values()) if id(v) not in taken]
        optimiser = model_optimiser(weights, recipe)
        model = Phase("model", self._model_loss, weights, optimiser, self._rate, kept=dict(kept))
        return [*(self._lagging.phases(model) if self._lagging else [model]), *others]

    def _rate(self, step: Step) -> float:
        return learning_rate(self._recipe, step.number, step.progress)

    def _model_loss(self, step: Step) -> Tensor:
        network, batch = self._network, step.batch
        beta = kl_weight(self._recipe, step.progress)
        if isinstance(network.posterior, TreePosterior):
            encoding, penalty = self._place_in_tree(network.posterior, batch)
        else:
            assert batch.source is not None
            encoding, penalty = network.encode(batch.source, beta), torch.zeros(())
        z, divergence = self._draw(encoding)
        reconstruction: Tensor = network.decoder(batch.target, z).mean()
        step.reconstruction = reconstruction.detach()
        if batch.source is not None:
            step.drawn = z.detach(), encoding.summary.detach()
            penalty = penalty + beta * divergence
            if self._recipe.least_information and isinstance(encoding.distribution, Wrapped):
                penalty = penalty + _SHORTFALL_WEIGHT * self._shortfall(encoding.distribution)
            if self._classifier:
                logits = self._classifier(network.space.coordinates(z).float()).float()
                wrong = F.cross_entropy(
                    logits, batch.labels, ignore_index=NO_LABEL, reduction="sum"
                )
                penalty = penalty + self._recipe.alpha * wrong / len(z)
        return reconstruction + penalty

    def _draw(self, encoding: Encoding) -> tuple[Tensor, Tensor]:
        """A point for each sentence, and the batch's KL term."""
        network, posterior = self._network, encoding.distribution
        if critic := network.aggregate_critic or network.critic:
            z = posterior.sample()
            divergence: Tensor = critic(z, encoding.summary).mean()
        elif isinstance(network.prior, DensePrior) and isinstance(posterior, Density):
            drawn = posterior.draw()
            z, divergence = drawn.z, network.prior.kl(posterior, drawn).mean()
        else:
            return posterior.sample(), torch.zeros(())
        free = self._recipe.free_bits
        return z, divergence.clamp_min(free) if free else divergence

    def _shortfall(self, posterior: Wrapped) -> Tensor:
        """Nats by which a batch's posteriors fall short of telling its sentences apart.

        They are counted as for a Gaussian channel with the means' covariance, which one signal
        copied into many dimensions would not satisfy.
        """
        recipe = self._recipe
        means = posterior.mean_step(posterior.anchor.new_empty(1, recipe.latent).normal_())
        centred = (means - means.mean(0)) / recipe.prior_scale
        noise = torch.eye(recipe.latent, dtype=means.dtype, device=means.device)
        spent = torch.slogdet(noise + centred.T @ centred / len(means))[1] / 2
        return (recipe.least_information - spent).relu()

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

    def _critic_phase(self, name: str, critic: Critic) -> Phase:
        recipe, weights = self._recipe, list(critic.parameters())
        optimiser = torch.optim.Adam(weights, fused=True)
        loss = partial(self._critic_loss, critic)
        return Phase(
            name,
            loss,
            weights,
            optimiser,
            lambda _: recipe.critic_rate,
            recipe.critic_steps,
            # Its rare large gradients, from the prior's draws, are all that holds ν down.
            clipped=False,
        )

    def _critic_loss(self, critic: Critic, step: Step) -> Tensor | None:
        if step.drawn is None or self._network.prior is None:
            return None
        z, summary = step.drawn
        with torch.no_grad():
            from_prior = self._network.prior.sample_like(z)
        return -critic.dual_kl(z, from_prior, summary).mean()

    def _prior_loss(self, step: Step) -> Tensor:
        """The pseudo-inputs descend equation 10. Algorithm 1's ascent would drive them off."""
        network = self._network
        critic = network.aggregate_critic or network.critic
        assert step.drawn and critic and network.prior
        z, summary = step.drawn
        return critic.dual_kl(z, network.prior.sample_like(z), summary).mean()
