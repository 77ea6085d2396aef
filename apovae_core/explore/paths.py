"""Ways from one point to another, the plane in which they all lie, and analogies."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, Self

import torch
from torch import Tensor

from apovae_core.geometry.ball import norm
from apovae_core.geometry.spaces import RootedSpace, Space, direction_of

PathName = Literal["geodesic", "line", "arc"]

_NO_DIRECTION = 1e-7


@dataclass(frozen=True)
class Plane:
    """The slice through the root and two points. In a ball it is an exact Poincaré disk."""

    axes: Tensor  # (2, d), orthonormal; the second lies midway between the two points

    @classmethod
    def through(cls, a: Tensor, b: Tensor) -> Self:
        # Ends on one line through the root leave an axis free, and any will do.
        spare = torch.randn(2, len(a), generator=torch.Generator().manual_seed(0)).double()
        found: list[Tensor] = []
        for candidate in direction_of(torch.stack([a, b, *spare])):
            for axis in found:
                candidate = candidate - (candidate @ axis) * axis
            if len(found) < 2 and norm(candidate) > _NO_DIRECTION:
                found.append(direction_of(candidate))
        along, across = found
        half = math.atan2(abs(b @ across), b @ along) / 2
        cos, sin = math.cos(half), math.sin(half)
        return cls(torch.stack([cos * across - sin * along, cos * along + sin * across]))

    def angles(self, z: Tensor) -> Tensor:
        x, y = (z @ self.axes.T).unbind(-1)
        return torch.atan2(y, x)

    def directions(self, angles: Tensor) -> Tensor:
        return torch.stack([angles.cos(), angles.sin()], -1) @ self.axes


def geodesic(space: Space, a: Tensor, b: Tensor, t: Tensor) -> Tensor:
    """The shortest way, at an even pace. In a ball it bends toward the root."""
    return space.geodesic(a, b, t[:, None])


def line(space: Space, a: Tensor, b: Tensor, t: Tensor) -> Tensor:
    """Straight in the ball's coordinates, as if they were flat."""
    return torch.lerp(a, b, t[:, None])


def arc(space: Space, a: Tensor, b: Tensor, t: Tensor) -> Tensor:
    """Around the root: the direction turns, and the depth goes from one end's to the other's."""
    if not isinstance(space, RootedSpace):  # on a sphere that is the shortest way
        return geodesic(space, a, b, t)
    plane = Plane.through(a, b)
    half = math.atan2(abs(b @ plane.axes[0]), b @ plane.axes[1])
    directions = plane.directions(math.pi / 2 + half * (1 - 2 * t))
    return space.point(directions, torch.lerp(space.depth(a), space.depth(b), t))


PATHS: dict[PathName, Callable[[Space, Tensor, Tensor, Tensor], Tensor]] = {
    "geodesic": geodesic,
    "line": line,
    "arc": arc,
}


def shares(steps: int) -> Tensor:
    """Even values of t, with both ends."""
    return torch.arange(steps, dtype=torch.float64) / (steps - 1)


def common_ancestor(space: Space, a: Tensor, b: Tensor) -> Tensor:
    """The geodesic's shallowest point."""
    points = geodesic(space, a, b, shares(1001))
    return points[space.depth(points).argmin()]


def analogy(space: Space, a: Tensor, b: Tensor, c: Tensor) -> Tensor:
    """Carries the step from a to b along the geodesic from a to c, and takes it from there."""
    if not isinstance(space, RootedSpace):  # on a sphere, the rotation that takes a to c
        middle = direction_of(a + c)
        mirrored = b - 2 * (b @ middle) * middle
        return mirrored - 2 * (mirrored @ c) * c
    step = space.step_between(a, b)
    # Transport turns a step by the gyration gyr[c, -a]. That is linear, so a short probe shows it.
    probe = space.from_origin(direction_of(step))
    turned = space.add(-space.add(c, -a), space.add(c, space.add(-a, probe)))
    return space.move(c, direction_of(turned) * norm(step))


def analogy_at_root(space: Space, a: Tensor, b: Tensor, c: Tensor) -> Tensor:
    """b - a + c in the root's tangent space, where steps are not bent toward the root."""
    if not isinstance(space, RootedSpace):
        return direction_of(b - a + c)
    return space.from_origin(space.to_origin(b) - space.to_origin(a) + space.to_origin(c))
