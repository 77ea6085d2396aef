"""The Poincaré ball of curvature -c: the points x with c‖x‖² < 1.

Points lie along the last axis and are float64. Equation numbers are the APo-VAE paper's.
"""

import math

import torch
from torch import Tensor

# Points are held this fraction of the radius inside the rim: a depth of 16.8/√c at most.
RIM_MARGIN = 1e-7
_TINY = 1e-15


def norm(x: Tensor) -> Tensor:
    """‖x‖ as a last axis of one, safe to divide by."""
    length: Tensor = torch.linalg.vector_norm(x, dim=-1, keepdim=True)
    return length.clamp_min(_TINY)


def _square(x: Tensor) -> Tensor:
    return x.square().sum(-1, keepdim=True)


def project(x: Tensor, c: float) -> Tensor:
    """Holds a point at or past the rim inside it."""
    return x * ((1 - RIM_MARGIN) / (math.sqrt(c) * norm(x))).clamp_max(1)


def conformal_factor(x: Tensor, c: float) -> Tensor:
    """λ = 2 / (1 - c‖x‖²), by which lengths at x exceed their Euclidean ones."""
    return 2 / (1 - c * _square(x))


def mobius_add(x: Tensor, y: Tensor, c: float) -> Tensor:
    """Equation 4, regrouped around x + y so that nothing cancels when y is near -x at the rim."""
    room_x, room_y, gap = 1 - c * _square(x), 1 - c * _square(y), c * _square(x + y)
    return project((room_x * (x + y) + gap * x) / (room_x * room_y + gap), c)


def distance(x: Tensor, y: Tensor, c: float) -> Tensor:
    """2/√c · asinh(√c‖x - y‖ / √((1 - c‖x‖²)(1 - c‖y‖²)))."""
    apart: Tensor = torch.linalg.vector_norm(x - y, dim=-1)
    stretch = (conformal_factor(x, c) * conformal_factor(y, c)).sqrt().squeeze(-1) / 2
    return 2 / math.sqrt(c) * torch.asinh(math.sqrt(c) * apart * stretch)


def third_side(a: Tensor, b: Tensor, bend: Tensor, c: float) -> Tensor:
    """The law of cosines, which holds past the rim's margin: the distance from start to end of
    legs of lengths a and b. `bend` is the cosine of half the turn between them."""
    k = math.sqrt(c)
    half = torch.sinh(k * (a - b) / 2).square() + torch.sinh(k * a) * torch.sinh(k * b) * bend**2
    return 2 / k * torch.asinh(half.clamp_min(_TINY**2).sqrt())


def exp0(v: Tensor, c: float) -> Tensor:
    """Equation 5 at the origin. The point lies at distance 2‖v‖."""
    length = math.sqrt(c) * norm(v)
    return project(torch.tanh(length) / length * v, c)


def log0(x: Tensor, c: float) -> Tensor:
    """The inverse of exp0."""
    x = project(x, c)
    length = math.sqrt(c) * norm(x)
    return torch.atanh(length) / length * x


def exp(x: Tensor, v: Tensor, c: float) -> Tensor:
    """Equation 5: where the geodesic from x with velocity v is after unit time."""
    return mobius_add(x, exp0(conformal_factor(x, c) / 2 * v, c), c)


def log(x: Tensor, y: Tensor, c: float) -> Tensor:
    """Equation 5: the velocity at x that reaches y in unit time."""
    return transport0(x, log0(mobius_add(-x, y, c), c), c)


def geodesic(x: Tensor, y: Tensor, t: Tensor, c: float) -> Tensor:
    """exp(x, t·log(x, y)), by way of the hyperboloid, which holds between opposite rim points."""
    apart = (math.sqrt(c) * distance(x, y, c)).clamp_min(_TINY)[..., None]
    near, far = (torch.sinh(share * apart) / torch.sinh(apart) for share in (1 - t, t))
    lifted = near * conformal_factor(x, c) * x + far * conformal_factor(y, c) * y
    return project(lifted / (1 + (1 + c * _square(lifted)).sqrt()), c)


def transport0(x: Tensor, v: Tensor, c: float) -> Tensor:
    """Equation 6: carries a tangent vector from the origin to x."""
    return 2 / conformal_factor(x, c) * v


def plane_distances(z: Tensor, normals: Tensor, offsets: Tensor, c: float) -> Tensor:
    """Equation 8's signed distance from each point (..., n) to each of m gyroplanes: (..., m).

    A plane crosses the ray of its unit normal at right angles, at the signed depth `offset`. Every
    gyroplane can be written so, and then all the distances take one matrix product.
    """
    k, stretch = math.sqrt(c), conformal_factor(z, c)
    along = k * stretch * (z @ normals.T)
    return (
        torch.asinh(along * torch.cosh(k * offsets) - (stretch - 1) * torch.sinh(k * offsets)) / k
    )
