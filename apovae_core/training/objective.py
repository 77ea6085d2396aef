"""What a recipe's step does: equation 11 or an ELBO for the model, equation 10 for a critic."""

from collections.abc import Sequence
from functools import partial

import torch
from torch import Tensor, nn

from apovae_core.geometry.distributions import Density
from apovae_core.geometry.wrapped import Wrapped
from apovae_core.model.critic import Critic
from apovae_core.model.learned_priors import TrainedPrior
from apovae_core.model.network import Network
from apovae_core.model.posteriors import Encoding, TreePosterior
from apovae_core.model.priors import DensePrior, VampPrior
from apovae_core.training.batches import Batch, Batches
from apovae_core.training.collaborating import Collaboration
from apovae_core.training.lagging import Lagging
from apovae_core.training.phases import Phase, Step, model_optimiser
from apovae_core.training.recipes import Recipe
from apovae_core.training.schedules import kl_weight, learning_rate
from apovae_core.training.terms import Adversary, BagOfWords, Classifier

_STRONGEST_GRAFT = 0.9
_SHORTFALL_WEIGHT = 2  # so that a nat of information is cheaper to send than to lack


class Objective:
    def __init__(
        self, network: Network, recipe: Recipe, batches: Batches, held_out: Sequence[str] = ()
    ) -> None:
        self._network, self._recipe = network, recipe
        counts = torch.tensor(network.vocabulary.counts, dtype=torch.float32)
        labels = batches.corpus.label_count
        self._classifier = Classifier(recipe.latent, labels) if recipe.alpha else None
        self._bag = BagOfWords(recipe, counts) if recipe.bow else None
        self._adversary = Adversary(recipe, len(network.labels)) if recipe.adversary else None
        self._helpers = nn.ModuleList(filter(None, [self._classifier, self._bag]))
        for module in filter(None, [self._adversary, *self._helpers]):
            module.to(next(network.parameters()).device)
        self._lagging: Lagging | None = None
        if recipe.lag_steps:
            self._lagging = Lagging(network, recipe, batches, held_out, self._model_loss)

    def phases(self) -> list[Phase]:
        network, recipe = self._network, self._recipe
        critics = {"critic": network.critic, "aggregate_critic": network.aggregate_critic}
        others = [self._critic_phase(name, critic) for name, critic in critics.items() if critic]
        if others and isinstance(network.prior, VampPrior | TrainedPrior):
            others.append(self._prior_phase(network.prior))
        if self._adversary:
            others.append(self._adversary_phase(self._adversary))

        taken = {id(values) for phase in others for values in phase.parameters}
        kept = dict(self._helpers.named_parameters())
        every = (*network.parameters(), *kept.values())
        weights = [values for values in every if values.requires_grad and id(values) not in taken]
        optimiser = model_optimiser(weights, recipe)
        model = Phase("model", self._model_loss, weights, optimiser, self._rate, kept=dict(kept))
        if recipe.rebuild:
            return Collaboration(network, recipe).phases(model)
        return [*(self._lagging.phases(model) if self._lagging else [model]), *others]

    def _rate(self, step: Step) -> float:
        return learning_rate(self._recipe, step.number, step.progress)

    def _model_loss(self, step: Step) -> Tensor:
        network, batch = self._network, step.batch
        beta = kl_weight(self._recipe, step.progress)
        condition = network.condition(batch.cue)
        if isinstance(network.posterior, TreePosterior):
            encoding, penalty = self._place_in_tree(network.posterior, batch)
        else:
            assert batch.source is not None
            encoding, penalty = network.encode(batch.source, beta, condition), torch.zeros(())
        z, divergence = self._draw(encoding)
        reconstruction: Tensor = network.decoder(batch.target, z, condition).mean()
        step.reconstruction = reconstruction.detach()
        if batch.source is not None:
            step.drawn = z.detach(), encoding.summary.detach()
            penalty = penalty + beta * divergence
            if self._recipe.least_information and isinstance(encoding.distribution, Wrapped):
                penalty = penalty + _SHORTFALL_WEIGHT * self._shortfall(encoding.distribution)
            if self._helpers or self._adversary:
                penalty = penalty + self._extra_terms(z, encoding.summary, batch)
        return reconstruction + penalty

    def _extra_terms(self, z: Tensor, summary: Tensor, batch: Batch) -> Tensor:
        recipe, points = self._recipe, self._network.space.coordinates(z).float()
        total = torch.zeros(())
        if self._classifier:
            total = total + recipe.alpha * self._classifier.loss(points, batch.labels)
        if self._bag:
            context = summary[:, : recipe.context_size].float()
            total = total + recipe.bow * self._bag.loss(points, context, batch.target)
        if self._adversary and batch.cue:
            hiding = self._adversary.encoder_loss(points, batch.cue.labels)
            total = total + recipe.adversary * hiding
        return total

    def _draw(self, encoding: Encoding) -> tuple[Tensor, Tensor]:
        """A point for each sentence, and the batch's KL term."""
        network, posterior = self._network, encoding.distribution
        prior = network.prior_given(encoding.summary)
        if critic := network.aggregate_critic or network.critic:
            z = posterior.sample()
            divergence: Tensor = critic(z, encoding.summary).mean()
        elif isinstance(prior, DensePrior) and isinstance(posterior, Density):
            drawn = posterior.draw()
            z, divergence = drawn.z, prior.kl(posterior, drawn).mean()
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
        if step.drawn is None:
            return None
        z, summary = step.drawn
        with torch.no_grad():
            from_prior = self._from_prior(z, summary)
        loss = -self._estimate(critic, z, from_prior, summary)
        if self._recipe.divergence == "wasserstein":
            steepness = critic.gradient_penalty(z, from_prior, summary).mean()
            loss = loss + self._recipe.gradient_penalty * steepness
        return loss

    def _estimate(self, critic: Critic, z: Tensor, from_prior: Tensor, summary: Tensor) -> Tensor:
        by_wasserstein = self._recipe.divergence == "wasserstein"
        estimate = critic.wasserstein if by_wasserstein else critic.dual_kl
        return estimate(z, from_prior, summary).mean()

    def _from_prior(self, z: Tensor, summary: Tensor) -> Tensor:
        prior = self._network.prior_given(summary.float())
        assert prior
        return prior.sample_like(z)

    def _prior_phase(self, prior: VampPrior | TrainedPrior) -> Phase:
        weights = list(prior.parameters())
        if isinstance(prior, VampPrior):
            adam = torch.optim.Adam(weights, fused=True)
            return Phase("prior", self._prior_loss, weights, adam, self._rate)
        # With less momentum, as is usual for a generator that chases a critic.
        adam = torch.optim.Adam(weights, betas=(0.5, 0.999), fused=True)
        share = self._recipe.prior_rate / self._recipe.rate
        return Phase("prior", self._prior_loss, weights, adam, lambda s: share * self._rate(s))

    def _prior_loss(self, step: Step) -> Tensor:
        """A prior descends equation 10. Algorithm 1's ascent would drive it off."""
        critic = self._network.aggregate_critic or self._network.critic
        assert step.drawn and critic
        z, summary = step.drawn
        return self._estimate(critic, z, self._from_prior(z, summary), summary)

    def _adversary_phase(self, adversary: Adversary) -> Phase:
        def loss(step: Step) -> Tensor:
            assert step.drawn and step.batch.cue
            points = self._network.space.coordinates(step.drawn[0]).float()
            return adversary.loss(points, step.batch.cue.labels)

        kept, rate = dict(adversary.named_parameters()), self._recipe.critic_rate
        weights = list(kept.values())
        adam = torch.optim.Adam(weights, betas=(0.5, 0.999), fused=True)
        return Phase("adversary", loss, weights, adam, lambda _: rate, kept=dict(kept))
