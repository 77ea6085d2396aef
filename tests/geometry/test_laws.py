"""The ball's operations against the laws that they must obey."""

import math

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from torch.testing import assert_close

from apovae_core.geometry import ball
from apovae_core.geometry.spaces import Ball, Flat, direction_of, space_of

curvatures = st.floats(0.1, 2)
shares = st.sampled_from([0.0, 1e-9, 0.999]) | st.floats(0, 0.999)  # of the radius
seeds = st.integers(0, 10**6)
law = settings(max_examples=40)


@law
@given(c=curvatures, a=shares, b=shares, seed=seeds)
def test_left_cancellation(points_at, c, a, b, seed):
    x, y = points_at(a, c, seed), points_at(b, c, seed + 1)
    assert_close(ball.mobius_add(-x, ball.mobius_add(x, y, c), c), y, atol=1e-8, rtol=0)


@law
@given(c=curvatures, a=shares | st.just(1 - ball.RIM_MARGIN), seed=seeds)
def test_origin_is_the_identity_and_negation_the_inverse(points_at, c, a, seed):
    x = points_at(a, c, seed)
    origin = torch.zeros_like(x)
    assert_close(ball.mobius_add(origin, x, c), x)
    assert_close(ball.mobius_add(x, origin, c), x)
    assert_close(ball.mobius_add(-x, x, c), origin)


@law
@given(c=curvatures, a=shares, b=shares, seed=seeds)
def test_exp_undoes_log_and_log_is_as_long_as_the_distance(points_at, c, a, b, seed):
    x, y = points_at(a, c, seed), points_at(b, c, seed + 1)
    v = ball.log(x, y, c)
    assert_close(ball.exp(x, v, c), y, atol=1e-8, rtol=0)
    assert_close(ball.conformal_factor(x, c)[:, 0] * v.norm(dim=-1), ball.distance(x, y, c))


@law
@given(c=curvatures, a=shares, length=st.floats(0, 6), seed=seeds)
def test_a_move_covers_its_steps_length_and_can_be_undone(points_at, c, a, length, seed):
    space, x, step = Ball(c), points_at(a, c, seed), points_at(length, c, seed + 1)
    y = space.move(x, step)
    assert_close(space.distance(x, y), step.norm(dim=-1))
    assert_close(space.step_between(x, y), step)


@law
@given(c=curvatures, radii=st.tuples(shares, shares, shares), seed=seeds)
def test_distance_is_a_metric_that_translations_keep(points_at, c, radii, seed):
    x, y, z = (points_at(share, c, seed + i) for i, share in enumerate(radii))
    apart = ball.distance(x, y, c)
    assert not ball.distance(x, x, c).any()
    assert_close(ball.distance(y, x, c), apart)
    assert (apart <= ball.distance(x, z, c) + ball.distance(z, y, c) + 1e-9).all()
    assert_close(ball.distance(ball.mobius_add(z, x, c), ball.mobius_add(z, y, c), c), apart)


@law
@given(c=curvatures, a=shares, seed=seeds)
def test_transport_keeps_inner_products(points_at, c, a, seed):
    x, u, v = points_at(a, c, seed), points_at(3, c, seed + 1), points_at(2, c, seed + 2)
    there = ball.transport0(x, u, c) * ball.transport0(x, v, c) * ball.conformal_factor(x, c) ** 2
    assert_close(there.sum(-1), 4 * (u * v).sum(-1))


@law
@given(c=curvatures | st.just(0), depth=st.floats(0, 10), seed=seeds)
def test_a_point_lies_at_the_depth_asked_for(points_at, c, depth, seed):
    space, depths = space_of(c), torch.full((20,), depth, dtype=torch.float64)
    assert_close(space.depth(space.point(points_at(1, 1, seed), depths)), depths)


@pytest.mark.parametrize("c", [0, 0.1, 2])
@pytest.mark.parametrize("offset", [-1.5, 0, 0.8])
def test_gyroplane_distance_is_that_of_the_planes_nearest_point(c, offset):
    space, (normal, along) = space_of(c), torch.tensor([[0.6, 0.8], [-0.8, 0.6]]).double()
    offsets = torch.tensor([offset], dtype=torch.float64)
    plane = space.move(space.point(normal, offsets), torch.linspace(-9, 9, 9001)[:, None] * along)
    z = space.from_origin(torch.tensor([[0, 0], [2, 1], [-3, 0.5], [0.1, -4]]).double())
    nearest = space.distance(z[:, None], plane).amin(1)
    assert_close(
        space.plane_distances(z, normal[None], offsets)[:, 0].abs(), nearest, atol=1e-4, rtol=0
    )
    beyond = space.point(normal, offsets + 1)
    assert float(space.plane_distances(beyond, normal[None], offsets)) == pytest.approx(1)


@pytest.mark.parametrize("c", [0.1, 2])
@pytest.mark.parametrize("share", [1, 1.5, 1e12])
def test_a_point_at_or_past_the_rim_is_held_inside_in_its_direction(points_at, c, share):
    x = points_at(share, c, 0)
    held = Ball(c).hold_inside(x)
    assert (held.norm(dim=-1) < 1 / math.sqrt(c)).all()
    assert_close(direction_of(held), direction_of(x))
    assert Ball(c).depth(held).tolist() == pytest.approx([16.81 / math.sqrt(c)] * 20, rel=1e-3)


@pytest.mark.parametrize("c", [0.1, 2])
def test_the_way_between_opposite_rim_points_stays_inside(points_at, c):
    space = Ball(c)
    x = space.hold_inside(points_at(1, c, 0))
    shares = torch.linspace(0, 1, 9).double()[:, None, None]
    way = space.move(x, shares * space.step_between(x, -x))
    assert (way.norm(dim=-1) < 1 / math.sqrt(c)).all()
    assert_close(space.distance(x, -x), 2 * space.depth(x))


OPERATIONS = {
    "add": lambda space, x, y: space.add(x, y),
    "distance": lambda space, x, y: space.distance(x, y),
    "move": lambda space, x, y: space.move(x, y),
    "step_between": lambda space, x, y: space.step_between(x, y),
    "planes": lambda space, x, y: space.plane_distances(x, torch.eye(5).double(), y[0]),
    "spread": lambda space, x, y: space.log_spread(space.distance(x, y)),
}


@pytest.mark.parametrize("name", OPERATIONS)
@pytest.mark.parametrize("share", [0, 1 - ball.RIM_MARGIN], ids=["origin", "rim"])
def test_gradients_are_finite_where_points_meet_or_oppose(points_at, name, share):
    for c, sign in [(0.1, 1), (0.1, -1), (2, 1), (2, -1)]:
        x = points_at(share, c, 0).requires_grad_()
        y = (sign * x.detach()).requires_grad_()
        result = OPERATIONS[name](Ball(c), x, y)
        gradients = torch.autograd.grad(result.sum(), [x, y])
        assert all(values.isfinite().all() for values in (result, *gradients))


@pytest.mark.parametrize("name", OPERATIONS)
@pytest.mark.parametrize("share", [0, 0.9])
def test_gradients_match_finite_differences(points_at, name, share):
    x, y = points_at(share, 0.7, 0)[:2], points_at(0.5, 0.7, 1)[:2]
    inputs = x.requires_grad_(), y.requires_grad_()
    assert torch.autograd.gradcheck(lambda x, y: OPERATIONS[name](Ball(0.7), x, y), inputs)


def test_flat_space_is_the_limit_of_small_curvature(points_at):
    # The ball's coordinates tend to half the flat ones, since its metric at the origin is 2.
    curved, flat = Ball(1e-10), Flat()
    u, v, normals = points_at(3, 1, 0), points_at(2, 1, 1), points_at(1, 1, 2)
    x, y, offsets = curved.from_origin(u), curved.from_origin(v), v[:, 0]
    assert_close(curved.distance(x, y), flat.distance(u, v))
    assert_close(curved.to_origin(curved.move(x, v)), flat.move(u, v))
    assert_close(curved.step_between(x, y), flat.step_between(u, v))
    assert_close(
        curved.plane_distances(x, normals, offsets), flat.plane_distances(u, normals, offsets)
    )
    assert_close(curved.log_spread(offsets.abs()), flat.log_spread(offsets.abs()))


def test_the_origin_has_no_direction():
    assert direction_of(torch.zeros(3, dtype=torch.float64)).tolist() == [0, 0, 0]
