"""Angles on the disk, from a clustering of the sentences' directions."""

import math

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from apovae_core.geometry.spaces import direction_of
from apovae_core.text.rows import Indices

Floats = NDArray[np.float64]

_THEME_WEIGHT = 0.7


class Dendrogram:
    """A clustering of directions, with every cluster on an unbroken run of the leaves."""

    def __init__(self, z: Tensor, themes: Floats) -> None:
        from scipy.cluster.hierarchy import linkage  # slow to import

        # Directions alone would group "a man is sitting" with "a dog is sitting", and a wedge
        # would have no name. The few themes decide the large clusters, and directions the small.
        about = _THEME_WEIGHT * direction_of(torch.from_numpy(themes))
        directions = torch.cat([direction_of(z), about], 1).float().numpy()
        self.order: Indices = np.zeros(1, np.int64)
        self._halves: dict[tuple[int, int], int] = {}
        if len(z) < 2:
            return
        distances = torch.pdist(torch.from_numpy(directions)).double().numpy()
        merges = linkage(distances, "ward")[:, :2].astype(np.int64)
        runs = {leaf: np.array([leaf]) for leaf in range(len(z))}
        members = []
        for node, (left, right) in enumerate(merges, len(z)):
            a, b = runs.pop(left), runs.pop(right)
            # Either run may be reversed; put their most alike ends together.
            likeness = directions[a[[-1, 0]]] @ directions[b[[0, -1]]].T
            flip_a, flip_b = divmod(int(likeness.argmax()), 2)
            runs[node] = np.concatenate([a[::-1] if flip_a else a, b[::-1] if flip_b else b])
            members.append((runs[node][[0, -1]], len(a)))
        (self.order,) = runs.values()
        ranks = self.order.argsort()
        for ends, first_half in members:
            first, last = ranks[ends].tolist()
            middle = first + first_half if first < last else first + 1 - first_half
            self._halves[min(first, last), max(first, last) + 1] = middle

    def cut(self, count: int) -> list[int]:
        """The bounds of `count` runs of leaves, made by halving the longest run each time."""
        runs = [(0, len(self.order))]
        while len(runs) < min(count, len(self.order)):
            start, end = longest = max(runs, key=lambda run: run[1] - run[0])
            runs.remove(longest)
            runs += [(start, self._halves[longest]), (self._halves[longest], end)]
        return [*sorted(start for start, _ in runs), len(self.order)]


class Compass:
    """Gives any point an angle: within the slot of the nearest of some ordered directions."""

    def __init__(self, leaves: Tensor) -> None:
        self._leaves = direction_of(leaves.float())

    def __len__(self) -> int:
        return len(self._leaves)

    def angles(self, z: Tensor) -> Floats:
        """In radians, anticlockwise from the right."""
        directions = direction_of(z).float()
        return self.angles_in_slots(directions, (directions @ self._leaves.T).numpy().argmax(1))

    def angles_in_slots(self, directions: Tensor, slots: Indices) -> Floats:
        # Any one coordinate spreads a slot's points evenly across it.
        within = torch.special.ndtr(directions[:, 0].double() * math.sqrt(directions.shape[1]))
        angles: Floats = (slots + within.clamp(0.01, 0.99).numpy()) * math.tau / len(self)
        return angles
