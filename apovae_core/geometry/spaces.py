"""The latent spaces behind one interface, so that every model has a flat twin.

A *step* is a tangent vector at the origin whose Euclidean length is the distance that it covers.
In the ball that is twice the paper's v.
"""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass

import torch
from torch import Tensor

from apovae_core.geometry import ball


class Space(ABC):
    name: str
    curvature: float  # c, where the space's own curvature is -c

    @abstractmethod
    def hold_inside(self, z: Tensor) -> Tensor: ...

    @abstractmethod
    def depth(self, z: Tensor) -> Tensor: ...

    @abstractmethod
    def distance(self, x: Tensor, y: Tensor) -> Tensor: ...

    @abstractmethod
    def geodesic(self, x: Tensor, y: Tensor, t: Tensor) -> Tensor:
        """The point a share t of the shortest way from x to y; t has a last axis of one."""

    def coordinates(self, z: Tensor) -> Tensor:
        """Ones that a linear model can use."""
        return z


class RootedSpace(Space):
    """A space with an origin, and so with depths and rays."""

    @abstractmethod
    def from_origin(self, step: Tensor) -> Tensor: ...

    @abstractmethod
    def to_origin(self, z: Tensor) -> Tensor:
        """The step that reaches z from the origin."""

    @abstractmethod
    def add(self, x: Tensor, y: Tensor) -> Tensor:
        """Where y goes under the translation that takes the origin to x."""

    @abstractmethod
    def plane_distances(self, z: Tensor, normals: Tensor, offsets: Tensor) -> Tensor: ...

    @abstractmethod
    def log_spread(self, distance: Tensor) -> Tensor:
        """The log of a circle's circumference over that of a flat one with the same radius."""

    def depth(self, z: Tensor) -> Tensor:
        return self.distance(torch.zeros_like(z), z)

    def point(self, direction: Tensor, depth: Tensor) -> Tensor:
        return self.from_origin(direction.double() * depth.double()[..., None])

    def move(self, x: Tensor, step: Tensor) -> Tensor:
        """Equation 7: carries the step to x and follows it."""
        return self.add(x, self.from_origin(step))

    def depth_after(self, x: Tensor, step: Tensor) -> Tensor:
        """The depth at which `move` would end, if the point were not held inside the space."""
        return self.depth(self.move(x, step))

    def step_between(self, x: Tensor, y: Tensor) -> Tensor:
        """The inverse of `move`."""
        return self.to_origin(self.add(-x, y))


@dataclass(frozen=True)
class Ball(RootedSpace):
    curvature: float
    name = "ball"

    def from_origin(self, step: Tensor) -> Tensor:
        return ball.exp0(step / 2, self.curvature)

    def to_origin(self, z: Tensor) -> Tensor:
        return 2 * ball.log0(z, self.curvature)

    def coordinates(self, z: Tensor) -> Tensor:
        return ball.log0(z, self.curvature)

    def depth_after(self, x: Tensor, step: Tensor) -> Tensor:
        bend = ball.norm(direction_of(x) + direction_of(step))[..., 0] / 2
        return ball.third_side(self.depth(x), ball.norm(step)[..., 0], bend, self.curvature)

    def add(self, x: Tensor, y: Tensor) -> Tensor:
        return ball.mobius_add(x, y, self.curvature)

    def hold_inside(self, z: Tensor) -> Tensor:
        return ball.project(z, self.curvature)

    def distance(self, x: Tensor, y: Tensor) -> Tensor:
        return ball.distance(x, y, self.curvature)

    def geodesic(self, x: Tensor, y: Tensor, t: Tensor) -> Tensor:
        return ball.geodesic(x, y, t, self.curvature)

    def plane_distances(self, z: Tensor, normals: Tensor, offsets: Tensor) -> Tensor:
        return ball.plane_distances(z, normals, offsets, self.curvature)

    def log_spread(self, distance: Tensor) -> Tensor:
        x = (math.sqrt(self.curvature) * distance).clamp_min(1e-12)
        return x + torch.log(-torch.expm1(-2 * x) / (2 * x))  # log(sinh x / x), without overflow


@dataclass(frozen=True)
class Flat(RootedSpace):
    curvature = 0.0
    name = "flat"

    def from_origin(self, step: Tensor) -> Tensor:
        return step

    def to_origin(self, z: Tensor) -> Tensor:
        return z

    def add(self, x: Tensor, y: Tensor) -> Tensor:
        return x + y

    def hold_inside(self, z: Tensor) -> Tensor:
        return z

    def distance(self, x: Tensor, y: Tensor) -> Tensor:
        apart: Tensor = torch.linalg.vector_norm(x - y, dim=-1)
        return apart

    def geodesic(self, x: Tensor, y: Tensor, t: Tensor) -> Tensor:
        return torch.lerp(x, y, t)

    def plane_distances(self, z: Tensor, normals: Tensor, offsets: Tensor) -> Tensor:
        return z @ normals.T - offsets

    def log_spread(self, distance: Tensor) -> Tensor:
        return torch.zeros_like(distance)


@dataclass(frozen=True)
class Sphere(Space):
    """Unit vectors. No point is more central than another, so none has a depth."""

    curvature = -1.0
    name = "sphere"

    def hold_inside(self, z: Tensor) -> Tensor:
        return direction_of(z)

    def depth(self, z: Tensor) -> Tensor:
        return torch.full_like(z[..., 0], math.nan)

    def distance(self, x: Tensor, y: Tensor) -> Tensor:
        apart, together = (torch.linalg.vector_norm(v, dim=-1) for v in (x - y, x + y))
        return 2 * torch.atan2(apart, together)

    def geodesic(self, x: Tensor, y: Tensor, t: Tensor) -> Tensor:
        angle = t * self.distance(x, y)[..., None]
        return angle.cos() * x + angle.sin() * direction_of(y - (x * y).sum(-1, keepdim=True) * x)


def space_of(curvature: float) -> RootedSpace:
    return Ball(curvature) if curvature > 0 else Flat()


def direction_of(z: Tensor) -> Tensor:
    """A unit vector; the origin has no direction, and gets zeros."""
    return z / ball.norm(z)
