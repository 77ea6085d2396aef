"""The wrapped normal's density, checked by integration and against its own sampler."""

import math

import pytest
import torch
from torch.testing import assert_close

from apovae_core.geometry.spaces import Ball, Flat, space_of
from apovae_core.geometry.wrapped import WrappedNormal


def skewed(space):
    anchor = space.from_origin(torch.tensor([0.9, -0.4]).double())
    mixing = torch.tensor([[0.7, 0.3], [-0.1, 0.5]]).double()
    return WrappedNormal(space, anchor, torch.tensor([0.2, 0.3]).double(), mixing)


def cells(space):
    """A polar grid's points, and the area of each one's cell."""
    k, rings, spokes, reach = math.sqrt(space.curvature), 200, 360, 7
    depth = (torch.arange(rings).double()[:, None] + 0.5) * reach / rings
    angle = torch.arange(spokes).double() * 2 * math.pi / spokes
    z = space.point(torch.stack([angle.cos(), angle.sin()], -1), depth)
    radius = torch.sinh(k * depth) / k if k else depth
    return z, radius * (reach / rings) * (2 * math.pi / spokes)


@pytest.mark.parametrize("c", [0, 0.1, 0.7, 2])
def test_density_integrates_to_one_and_has_the_samplers_moments(c):
    space = space_of(c)
    normal, (z, areas) = skewed(space), cells(space)
    masses = normal.log_density(z).exp() * areas
    assert float(masses.sum()) == pytest.approx(1, abs=1e-3)

    def moments(points):
        x, y = space.to_origin(points).unbind(-1)
        return torch.stack([x, y, x * x, y * y, x * y])

    torch.manual_seed(0)
    drawn = moments(normal.sample(50_000)).mean(1)
    assert_close(drawn, (moments(z) * masses).sum((1, 2)), atol=0.03, rtol=0)


@pytest.mark.parametrize("c", [0.1, 2])
def test_density_in_five_dimensions_follows_the_change_of_variables(points_at, c):
    space, anchor, step = Ball(c), points_at(0.99, c, 0)[0], points_at(2, c, 1)[0]
    z = space.move(anchor, step)
    jacobian = torch.autograd.functional.jacobian(lambda v: space.move(anchor, v), step)
    log_volume = jacobian.det().abs().log() + 5 * (2 / (1 - c * z.square().sum())).log()
    expected = torch.distributions.Normal(0, 1).log_prob(step).sum() - log_volume
    normal = WrappedNormal(space, anchor, torch.zeros_like(anchor), torch.eye(5).double())
    assert_close(normal.log_density(z), expected)


def test_in_flat_space_it_is_a_gaussian(points_at):
    normal, z = skewed(Flat()), points_at(2, 1, 0)[:, :2]
    gaussian = torch.distributions.MultivariateNormal(
        normal.centre, normal.mixing @ normal.mixing.T
    )
    assert_close(normal.log_density(z), gaussian.log_prob(z))


def test_draws_come_first_and_carry_gradients_to_every_parameter(points_at):
    anchor, shift, mixing = points_at(0.5, 1, 0), points_at(1, 1, 1), torch.eye(5).double()
    parameters = [values.requires_grad_() for values in (anchor, shift, mixing)]
    z = WrappedNormal(Ball(1), *parameters).sample(3, 2)
    assert z.shape == (3, 2, 20, 5)
    assert all(g.isfinite().all() and g.any() for g in torch.autograd.grad(z.sum(), parameters))


@pytest.mark.parametrize("c", [0, 0.1, 2])
def test_a_draw_knows_its_density_and_depth(c):
    torch.manual_seed(0)
    normal = skewed(space_of(c))
    z, log_density, depth = normal.draw(100)
    assert_close((log_density, depth), (normal.log_density(z), normal.space.depth(z)))
