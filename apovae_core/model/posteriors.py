"""Posteriors: where a sentence lies in the latent space, and the noise around it."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from apovae_core.geometry.spaces import Space, direction_of
from apovae_core.geometry.wrapped import WrappedNormal
from apovae_core.model.architecture import Architecture
from apovae_core.model.encoders import LstmEncoder, TraceEncoder
from apovae_core.model.table import WordTable


@dataclass(frozen=True)
class Blur:
    """`tree`'s noise: equation 7 turns the direction, and the depth stays.

    Its length does not depend on the depth, so in the ball it blurs a direction near the root
    and hardly at all near the rim.
    """

    space: Space
    centre: Tensor
    mean_length: float

    def sample(self, *draws: int) -> Tensor:
        centre = self.centre.expand(*draws, *self.centre.shape).contiguous()
        # Lengths go down to nothing, because points are decoded without noise.
        length = 2 * self.mean_length * torch.rand_like(centre[..., :1])
        step = torch.randn_like(centre) * length / math.sqrt(centre.shape[-1])
        turned = direction_of(self.space.move(centre, step))
        return self.space.point(turned, self.space.depth(centre))


@dataclass(frozen=True)
class Encoding:
    distribution: WrappedNormal | Blur
    summary: Tensor  # what the critic is told about the sentence: (batch, summary_size)


class Posterior(nn.Module, ABC):
    summary_size: int

    @abstractmethod
    def forward(self, ids: Tensor) -> Encoding: ...


class ImplicitPosterior(Posterior):
    """Section 3.1: μ = F(x) and v = G(x, ξ). G is affine in ξ, so that there is a density."""

    def __init__(self, words: int, space: Space, shape: Architecture) -> None:
        super().__init__()
        self.space, self.summary_size = space, shape.encoder_hidden
        self.encoder = LstmEncoder(words, shape)
        self.anchor = nn.Linear(shape.encoder_hidden, shape.latent)
        self.shift = nn.Linear(shape.encoder_hidden, shape.latent)
        self.mixing = nn.Parameter(torch.eye(shape.latent) * shape.prior_scale / 2)

    def forward(self, ids: Tensor) -> Encoding:
        state = self.encoder(ids)
        anchor = self.space.from_origin(self.anchor(state).double())
        shift = self.shift(state).double()
        return Encoding(WrappedNormal(self.space, anchor, shift, self.mixing.double()), state)


class TreePosterior(Posterior):
    """A learned direction for what a sentence is about, at a depth computed from its words."""

    summary_size = 1

    def __init__(self, table: WordTable, space: Space, shape: Architecture) -> None:
        super().__init__()
        self.table, self.space, self.noise = table, space, shape.noise
        self.encoder = TraceEncoder(shape)

    def forward(self, ids: Tensor) -> Encoding:
        return self.around(self.direction(ids), self.table.depth_at(self.table.size(ids)))

    def direction(self, ids: Tensor) -> Tensor:
        direction: Tensor = self.encoder(ids, self.table)
        return direction

    def around(self, direction: Tensor, depth: Tensor) -> Encoding:
        centre = self.space.point(direction_of(direction.double()), depth)
        return Encoding(Blur(self.space, centre, self.noise), depth.float()[:, None] / 3)
