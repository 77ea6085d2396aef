"""The wrapped normal distribution of equation 7."""

import math
from dataclasses import dataclass

import torch
from torch import Tensor

from apovae_core.geometry.spaces import Space


@dataclass(frozen=True)
class WrappedNormal:
    """The point reached from `anchor` by the step `shift + mixing @ ξ`, with ξ standard normal."""

    space: Space
    anchor: Tensor  # (..., n)
    shift: Tensor  # (..., n)
    mixing: Tensor  # (n, n)

    @property
    def centre(self) -> Tensor:
        return self.space.move(self.anchor, self.shift)

    def sample(self, *draws: int) -> Tensor:
        """(*draws, ..., n), with gradients to the parameters."""
        noise = torch.randn_like(self.shift.expand(*draws, *self.shift.shape).contiguous())
        return self.space.move(self.anchor, self.shift + noise @ self.mixing.T)

    def log_density(self, z: Tensor) -> Tensor:
        """Against the space's own volume."""
        size = z.shape[-1]
        step = self.space.step_between(self.anchor, z)
        noise = (step - self.shift) @ torch.linalg.inv(self.mixing).T
        normal: Tensor = -(noise.square().sum(-1) + size * math.log(2 * math.pi)) / 2
        spread = (size - 1) * self.space.log_spread(torch.linalg.vector_norm(step, dim=-1))
        return normal - torch.slogdet(self.mixing)[1] - spread
