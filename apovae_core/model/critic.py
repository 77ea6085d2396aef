"""A divergence by a critic: the dual form of the KL (equations 9 to 11), or Wasserstein's."""

import math
from itertools import pairwise

import torch
from torch import Tensor, nn

from apovae_core.geometry.ball import norm
from apovae_core.geometry.spaces import RootedSpace, direction_of

_LARGEST_EXPONENT = 20


class Critic(nn.Module):
    """ν(x, z). At its best it is log q(z|x) - log p(z); with no summary, log q(z) - log p(z)."""

    def __init__(self, space: RootedSpace, latent: int, summary: int, hidden: list[int]) -> None:
        super().__init__()
        self.space, self.summary_size = space, summary
        sizes = [latent + 1 + summary, *hidden]
        layers = [part for size in pairwise(sizes) for part in (nn.Linear(*size), nn.ELU())]
        self.layers = nn.Sequential(*layers, nn.Linear(sizes[-1], 1))

    def forward(self, z: Tensor, summary: Tensor) -> Tensor:
        # Ball coordinates crowd at the rim; a direction and a depth keep points apart.
        direction = direction_of(z) * math.sqrt(z.shape[-1])
        depth = self.space.depth(z)[..., None] / 3
        summary = summary[..., : self.summary_size].detach().expand(*z.shape[:-1], -1)
        inputs = torch.cat([direction.float(), depth.float(), summary.float()], -1)
        value: Tensor = self.layers(inputs)
        return value[..., 0].float()

    def dual_kl(self, posterior: Tensor, prior: Tensor, summary: Tensor) -> Tensor:
        """Equation 9 for each pair of draws, with the +1 that it lacks. Its mean is at most KL."""
        on_posterior, on_prior = self.forward(torch.stack([posterior, prior]), summary).unbind()
        # Past the limit exp goes on as a line: it cannot overflow, and still pulls ν back.
        excess = (on_prior - _LARGEST_EXPONENT).relu()
        return on_posterior - (on_prior - excess).exp() * (1 + excess) + 1

    def wasserstein(self, posterior: Tensor, prior: Tensor, summary: Tensor) -> Tensor:
        on_posterior, on_prior = self.forward(torch.stack([posterior, prior]), summary).unbind()
        return on_posterior - on_prior

    def gradient_penalty(self, posterior: Tensor, prior: Tensor, summary: Tensor) -> Tensor:
        """How far ν's slope is from 1, between each pair of draws."""
        between = torch.lerp(posterior, prior, torch.rand_like(prior[..., :1])).requires_grad_()
        value = self.forward(between, summary).sum()
        (slope,) = torch.autograd.grad(value, between, create_graph=True)
        return (norm(slope)[..., 0] - 1).square()
