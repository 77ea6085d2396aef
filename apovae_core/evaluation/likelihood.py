"""Likelihood figures, for a posterior and a prior that have densities."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor

from apovae_core.evaluation.hierarchy import Figures
from apovae_core.geometry.spaces import direction_of
from apovae_core.geometry.wrapped import WrappedNormal
from apovae_core.model.network import Network
from apovae_core.model.priors import NormalPrior
from apovae_core.progress import Progress
from apovae_core.text.rows import Rows

NAMES = ("kl", "kl_dual", "mi", "active_units", "ppl_elbo", "ppl_iw", "ppl_dual")
_TOKENS_AT_ONCE = 1024
_ACTIVE_VARIANCE = 0.01
_MI_GROUP = 256  # the estimate of mutual information cannot exceed its logarithm


@torch.no_grad()
def likelihood_figures(
    network: Network, texts: Sequence[str], samples: int, progress: Progress
) -> Figures:
    rows = Rows(map(network.vocabulary.ids, texts))
    tokens = int(rows.lengths.sum()) + len(rows)  # each sentence's end counts
    if network.shape.posterior == "tree" or not isinstance(network.prior, NormalPrior):
        return {"tokens": tokens, **dict.fromkeys(NAMES)}

    totals = dict.fromkeys(("reconstruction", "kl", "kl_dual", "nll_iw"), 0.0)
    posteriors: list[WrappedNormal] = []
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        for group in rows.by_length(_TOKENS_AT_ONCE):
            progress("Measuring likelihood", sum(len(q.anchor) for q in posteriors) / len(rows))
            ids = torch.from_numpy(rows.padded(group))
            encoding = network.posterior(ids)
            posteriors.append(posterior := encoding.distribution)
            z = posterior.sample(samples)  # (samples, sentences, latent)
            reconstruction = torch.stack([network.decoder(ids, draw) for draw in z])
            log_ratio = posterior.log_density(z) - network.prior.like(z).log_density(z)
            dual = network.critic.dual_kl(z, network.prior.sample_like(z), encoding.summary)
            log_likelihood = (-reconstruction - log_ratio).logsumexp(0) - math.log(samples)
            totals["reconstruction"] += float(reconstruction.mean(0).sum())
            totals["kl"] += float(log_ratio.mean(0).sum())
            totals["kl_dual"] += float(dual.mean(0).sum())
            totals["nll_iw"] -= float(log_likelihood.sum())
        anchors = torch.cat([q.anchor for q in posteriors])
        shifts = torch.cat([q.shift for q in posteriors])
        everything = WrappedNormal(network.space, anchors, shifts, posteriors[0].mixing)
        information = _mutual_information(everything)

    return {
        "tokens": tokens,
        "kl": totals["kl"] / len(rows),
        "kl_dual": totals["kl_dual"] / len(rows),
        "mi": information,
        "active_units": active_units(network, everything.centre),
        "ppl_elbo": _perplexity(totals["reconstruction"] + totals["kl"], tokens),
        "ppl_iw": _perplexity(totals["nll_iw"], tokens),
        "ppl_dual": _perplexity(totals["reconstruction"] + totals["kl_dual"], tokens),
    }


def active_units(network: Network, centres: Tensor) -> int:
    """Coordinates that vary from sentence to sentence."""
    if network.shape.posterior == "tree":  # only the direction is learned; an even spread gives 1
        units = direction_of(centres) * math.sqrt(network.shape.latent)
    else:  # the paper's units: log₀(z), which is half a step
        units = network.space.to_origin(centres) / 2
    return int((units.var(0, correction=0) > _ACTIVE_VARIANCE).sum())


def _mutual_information(posteriors: WrappedNormal) -> float:
    """E log q(z|x) - E log q(z), with q(z) the mean over a random group of sentences."""
    gains = []
    for group in torch.randperm(len(posteriors.anchor)).split(_MI_GROUP):
        anchor, shift = posteriors.anchor[group], posteriors.shift[group]
        q = WrappedNormal(posteriors.space, anchor, shift, posteriors.mixing)
        densities = q.log_density(q.sample()[:, None])  # (draws, sentences)
        gains.append(densities.diagonal() - densities.logsumexp(1) + math.log(len(group)))
    return float(torch.cat(gains).mean())


def _perplexity(nats: float, tokens: int) -> float:
    return math.exp(min(nats / tokens, 700))
