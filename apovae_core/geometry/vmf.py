"""The von Mises-Fisher distribution on the unit sphere, with a fixed concentration κ."""

import math
from dataclasses import dataclass
from functools import cache

import torch
from torch import Tensor

from apovae_core.geometry.distributions import Density
from apovae_core.geometry.spaces import direction_of

_SLICES = 2**14


@dataclass(frozen=True)
class _Angle:
    """The law of a draw's angle to the mean, whose density is ∝ exp(κ cos θ) · sinⁿ⁻² θ."""

    cumulative: Tensor  # at the end of each of the slices of [0, π]
    log_normaliser: float  # against the uniform distribution
    kl: float  # from the uniform distribution


@cache
def _angle(size: int, kappa: float) -> _Angle:
    # A sum over slices holds at any size, where the Bessel functions underflow, and its table
    # replaces rejection sampling, which would make a GPU wait.
    with torch.inference_mode(False):
        angles = (
            (torch.arange(_SLICES, dtype=torch.float64, device="cpu") + 0.5) * math.pi / _SLICES
        )
        tilted = ((size - 2) * angles.sin().log()).log_softmax(0) + kappa * angles.cos()
        shares, log_normaliser = tilted.softmax(0), float(tilted.logsumexp(0))
        kl = kappa * float(shares @ angles.cos()) - log_normaliser
        return _Angle(shares.cumsum(0), log_normaliser, kl)


@cache
def _cumulative(size: int, kappa: float, device: torch.device) -> Tensor:
    return _angle(size, kappa).cumulative.to(device)


@dataclass(frozen=True)
class VonMisesFisher(Density):
    mean: Tensor  # unit vectors: (..., n)
    kappa: float

    @property
    def centre(self) -> Tensor:
        return self.mean

    @property
    def kl_from_uniform(self) -> float:
        return _angle(self.mean.shape[-1], self.kappa).kl

    def sample(self, *draws: int) -> Tensor:
        mean = self.mean
        noise = mean.new_empty(*draws, *mean.shape).normal_()
        across = direction_of(noise - (noise * mean).sum(-1, keepdim=True) * mean)
        share, within = noise.new_empty(2, *noise.shape[:-1], 1).uniform_()
        slices = torch.searchsorted(_cumulative(mean.shape[-1], self.kappa, mean.device), share)
        angle: Tensor = (slices + within) * math.pi / _SLICES
        return angle.cos() * mean + angle.sin() * across

    def log_density(self, z: Tensor) -> Tensor:
        """Against the uniform distribution."""
        normaliser = _angle(z.shape[-1], self.kappa).log_normaliser
        return self.kappa * (z * self.mean).sum(-1) - normaliser
