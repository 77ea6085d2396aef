"""What every distribution on a latent space offers. Points lie along the last axis."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import NamedTuple

from torch import Tensor


class Distribution(ABC):
    @property
    @abstractmethod
    def centre(self) -> Tensor: ...

    @abstractmethod
    def sample(self, *draws: int) -> Tensor:
        """(*draws, ..., n), with gradients to the parameters."""


class Drawn(NamedTuple):
    z: Tensor
    log_density: Tensor
    depth: Tensor | None = None  # the true one, where z may have been held inside the rim


class Density(Distribution):
    @abstractmethod
    def log_density(self, z: Tensor) -> Tensor: ...

    def draw(self, *draws: int) -> Drawn:
        z = self.sample(*draws)
        return Drawn(z, self.log_density(z))


@dataclass(frozen=True)
class Certain(Distribution):
    """All of the mass on one point."""

    point: Tensor

    @property
    def centre(self) -> Tensor:
        return self.point

    def sample(self, *draws: int) -> Tensor:
        return self.point.expand(*draws, *self.point.shape)
