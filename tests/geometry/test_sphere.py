"""The sphere, and the von Mises-Fisher distribution against its Bessel-function formulas."""

import math

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import vonmises_fisher
from torch.testing import assert_close

from apovae_core.explore.paths import analogy
from apovae_core.geometry.spaces import Sphere, direction_of
from apovae_core.geometry.vmf import VonMisesFisher

SEEDS = st.integers(0, 10_000)


def points(count, size, seed=0):
    return direction_of(torch.randn(count, size, generator=torch.manual_seed(seed)).double())


@given(SEEDS, st.integers(2, 40), st.floats(0, 1))
def test_a_geodesic_stays_on_the_sphere_and_divides_the_distance(seed, size, t):
    (a, b), space = points(2, size, seed), Sphere()
    between = space.geodesic(a, b, torch.tensor([t], dtype=torch.float64))
    assert float(between.norm()) == pytest.approx(1)
    whole = math.acos(a @ b)
    parts = [float(space.distance(between, end)) for end in (a, b)]
    assert parts == pytest.approx([t * whole, (1 - t) * whole], abs=1e-7)


@given(SEEDS)
def test_an_analogy_keeps_the_steps_length_and_its_angle_to_the_way(seed):
    (a, b, c), space = points(3, 5, seed), Sphere()
    assert_close(space.distance(c, analogy(space, a, b, c)), space.distance(a, b))
    assert_close(analogy(space, a, b, a), b)
    assert_close(analogy(space, a, c, c), 2 * (a @ c) * c - a)  # onward along the same circle


@pytest.mark.parametrize(("kappa", "kl"), [(15, 2.745), (20, 4.246), (25, 5.755)])
def test_kl_from_the_uniform_distribution(kappa, kl):
    q = VonMisesFisher(points(1, 32)[0], kappa)
    assert q.kl_from_uniform == pytest.approx(kl, abs=1e-3)
    assert float(q.log_density(q.sample(20_000)).mean()) == pytest.approx(kl, abs=0.06)


@pytest.mark.parametrize(("size", "kappa"), [(2, 1), (3, 50), (50, 35), (200, 5000)])
def test_density_and_draws_are_scipys(size, kappa):
    mean, z = points(1, size)[0], points(5, size, 1)
    q, theirs = VonMisesFisher(mean, kappa), vonmises_fisher(mean.numpy(), kappa, seed=0)
    log_area = math.log(2) + size / 2 * math.log(math.pi) - math.lgamma(size / 2)
    assert_close(q.log_density(z) - log_area, torch.from_numpy(theirs.logpdf(z.numpy())))
    drawn = q.sample(10_000)
    assert_close(drawn.norm(dim=1), torch.ones(10_000).double())
    assert_close(drawn.mean(0), torch.from_numpy(theirs.rvs(10_000)).mean(0), atol=0.03, rtol=0)
