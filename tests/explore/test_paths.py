import geoopt
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch.testing import assert_close

from apovae_core.explore.paths import (
    PATHS,
    Plane,
    analogy,
    analogy_at_root,
    arc,
    common_ancestor,
    geodesic,
    shares,
)
from apovae_core.geometry.spaces import Ball, Flat, direction_of, space_of

CLOSE = dict(atol=1e-6, rtol=1e-6)


@st.composite
def points(draw, count, curvatures=(0, 0.1, 0.7, 2)):
    space = space_of(draw(st.sampled_from(curvatures)))
    generator = torch.Generator().manual_seed(draw(st.integers(0, 10_000)))
    directions = direction_of(torch.randn(count, 6, generator=generator).double())
    depths = torch.tensor([draw(st.floats(0, 5)) for _ in range(count)])
    return space, *space.point(directions, depths)


@pytest.mark.parametrize("name", PATHS)
@given(points(2))
def test_every_path_joins_its_ends_within_their_plane(name, drawn):
    space, a, b = drawn
    path, plane = PATHS[name](space, a, b, shares(7)), Plane.through(a, b)
    assert_close(path[[0, -1]], torch.stack([a, b]), **CLOSE)
    redrawn = space.point(plane.directions(plane.angles(path)), space.depth(path))
    assert_close(redrawn, path, **CLOSE)


@given(points(2))
def test_a_geodesic_takes_equal_steps_that_add_up_to_the_distance(drawn):
    space, a, b = drawn
    path = geodesic(space, a, b, shares(9))
    assert_close(space.distance(path[1:], path[:-1]), space.distance(a, b).expand(8) / 8, **CLOSE)


@given(points(2))
def test_an_arc_between_equal_depths_keeps_that_depth(drawn):
    space, a, b = drawn
    a, b = space.point(direction_of(torch.stack([a, b]) + 1e-3), torch.tensor([3.0, 3.0]))
    assert_close(space.depth(arc(space, a, b, shares(5))), torch.full((5,), 3.0).double())


@pytest.mark.parametrize("name", PATHS)
@pytest.mark.parametrize("sign", [1, -1])
def test_identical_ends_and_opposite_rim_points_give_finite_paths(name, sign):
    space = Ball(0.7)
    a = space.hold_inside(torch.tensor([3.0, 4.0, 0.0]).double())
    path = PATHS[name](space, a, sign * a, shares(9))
    assert space.depth(path).isfinite().all()
    assert_close(path[[0, -1]], torch.stack([a, sign * a]), **CLOSE)


def test_the_common_ancestor_of_far_points_at_right_angles_has_the_known_depth():
    space = Ball(1.0)
    a, b = space.point(torch.eye(2), torch.tensor([8.0, 8.0]))
    assert float(space.depth(common_ancestor(space, a, b))) == pytest.approx(0.8814, abs=1e-3)


@given(points(3, curvatures=(0.1, 0.7)))
def test_an_analogy_is_geoopts_parallel_transport(drawn):
    space, a, b, c = drawn
    a, b, c = (space.from_origin(space.to_origin(z) / 2) for z in (a, b, c))
    oracle = geoopt.PoincareBall(torch.tensor(space.curvature, dtype=torch.float64))
    expected = oracle.expmap(c, oracle.transp(a, c, oracle.logmap(a, b)))
    assert_close(analogy(space, a, b, c), expected.detach(), atol=1e-5, rtol=1e-5)


@pytest.mark.parametrize("solve", [analogy, analogy_at_root])
def test_in_flat_space_an_analogy_is_vector_arithmetic(solve):
    a, b, c = torch.tensor([[1.0, 0], [1, 2], [5, 5]]).double()
    assert_close(solve(Flat(), a, b, c), b - a + c)
