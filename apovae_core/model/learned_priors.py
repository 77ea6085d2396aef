"""Priors that are trained, and that in a dialogue model depend on the context."""

import copy
from typing import Self

import torch
from torch import Generator, Tensor, nn

from apovae_core.geometry.distributions import Density, Drawn
from apovae_core.geometry.spaces import RootedSpace
from apovae_core.geometry.wrapped import DiagonalNormal
from apovae_core.model.architecture import Architecture
from apovae_core.model.layers import generator_network
from apovae_core.model.priors import DensePrior, Prior, noise_like

_SEED_SIZE = 32  # the noise that a generator with no context starts from, as in ARAE


class TrainedPrior(Prior):
    def __init__(self, space: RootedSpace, shape: Architecture) -> None:
        super().__init__()
        self.space, self.scale, self.context_size = space, shape.prior_scale, shape.context_size
        self.context: Tensor | None = None
        self.gaussian: nn.Module | None = None
        if self.context_size:
            hidden = shape.context_hidden
            layers = (
                nn.Linear(self.context_size, hidden),
                nn.Tanh(),
                nn.Linear(hidden, 2 * shape.latent),
            )
            self.gaussian = nn.Sequential(*layers)

    def given(self, context: Tensor) -> Self:
        bound = copy.copy(self)  # which shares the weights
        bound.context = context
        return bound

    def _mean_and_scales(self, z: Tensor) -> tuple[Tensor, Tensor]:
        assert self.gaussian
        blank = z.new_zeros(self.context_size, dtype=torch.float32)
        mean, spread = self.gaussian(blank if self.context is None else self.context).chunk(2, -1)
        return mean.double(), (spread.double() / 2).exp()


class LearnedPrior(TrainedPrior, DensePrior):
    """p(z|s): a wrapped normal whose place and widths come from the context."""

    def _distribution(self, z: Tensor) -> DiagonalNormal:
        mean, scales = self._mean_and_scales(z)
        anchor = self.space.from_origin(self.scale * mean)
        return DiagonalNormal(self.space, anchor, self.scale * scales)

    def sample_like(self, z: Tensor, generator: Generator | None = None) -> Tensor:
        return self._distribution(z).at(noise_like(z, generator))

    def log_density(self, z: Tensor) -> Tensor:
        return self._distribution(z).log_density(z)

    def kl(self, posterior: Density, drawn: Drawn) -> Tensor:
        if self.space.curvature or not isinstance(posterior, DiagonalNormal):
            return super().kl(posterior, drawn)
        prior = self._distribution(drawn.z)
        mean = (posterior.anchor - prior.anchor) / prior.scales
        scales = posterior.scales / prior.scales
        each = (mean.square() + scales.square() - 1) / 2 - scales.log()
        return each.sum(-1).expand_as(drawn.log_density)


class GeneratedPrior(TrainedPrior):
    """Noise passed through a network, so there is no density. The context sets the noise."""

    def __init__(self, space: RootedSpace, shape: Architecture) -> None:
        super().__init__(space, shape)
        self.seed_size = shape.latent if shape.context_size else _SEED_SIZE
        self.generator = generator_network(self.seed_size, shape.hidden, shape.latent)

    def sample_like(self, z: Tensor, generator: Generator | None = None) -> Tensor:
        seed = noise_like(z.new_empty(*z.shape[:-1], self.seed_size), generator)
        if self.gaussian:
            mean, scales = self._mean_and_scales(z)
            seed = mean + scales * seed
        return self.space.from_origin(self.scale * self.generator(seed.float()).double())
