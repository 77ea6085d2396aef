"""Other pictures of the latent space, and what each of them keeps."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from apovae_core.explore.atlas import Atlas
from apovae_core.explore.correlation import spearman
from apovae_core.explore.disk import Places
from apovae_core.explore.layout import Floats
from apovae_core.geometry.spaces import direction_of
from apovae_core.text.rows import Indices

ViewName = Literal["map", "umap", "pca", "tsne", "depth"]
VIEW_TITLES: dict[ViewName, str] = {
    "map": "Map",
    "umap": "UMAP",
    "pca": "PCA",
    "tsne": "t-SNE",
    "depth": "Depth and length",
}
MOST_PROJECTED = 2000
NEIGHBOURS = 10
NARROW_DEGREES = 5
_FEWEST_EMBEDDED = 5  # different points, the root included


def sample_rows(rows: Indices, count: int) -> Indices:
    return np.sort(np.random.default_rng(0).permutation(rows)[:count])


@dataclass(frozen=True)
class Fidelity:
    """None where there are too few sentences to tell."""

    depth: float | None  # Spearman of depth against the drawn distance from the root
    neighbours: float | None  # share of the nearest by distance that are also drawn nearest
    meanings: float | None  # the same for the nearest by direction


@dataclass(frozen=True, eq=False)
class Cloud:
    """The points to project: some of a map's rows, then the pinned points, then the root."""

    atlas: Atlas
    rows: Indices
    pinned: Tensor

    @cached_property
    def points(self) -> Tensor:
        root = self.pinned.new_zeros(1, self.pinned.shape[1])
        return torch.cat([self.atlas.points(self.rows), self.pinned, root])

    @cached_property
    def distances(self) -> NDArray[np.float32]:
        z, curvature = self.points, self.atlas.model.curvature
        apart = torch.cdist(z, z).fill_diagonal_(0)
        if curvature < 0:
            apart = 2 * torch.asin((apart / 2).clamp_max(1))
        elif curvature:  # `ball.distance` for all pairs, without its array of differences
            room = (1 - curvature * z.square().sum(-1)).rsqrt()
            scale = math.sqrt(curvature)
            apart = 2 / scale * torch.asinh(scale * apart * room * room[:, None])
        return apart.float().numpy()

    @property
    def can_embed(self) -> bool:
        """UMAP and t-SNE need a few different points."""
        return len(self.points.unique(dim=0)) >= _FEWEST_EMBEDDED

    def on_map(self) -> Places:
        model, atlas = self.atlas.model, self.atlas
        depths = np.concatenate([atlas.depths[self.rows], model.depth(self.pinned).numpy(), [0]])
        angles = np.concatenate([atlas.angles[self.rows], atlas.compass.angles(self.pinned), [0]])
        return atlas.disk.places(depths, angles)

    def principal_components(self) -> Places:
        """Of the root's tangent space."""
        from sklearn.decomposition import PCA  # slow to import

        steps = self.atlas.model._network.space.coordinates(self.points).numpy()
        with np.errstate(invalid="ignore"):  # points that all coincide have no variance to share
            return as_places(PCA(2, random_state=0).fit_transform(steps))

    def fidelity(self, places: Places) -> Fidelity:
        count = len(self.rows)
        drawn, depths = places[:count], self.atlas.depths[self.rows]
        depth = spearman(np.abs(drawn - places[-1]).round(9).tolist(), depths.round(9).tolist())
        depth = depth if self.atlas.model._network.shape.has_depth else None
        if count <= 2 * NEIGHBOURS:
            return Fidelity(depth, None, None)
        seen = _nearest(np.abs(drawn - drawn[:, None]))

        def kept(apart: NDArray[np.float32]) -> float:
            return float((_nearest(apart)[:, :, None] == seen[:, None]).any(-1).mean())

        return Fidelity(depth, kept(self.distances[:count, :count]), kept(self._unlikeness))

    def kept_in_angle(self) -> float:
        """On the map, the share of the nearest by direction that lie within a narrow angle."""
        turns = np.exp(1j * self.atlas.angles[self.rows])
        apart = np.abs(np.angle(turns[_nearest(self._unlikeness)] / turns[:, None]))
        return float((apart <= math.radians(NARROW_DEGREES)).mean())

    @cached_property
    def _unlikeness(self) -> NDArray[np.float32]:
        directions = direction_of(self.points[: len(self.rows)]).float()
        return (-directions @ directions.T).numpy()


def as_places(coordinates: Floats) -> Places:
    places: Places = coordinates[:, 0] + 1j * coordinates[:, 1]
    return places


def _nearest(apart: NDArray[np.floating]) -> Indices:
    others = np.where(np.eye(len(apart), dtype=bool), np.inf, apart)
    return others.argpartition(NEIGHBOURS, axis=1)[:, :NEIGHBOURS]
