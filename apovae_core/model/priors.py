"""Priors: what the critic compares a posterior's points with."""

from abc import ABC, abstractmethod

import torch
from torch import Tensor, nn

from apovae_core.geometry.spaces import Space, direction_of
from apovae_core.geometry.wrapped import WrappedNormal


class Prior(nn.Module, ABC):
    @abstractmethod
    def sample_like(self, z: Tensor) -> Tensor:
        """One point for each of the posterior's."""


class NormalPrior(Prior):
    """A wrapped normal at the origin."""

    def __init__(self, space: Space, scale: float) -> None:
        super().__init__()
        self.space, self.scale = space, scale

    def like(self, z: Tensor) -> WrappedNormal:
        origin = torch.zeros_like(z)
        mixing = self.scale * torch.eye(z.shape[-1], dtype=z.dtype, device=z.device)
        return WrappedNormal(self.space, origin, origin, mixing)

    def sample_like(self, z: Tensor) -> Tensor:
        return self.space.from_origin(self.scale * torch.randn_like(z))


class ShellPrior(Prior):
    """Any direction, at the same depth."""

    def __init__(self, space: Space) -> None:
        super().__init__()
        self.space = space

    def sample_like(self, z: Tensor) -> Tensor:
        return self.space.point(direction_of(torch.randn_like(z)), self.space.depth(z))
