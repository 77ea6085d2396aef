"""geoopt as an oracle, from the origin to the nearest that it goes to the rim."""

import warnings

import pytest
import torch
from torch.testing import assert_close

from apovae_core.geometry import ball

with warnings.catch_warnings(action="ignore"):  # it uses TorchScript, which is deprecated
    import geoopt


@pytest.fixture(params=[0.1, 0.7, 2.0])
def c(request):
    return request.param


@pytest.fixture
def oracle(c):
    with torch.jit.optimized_execution(False):
        yield geoopt.PoincareBall(torch.tensor(c, dtype=torch.float64))


@pytest.fixture(params=[0, 0.5, 0.9999], ids=["origin", "midway", "rim"])
def x(request, points_at, c):
    return points_at(request.param, c, 0)


def test_sums_and_distances(oracle, points_at, c, x):
    y = points_at(0.7, c, 1)
    assert_close(ball.mobius_add(x, y, c), oracle.mobius_add(x, y))
    assert_close(ball.mobius_add(y, x, c), oracle.mobius_add(y, x))
    assert_close(ball.distance(x, y, c), oracle.dist(x, y))


def test_exp_log_and_transport(oracle, points_at, c, x):
    y, v = points_at(0.7, c, 1), points_at(0.8, c, 2)
    carried = ball.transport0(x, v, c)
    assert_close(carried, oracle.transp0(x, v))
    assert_close(ball.exp0(v, c), oracle.expmap0(v))
    assert_close(ball.log0(x, c), oracle.logmap0(x))
    assert_close(ball.exp(x, carried, c), oracle.expmap(x, carried))
    assert_close(ball.log(x, y, c), oracle.logmap(x, y))


def test_gyroplane_distances(oracle, points_at, c, x):
    normals, offsets = points_at(1, 1, 1), torch.linspace(-2, 2, 20, dtype=torch.float64)
    crossings = oracle.expmap0(normals * offsets[:, None] / 2)
    expected = oracle.dist2plane(x[:, None], crossings, normals, signed=True)
    assert_close(ball.plane_distances(x, normals, offsets, c), expected, atol=1e-5, rtol=1e-5)
