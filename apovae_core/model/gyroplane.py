"""The gyroplane layer of equation 8."""

import math

import torch
from torch import Tensor, nn

from apovae_core.geometry.ball import norm
from apovae_core.geometry.spaces import RootedSpace


class Gyroplanes(nn.Module):
    """The ball's linear layer: signed distances to learned planes, times their normals' sizes."""

    def __init__(self, space: RootedSpace, latent: int, planes: int) -> None:
        super().__init__()
        self.space = space
        self.normals = nn.Parameter(torch.randn(planes, latent) / math.sqrt(latent) / 2)
        self.offsets = nn.Parameter(torch.zeros(planes))

    def forward(self, z: Tensor) -> Tensor:
        normals = self.normals.double()
        sizes = norm(normals)
        distances = self.space.plane_distances(z, normals / sizes, self.offsets.double())
        return (distances * sizes[:, 0]).float()
