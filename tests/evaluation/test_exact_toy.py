"""The estimators, on models with two latent dimensions, whose likelihood a grid sums exactly."""

import math

import pytest
import torch

import apovae_core
from apovae_core.evaluation.likelihood import likelihood_figures
from apovae_core.model.model import tokenised
from apovae_core.progress import silent

TEXTS = ["red fox", "blue owl", "big red owl", "fox"]


def grid(space):
    """Points, and the volume of each one's cell as the densities count it."""
    angles = torch.arange(120).double() * math.tau / 120
    circle = torch.stack([angles.cos(), angles.sin()], -1)
    if space.name == "sphere":
        return circle, torch.full((120,), 1 / 120).double()
    k, depths = math.sqrt(space.curvature), (torch.arange(120).double()[:, None] + 0.5) / 20
    radii = torch.sinh(k * depths) / k if k else depths
    return space.point(circle, depths).flatten(0, 1), (radii / 20 * math.tau / 120).repeat(
        1, 120
    ).flatten()


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("vae", {}),
        ("p-vae", {}),
        ("vmf-vae", dict(kappa=2)),
        ("apo-vae", dict(divergence="exact")),
        ("apo-vae-vamp", dict(divergence="exact", kl_delay=0.4)),
    ],
)
def test_estimates_match_the_exact_sums(name, settings, small_recipe, tmp_path):
    small = dict(latent=2, prior_scale=1, beta=0.3, map_size=1, width=8, hidden=16, dropout=0)
    settings = small_recipe(name) | small | dict(cooldown=0.5) | settings
    network = apovae_core.train(TEXTS, tmp_path, recipe=name, settings=settings, steps=120)._network
    z, volumes = grid(network.space)
    ids = torch.from_numpy(tokenised(network, TEXTS).padded([0, 1, 2, 3]))
    nats = torch.stack([network.decoder(row.expand(len(z), -1), z) for row in ids], 1)
    log_prior = network.prior.log_density(z)[:, None]
    log_q = network.encode(ids).distribution.log_density(z[:, None])
    mass = log_q.exp() * volumes[:, None]  # (cells, sentences)
    assert float(log_prior[:, 0].exp() @ volumes) == pytest.approx(1, abs=0.01)

    def mean(values):
        return float((mass * values).sum(0).mean())

    log_likelihood = (log_prior - nats + volumes[:, None].log()).logsumexp(0).sum()
    kl, tokens = mean(log_q - log_prior), 12
    information = mean(log_q - (log_q.logsumexp(1, keepdim=True) - math.log(4)))
    assert information > 0.1  # or the toy would test nothing
    found = likelihood_figures(network, TEXTS * 60, 150, silent)
    assert found["kl"] == pytest.approx(kl, abs=0.03)
    assert found["neg_elbo"] == pytest.approx(mean(nats) + kl, abs=0.03)
    assert found["mi"] == pytest.approx(information, abs=0.12)
    exact = math.exp(-log_likelihood / tokens)
    assert found["ppl_iw"] == pytest.approx(exact, rel=0.02)
    assert found["ppl_elbo"] > exact
