"""Priors: what a posterior is held close to."""

import math
from abc import ABC, abstractmethod
from typing import Self

import torch
from torch import Generator, Tensor, nn

from apovae_core.geometry.distributions import Density, Drawn
from apovae_core.geometry.spaces import RootedSpace, direction_of
from apovae_core.geometry.vmf import VonMisesFisher
from apovae_core.geometry.wrapped import DiagonalNormal, Wrapped
from apovae_core.model.architecture import Architecture
from apovae_core.model.posteriors import WrappedPosterior

_PSEUDO_WORDS = 8  # a pseudo-input's length, which the paper does not give
_COORDINATES_AT_ONCE = 2**20


class Prior(nn.Module, ABC):
    @abstractmethod
    def sample_like(self, z: Tensor, generator: Generator | None = None) -> Tensor:
        """One point for each of the posterior's."""

    def given(self, context: Tensor) -> Self:
        """The prior for replies to these contexts, a row for each point or one for all."""
        return self


class ShellPrior(Prior):
    """Any direction, at the same depth."""

    def __init__(self, space: RootedSpace) -> None:
        super().__init__()
        self.space = space

    def sample_like(self, z: Tensor, generator: Generator | None = None) -> Tensor:
        return self.space.point(direction_of(noise_like(z, generator)), self.space.depth(z))


class DensePrior(Prior):
    """One with a density, which makes the whole a model of text with a likelihood."""

    @abstractmethod
    def log_density(self, z: Tensor) -> Tensor: ...

    def log_ratio(self, drawn: Drawn) -> Tensor:
        """Of a posterior's density to this one's, at its draws."""
        return drawn.log_density - self.log_density(drawn.z)

    def kl(self, posterior: Density, drawn: Drawn) -> Tensor:
        """For each of the posterior's draws, an unbiased estimate."""
        return self.log_ratio(drawn)


class NormalPrior(DensePrior):
    """A wrapped normal at the origin."""

    def __init__(self, space: RootedSpace, scale: float) -> None:
        super().__init__()
        self.space, self.scale = space, scale

    def sample_like(self, z: Tensor, generator: Generator | None = None) -> Tensor:
        return self.space.from_origin(self.scale * noise_like(z, generator))

    def log_density(self, z: Tensor) -> Tensor:
        return self._log_density_at(self.space.depth(z), z.shape[-1])

    def log_ratio(self, drawn: Drawn) -> Tensor:
        # By z's own depth, a posterior that spills over the rim would have a KL below 0.
        assert drawn.depth is not None
        return drawn.log_density - self._log_density_at(drawn.depth, drawn.z.shape[-1])

    def _log_density_at(self, depth: Tensor, size: int) -> Tensor:
        normal = (depth / self.scale).square() + size * math.log(math.tau * self.scale**2)
        return -normal / 2 - (size - 1) * self.space.log_spread(depth)

    def kl(self, posterior: Density, drawn: Drawn) -> Tensor:
        if self.space.curvature or not isinstance(posterior, DiagonalNormal):
            return super().kl(posterior, drawn)
        mean, scales = posterior.anchor / self.scale, posterior.scales / self.scale
        each = (mean.square() + scales.square() - 1) / 2 - scales.log()
        return each.sum(-1).expand_as(drawn.log_density)


class UniformPrior(DensePrior):
    """On the sphere, where densities are taken against it."""

    def sample_like(self, z: Tensor, generator: Generator | None = None) -> Tensor:
        return direction_of(noise_like(z, generator))

    def log_density(self, z: Tensor) -> Tensor:
        return torch.zeros_like(z[..., 0])

    def kl(self, posterior: Density, drawn: Drawn) -> Tensor:
        assert isinstance(posterior, VonMisesFisher)
        return torch.full_like(drawn.log_density, posterior.kl_from_uniform)


class VampPrior(DensePrior):
    """Equation 12: the mean of the posteriors of learned sequences of word vectors."""

    def __init__(self, posterior: WrappedPosterior, shape: Architecture) -> None:
        super().__init__()
        self._posterior = [posterior]  # in a list, so that its weights are not this module's
        vectors = torch.empty(shape.pseudo_inputs, _PSEUDO_WORDS, shape.width)
        self.pseudo_inputs = nn.Parameter(vectors.uniform_(-0.1, 0.1))

    def sample_like(self, z: Tensor, generator: Generator | None = None) -> Tensor:
        points = z.flatten(0, -2)
        chosen = torch.randint(
            len(self.pseudo_inputs), (len(points),), generator=generator, device=z.device
        )
        if len(points) < len(self.pseudo_inputs):
            statistics = self._statistics(self.pseudo_inputs[chosen])
        else:
            statistics = self._statistics(self.pseudo_inputs)[chosen]
        return self._components(statistics).at(noise_like(points, generator)).view_as(z)

    def log_density(self, z: Tensor) -> Tensor:
        count = len(self.pseudo_inputs)
        components = self._components(self._statistics(self.pseudo_inputs))
        chunks = z.flatten(0, -2).split(max(_COORDINATES_AT_ONCE // count // z.shape[-1], 1))
        summed = torch.cat([components.log_density(some[:, None]).logsumexp(1) for some in chunks])
        return summed.view(z.shape[:-1]) - math.log(count)

    def _statistics(self, pseudo_inputs: Tensor) -> Tensor:
        (posterior,) = self._posterior
        statistics: Tensor = posterior.head(posterior.encoder.lstm(pseudo_inputs)[0][:, -1])
        return statistics.double()

    def _components(self, statistics: Tensor) -> Wrapped:
        return self._posterior[0].given(statistics)


def noise_like(z: Tensor, generator: Generator | None) -> Tensor:
    return torch.empty_like(z, memory_format=torch.contiguous_format).normal_(generator=generator)
