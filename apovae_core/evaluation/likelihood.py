"""How likely a model finds a text, and how much of that goes through its latent."""

import math
from collections import defaultdict
from collections.abc import Sequence

import torch
from torch import Tensor

from apovae_core.evaluation.figures import Figures, perplexity
from apovae_core.geometry.distributions import Density, Distribution
from apovae_core.geometry.spaces import direction_of
from apovae_core.geometry.wrapped import Wrapped
from apovae_core.model.conditions import Condition
from apovae_core.model.network import Network
from apovae_core.model.posteriors import Encoding
from apovae_core.model.priors import DensePrior
from apovae_core.progress import Progress
from apovae_core.text.examples import Given
from apovae_core.text.rows import Rows

NAMES = (
    *("tokens", "reconstruction", "neg_elbo", "kl", "mi", "active_units", "ppl_elbo", "ppl_iw"),
    *("kl_dual", "mi_dual", "ppl_dual"),
)
_TOKENS_AT_ONCE, _DRAWS_AT_ONCE = 1024, 50
_ACTIVE_VARIANCE, _MEAN_DRAWS = 0.01, 128
_MI_GROUP = 256  # the estimate of mutual information cannot exceed its logarithm


def likelihood_figures(
    network: Network,
    texts: Sequence[str],
    samples: int,
    progress: Progress,
    givens: Sequence[Given] = (),
) -> Figures:
    rows = Rows(map(network.vocabulary.ids, texts))
    figures: Figures = dict.fromkeys(NAMES)
    figures["tokens"] = tokens = int(rows.lengths.sum()) + len(rows)  # each sentence's end counts
    # `tree` has no density, so its dual KL would have no valid figure beside it.
    if network.shape.posterior == "tree" or not samples:
        return figures

    found, length = measure_likelihood(network, rows, samples, progress, givens), tokens / len(rows)
    if "kl" in found:
        found["neg_elbo"] = found["reconstruction"] + found["kl"]
        found["ppl_elbo"] = perplexity(found["neg_elbo"] / length)
        found["ppl_iw"] = perplexity(found["nll_iw"] / length)
    if "kl_dual" in found:
        found["ppl_dual"] = perplexity((found["reconstruction"] + found["kl_dual"]) / length)
    if "kl_aggregate" in found and "kl_dual" in found:
        found["mi_dual"] = found["kl_dual"] - found["kl_aggregate"]
    return {name: found.get(name, figures[name]) for name in NAMES}


@torch.no_grad()
def measure_likelihood(
    network: Network, rows: Rows, samples: int, progress: Progress, givens: Sequence[Given] = ()
) -> dict[str, float]:
    """Means over the sentences, in nats, of whichever terms the model has."""
    means, done, statistics = defaultdict[str, float](float), 0, []
    device, cues = next(network.parameters()).device, network.cues(givens)
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        for group in rows.by_length(_TOKENS_AT_ONCE):
            progress("Measuring likelihood", done / rows.lengths.sum())
            done += rows.lengths[group].sum()
            ids = torch.from_numpy(rows.padded(group)).to(device)
            condition = network.condition(cues[group])
            encoding = network.encode(ids, condition=condition)
            statistics.append(encoding.statistics)
            terms = sentence_terms(network, ids, encoding, samples, condition)
            for name, values in terms.items():
                means[name] += float(values.sum()) / len(rows)
        if network.shape.has_latent:
            everything = network.posterior.given(torch.cat(statistics))
            means["active_units"] = active_units(network, everything)
            if isinstance(everything, Density):
                means["mi"] = _mutual_information(network, torch.cat(statistics))
    return dict(means)


def sentence_terms(
    network: Network,
    ids: Tensor,
    encoding: Encoding,
    samples: int,
    condition: Condition | None = None,
) -> dict[str, Tensor]:
    """Nats for each sentence, over so many draws of its posterior."""
    posterior, prior = encoding.distribution, network.prior_given(encoding.summary)
    if not (isinstance(posterior, Density) and isinstance(prior, DensePrior)):
        z, nats = posterior.sample(1), network.decoder(ids, posterior.centre, condition)
        terms = {"reconstruction": nats}
        if not network.shape.has_latent:
            terms |= {"kl": torch.zeros(()), "nll_iw": nats}
    else:
        drawn = posterior.draw(samples)
        z = drawn.z  # (samples, sentences, latent)
        nats = torch.stack([network.decoder(ids, draw, condition) for draw in z])
        log_weights = -prior.log_ratio(drawn) - nats
        terms = {
            "reconstruction": nats.mean(0),
            "kl": prior.kl(posterior, drawn).mean(0),
            "nll_iw": math.log(samples) - log_weights.logsumexp(0),
        }
    for name, critic in (("kl_dual", network.critic), ("kl_aggregate", network.aggregate_critic)):
        if critic and prior and network.shape.divergence != "wasserstein":
            chunks = z.split(_DRAWS_AT_ONCE)
            bounds = [critic.dual_kl(c, prior.sample_like(c), encoding.summary) for c in chunks]
            terms[name] = torch.cat(bounds).mean(0)
    return terms


def active_units(network: Network, posteriors: Distribution) -> int:
    """Coordinates whose posterior mean varies from sentence to sentence."""
    space, centres = network.space, posteriors.centre
    if network.shape.posterior == "tree":  # only the direction is learned; an even spread gives 1
        units = direction_of(centres) * math.sqrt(network.shape.latent)
    elif isinstance(posteriors, Wrapped) and space.curvature:
        # The same draws for every sentence, or their noise alone would pass for activity.
        generator = torch.Generator().manual_seed(0)
        noise = torch.randn(_MEAN_DRAWS // 2, network.shape.latent, generator=generator)
        units = posteriors.mean_step(noise.to(centres)) / 2  # log₀, as in the paper
    else:
        units = space.coordinates(centres)
    return int((units.var(0, correction=0) > _ACTIVE_VARIANCE).sum())


def _mutual_information(network: Network, statistics: Tensor) -> float:
    """E log q(z|x) - E log q(z), with q(z) the mean over a random group of sentences."""
    gains, groups = [], max(len(statistics) // _MI_GROUP, 1)
    for group in torch.randperm(len(statistics)).tensor_split(groups):
        q = network.posterior.given(statistics[group[:_MI_GROUP]])
        assert isinstance(q, Density)
        z, own, _ = q.draw()
        densities = q.log_density(z[:, None]).diagonal_scatter(own)  # (draws, sentences)
        gains.append(own - densities.logsumexp(1) + math.log(len(densities)))
    return float(torch.cat(gains).mean())
