"""The wrapped normal distribution of equation 7. In flat space it is the ordinary normal."""

import math
from abc import abstractmethod
from dataclasses import dataclass

import torch
from torch import Tensor

from apovae_core.geometry.distributions import Density, Drawn
from apovae_core.geometry.spaces import RootedSpace


@dataclass(frozen=True)
class Wrapped(Density):
    """The point reached from `anchor` by a step that is affine in standard normal noise."""

    space: RootedSpace
    anchor: Tensor  # (..., n)

    @abstractmethod
    def _step(self, noise: Tensor) -> Tensor: ...

    @abstractmethod
    def _noise(self, step: Tensor) -> tuple[Tensor, Tensor]:
        """The inverse of `_step`, and the log of the factor by which `_step` stretches volume."""

    @property
    def centre(self) -> Tensor:
        return self.at(torch.zeros_like(self.anchor))

    def at(self, noise: Tensor) -> Tensor:
        return self.space.move(self.anchor, self._step(noise))

    def mean_step(self, noise: Tensor) -> Tensor:
        """The mean of the steps from the origin to the draws at ± each row of `noise`.

        In a ball this is not the step to the centre: a shift can undo an anchor for most draws.
        """
        steps = (self.space.to_origin(self.at(one)) for one in torch.cat([noise, -noise]))
        return sum(steps, torch.zeros_like(self.anchor)) / (2 * len(noise))

    def sample(self, *draws: int) -> Tensor:
        return self.at(self._random_noise(draws))

    def draw(self, *draws: int) -> Drawn:
        return self.drawn_at(self._random_noise(draws))

    def drawn_at(self, noise: Tensor) -> Drawn:
        """Its density comes from the step, which a point held inside the rim cannot give back."""
        step = self._step(noise)
        z, depth = self.space.move(self.anchor, step), self.space.depth_after(self.anchor, step)
        return Drawn(z, self._log_density_of(step), depth)

    def log_density(self, z: Tensor) -> Tensor:
        """Against the space's own volume."""
        return self._log_density_of(self.space.step_between(self.anchor, z))

    def _random_noise(self, draws: tuple[int, ...]) -> Tensor:
        return self.anchor.new_empty(*draws, *self.anchor.shape).normal_()

    def _log_density_of(self, step: Tensor) -> Tensor:
        size = step.shape[-1]
        noise, stretch = self._noise(step)
        normal: Tensor = -(noise.square().sum(-1) + size * math.log(2 * math.pi)) / 2
        spread = (size - 1) * self.space.log_spread(torch.linalg.vector_norm(step, dim=-1))
        return normal - stretch - spread


@dataclass(frozen=True)
class WrappedNormal(Wrapped):
    """The step is `shift + mixing @ ξ`."""

    shift: Tensor  # (..., n)
    mixing: Tensor  # (n, n)

    def _step(self, noise: Tensor) -> Tensor:
        return self.shift + noise @ self.mixing.T

    def _noise(self, step: Tensor) -> tuple[Tensor, Tensor]:
        return (step - self.shift) @ torch.linalg.inv(self.mixing).T, torch.slogdet(self.mixing)[1]


@dataclass(frozen=True)
class DiagonalNormal(Wrapped):
    """The step is `scales * ξ`."""

    scales: Tensor  # (..., n)

    def _step(self, noise: Tensor) -> Tensor:
        return self.scales * noise

    def _noise(self, step: Tensor) -> tuple[Tensor, Tensor]:
        return step / self.scales, self.scales.log().sum(-1)
