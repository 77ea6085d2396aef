"""The unit disk on which a model's space is drawn."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from apovae_core.explore.layout import Floats
from apovae_core.model.model import Model, rooted_space

Places = NDArray[np.complex128]  # x + iy

_MOST_RINGS = 5
_LEAST_REACH = 0.95  # of a ball's radius


@dataclass(frozen=True)
class Disk:
    """A ball keeps its true radius, over that of its rim. Flat space is scaled to fit."""

    curvature: float
    reach: float  # the depth at which a dragged point is held; in flat space, the disk's edge

    @classmethod
    def holding(cls, model: Model, deepest: float) -> Self:
        curvature = rooted_space(model).curvature
        least = 2 * math.atanh(_LEAST_REACH) / math.sqrt(curvature) if curvature else 1e-6
        return cls(curvature, max(least, 1.05 * deepest))

    def radii(self, depths: ArrayLike) -> Floats:
        given = np.asarray(depths, np.float64)
        if self.curvature:
            return np.tanh(math.sqrt(self.curvature) * given / 2)
        return np.minimum(given / self.reach, 1)

    def places(self, depths: ArrayLike, angles: ArrayLike) -> Places:
        places: Places = self.radii(depths) * np.exp(1j * np.asarray(angles, np.float64))
        return places

    @property
    def rings(self) -> list[float]:
        """Round depths to mark, short of where the rings would crowd the rim."""
        visible = min(self.reach, 4 / math.sqrt(self.curvature)) if self.curvature else self.reach
        decade = 10.0 ** math.floor(math.log10(visible / _MOST_RINGS))
        step = next(decade * n for n in (1, 2, 5, 10) if decade * n * (_MOST_RINGS + 1) > visible)
        return [float(f"{step * n:.3g}") for n in range(1, math.ceil(visible / step))]
