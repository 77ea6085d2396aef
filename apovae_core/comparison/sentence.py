"""What one model makes of one sentence, to be set beside another's."""

from dataclasses import dataclass

import torch

from apovae_core.evaluation.figures import Figures
from apovae_core.evaluation.likelihood import likelihood_figures
from apovae_core.explore.rays import ray_points, require_readable
from apovae_core.geometry.distributions import Density
from apovae_core.model.model import Model, tokenised
from apovae_core.progress import silent

_SAMPLES, _DRAWS, _RAY_STEPS = 20, 3, 6


@dataclass(frozen=True)
class Account:
    unknown: list[str]
    figures: Figures
    reconstruction: str | None = None
    depth: float | None = None
    ray: tuple[str, ...] = ()
    draws: tuple[str, ...] = ()  # decoded from random points of its posterior


@torch.no_grad()
def account_of(model: Model, sentence: str) -> Account:
    network = model._network
    require_readable(model, sentence)
    unknown = network.vocabulary.unknown(sentence)
    figures = likelihood_figures(network, [network.vocabulary.respaced(sentence)], _SAMPLES, silent)
    if not network.shape.has_latent:
        return Account(unknown, figures)
    ids = torch.from_numpy(tokenised(network, [sentence]).padded(torch.arange(1).numpy()))
    posterior = network.encode(ids, condition=model._condition).distribution
    has_depth = network.shape.has_depth
    z = posterior.centre[0]
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        draws = model.decode(posterior.sample(_DRAWS)) if isinstance(posterior, Density) else []
    return Account(
        unknown,
        figures,
        reconstruction=model.decode(z)[0],
        depth=float(model.depth(z)) if has_depth else None,
        ray=tuple(model.decode(ray_points(model, z, _RAY_STEPS))) if has_depth else (),
        draws=tuple(draws),
    )
