"""Posteriors: where a sentence lies in the latent space, and the noise around it."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from apovae_core.geometry.distributions import Certain, Distribution
from apovae_core.geometry.spaces import RootedSpace, direction_of
from apovae_core.geometry.vmf import VonMisesFisher
from apovae_core.geometry.wrapped import DiagonalNormal, Wrapped, WrappedNormal
from apovae_core.model.architecture import Architecture
from apovae_core.model.conditions import Condition
from apovae_core.model.encoders import LstmEncoder, TraceEncoder
from apovae_core.model.layers import generator_network
from apovae_core.model.table import WordTable

_LEAST_SCALE = 1e-5


@dataclass(frozen=True)
class Encoding:
    distribution: Distribution
    statistics: Tensor  # from which `Posterior.given` makes the distribution: (batch, any)
    summary: Tensor  # for the critics: any context's features, then the sentence's


class Posterior(nn.Module, ABC):
    summary_size: int

    @abstractmethod
    def forward(self, ids: Tensor, condition: Condition | None = None) -> Encoding: ...

    @abstractmethod
    def given(self, statistics: Tensor) -> Distribution: ...


class NoPosterior(Posterior):
    """Every sentence lies at the origin, so the decoder is a plain language model."""

    summary_size = 0

    def __init__(self, shape: Architecture) -> None:
        super().__init__()
        self.size = shape.latent

    def forward(self, ids: Tensor, condition: Condition | None = None) -> Encoding:
        origin = ids.new_zeros(len(ids), self.size, dtype=torch.float64)
        return Encoding(self.given(origin), origin, origin[:, :0])

    def given(self, statistics: Tensor) -> Distribution:
        return Certain(statistics)


class LstmPosterior(Posterior):
    """The statistics are a linear map of an LSTM's last state, and of any context."""

    def __init__(self, words: int, shape: Architecture, vectors: int) -> None:
        super().__init__()
        self.summary_size = shape.context_size + shape.encoder_hidden
        self.encoder = LstmEncoder(words, shape)
        self.head = nn.Linear(self.summary_size, vectors * shape.latent)

    def forward(self, ids: Tensor, condition: Condition | None = None) -> Encoding:
        state = self.encoder(ids)
        if condition:
            state = torch.cat([condition.features, state], -1)
        statistics = self.head(state).double()
        return Encoding(self.given(statistics), statistics, state)


class PointPosterior(LstmPosterior):
    """A plain autoencoder's: no noise at all."""

    def __init__(self, words: int, space: RootedSpace, shape: Architecture) -> None:
        super().__init__(words, shape, vectors=1)
        self.space = space

    def given(self, statistics: Tensor) -> Distribution:
        return Certain(self.space.from_origin(statistics))


class SphericalPosterior(LstmPosterior):
    def __init__(self, words: int, shape: Architecture) -> None:
        super().__init__(words, shape, vectors=1)
        self.kappa = shape.kappa

    def given(self, statistics: Tensor) -> Distribution:
        return VonMisesFisher(direction_of(statistics), self.kappa)


class UnitPosterior(LstmPosterior):
    """ARAE's: a vector of length 1, with noise of a fixed size."""

    def __init__(self, words: int, space: RootedSpace, shape: Architecture) -> None:
        super().__init__(words, shape, vectors=1)
        self.space, self.noise = space, shape.noise

    def given(self, statistics: Tensor) -> Distribution:
        scales = torch.full_like(statistics, self.noise + _LEAST_SCALE)
        return DiagonalNormal(self.space, direction_of(statistics), scales)


@dataclass(frozen=True)
class Generated(Distribution):
    """A Gaussian's draws, passed through a network."""

    generate: Callable[[Tensor], Tensor]
    mean: Tensor
    scales: Tensor

    @property
    def centre(self) -> Tensor:
        return self.generate(self.mean)

    def sample(self, *draws: int) -> Tensor:
        noise = self.mean.new_empty(*draws, *self.mean.shape).normal_()
        return self.generate(self.mean + self.scales * noise)


class GeneratedPosterior(LstmPosterior):
    """DialogWAE's, which has no density."""

    def __init__(self, words: int, space: RootedSpace, shape: Architecture) -> None:
        super().__init__(words, shape, vectors=2)
        self.space, self.scale = space, shape.prior_scale
        self.generator = generator_network(shape.latent, shape.hidden, shape.latent)

    def given(self, statistics: Tensor) -> Distribution:
        mean, spread = statistics.chunk(2, -1)
        return Generated(self._generate, mean, (spread / 2).exp())

    def _generate(self, seed: Tensor) -> Tensor:
        return self.space.from_origin(self.scale * self.generator(seed.float()).double())


class WrappedPosterior(LstmPosterior):
    def __init__(self, words: int, space: RootedSpace, shape: Architecture) -> None:
        super().__init__(words, shape, vectors=2)
        self.space = space

    @abstractmethod
    def given(self, statistics: Tensor) -> Wrapped: ...


class GaussianPosterior(WrappedPosterior):
    """A mean and a log-variance; in a ball, as in Mathieu and others' P-VAE, a softplus scale."""

    def given(self, statistics: Tensor) -> Wrapped:
        mean, spread = statistics.chunk(2, -1)
        scales = F.softplus(spread) + _LEAST_SCALE if self.space.curvature else (spread / 2).exp()
        return DiagonalNormal(self.space, self.space.from_origin(mean), scales)


class ImplicitPosterior(WrappedPosterior):
    """Section 3.1: μ = F(x) and v = G(x, ξ). G is affine in ξ, so that there is a density."""

    def __init__(self, words: int, space: RootedSpace, shape: Architecture) -> None:
        super().__init__(words, space, shape)
        self.mixing = nn.Parameter(torch.eye(shape.latent) * shape.prior_scale / 2)

    def given(self, statistics: Tensor) -> Wrapped:
        anchor, shift = statistics.chunk(2, -1)
        return WrappedNormal(
            self.space, self.space.from_origin(anchor), shift, self.mixing.double()
        )


@dataclass(frozen=True)
class Blur(Distribution):
    """`tree`'s noise: equation 7 turns the direction, and the depth stays.

    Its length does not depend on the depth, so in the ball it blurs a direction near the root
    and hardly at all near the rim.
    """

    space: RootedSpace
    point: Tensor
    mean_length: float

    @property
    def centre(self) -> Tensor:
        return self.point

    def sample(self, *draws: int) -> Tensor:
        centre = self.centre.expand(*draws, *self.centre.shape).contiguous()
        # Lengths go down to nothing, because points are decoded without noise.
        length = 2 * self.mean_length * torch.rand_like(centre[..., :1])
        step = torch.randn_like(centre) * length / math.sqrt(centre.shape[-1])
        turned = direction_of(self.space.move(centre, step))
        return self.space.point(turned, self.space.depth(centre))


class TreePosterior(Posterior):
    """A learned direction for what a sentence is about, at a depth computed from its words."""

    summary_size = 1

    def __init__(self, table: WordTable, space: RootedSpace, shape: Architecture) -> None:
        super().__init__()
        self.table, self.space, self.noise = table, space, shape.noise
        self.encoder = TraceEncoder(shape)

    def forward(self, ids: Tensor, condition: Condition | None = None) -> Encoding:
        return self.around(self.direction(ids), self.table.depth_at(self.table.size(ids)))

    def given(self, statistics: Tensor) -> Distribution:
        return Blur(self.space, statistics, self.noise)

    def direction(self, ids: Tensor) -> Tensor:
        direction: Tensor = self.encoder(ids, self.table)
        return direction

    def around(self, direction: Tensor, depth: Tensor) -> Encoding:
        centre = self.space.point(direction_of(direction.double()), depth)
        return Encoding(self.given(centre), centre, depth.float()[:, None] / 3)
