"""CVAE-CO (Shen and others, 2018): the LSTMs and a CVAE of the reply's vector take turns."""

from dataclasses import replace

import torch
from torch import Tensor

from apovae_core.geometry.distributions import Density
from apovae_core.model.conditions import Condition
from apovae_core.model.lstm_decoder import LstmDecoder
from apovae_core.model.network import Network
from apovae_core.model.posteriors import LstmPosterior
from apovae_core.model.priors import DensePrior
from apovae_core.training.phases import Phase, Step, model_optimiser
from apovae_core.training.recipes import Recipe

_WEANING = 2500  # of the LSTMs' steps, over which the rebuilt vector replaces the true one


class Collaboration:
    def __init__(self, network: Network, recipe: Recipe) -> None:
        assert isinstance(network.decoder, LstmDecoder)
        self._network, self._decoder, self._recipe = network, network.decoder, recipe
        self._last_nats: Tensor | float = 0.0  # reported in the CVAE's turn, which writes no words

    def phases(self, model: Phase) -> list[Phase]:
        network, rebuild = self._network, self._decoder.rebuild
        assert isinstance(network.posterior, LstmPosterior) and network.prior and rebuild
        parts = network.posterior.head, network.prior, rebuild
        cvae = [values for part in parts for values in part.parameters()]
        lstms = [values for values in model.parameters if all(values is not c for c in cvae)]
        for_lstms, for_cvae = (model_optimiser(part, self._recipe) for part in (lstms, cvae))
        return [
            replace(model, loss=self._lstm_loss, parameters=lstms, optimiser=for_lstms),
            Phase("cvae", self._cvae_loss, cvae, for_cvae, model.rate),
        ]

    def _lstm_loss(self, step: Step) -> Tensor | None:
        if step.number // self._recipe.co_steps % 2:
            return None
        true, rebuilt, kl, condition = self._vectors(step)
        weaned = torch.rand_like(true[:, :1]) < step.number / 2 / _WEANING
        features = torch.cat([torch.where(weaned, rebuilt, true), condition.features], -1)
        nats = self._decoder.nats(step.batch.target, features).mean()
        step.reconstruction = self._last_nats = nats.detach()
        return nats + kl.clamp_min(self._recipe.free_bits)

    def _cvae_loss(self, step: Step) -> Tensor | None:
        if not step.number // self._recipe.co_steps % 2:
            return None
        true, rebuilt, kl, _ = self._vectors(step)
        step.reconstruction = self._last_nats
        return self._recipe.beta * kl + (true - rebuilt).square().sum(-1).mean() / 2

    def _vectors(self, step: Step) -> tuple[Tensor, Tensor, Tensor, Condition]:
        """The encoder's, the same as rebuilt from the latent, and the KL that this costs."""
        network, batch, size = self._network, step.batch, self._recipe.encoder_hidden
        condition = network.condition(batch.cue)
        assert batch.source is not None and condition
        encoding = network.encode(batch.source, condition=condition)
        posterior, prior = encoding.distribution, network.prior_given(encoding.summary)
        assert isinstance(posterior, Density) and isinstance(prior, DensePrior)
        drawn = posterior.draw()
        rebuilt = self._decoder.features(drawn.z, condition)[:, :size]
        true = encoding.summary[:, -size:].float()
        return true, rebuilt, prior.kl(posterior, drawn).mean(), condition
