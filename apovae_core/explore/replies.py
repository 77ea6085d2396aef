"""Candidate replies to a context, each with its point."""

from collections import Counter
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from apovae_core.errors import require_between
from apovae_core.explore.drafts import Draft, Drafter
from apovae_core.geometry.spaces import direction_of
from apovae_core.model.model import Model, require_task
from apovae_core.model.posteriors import TreePosterior
from apovae_core.text.examples import Given

MOST_REPLIES = 100
_DRAFTS_EACH = 16
_DARING = 0.5
_SIZES = 0.03, 0.7  # the quantiles of its corpus's turns between which replies are spread
_OVERLAP_COST = 2.0  # nats a token, for a draft whose word pairs earlier replies all have


class Replies(NamedTuple):
    z: Tensor
    texts: list[str]  # each is what its point decodes to, in this context


def replies_to(model: Model, given: Given, count: int, seed: int) -> Replies:
    """The paper's models decode draws from their prior. `tree`'s run from bland to specific."""
    require_task(model, "dialogue")
    require_between("n", count, 1, MOST_REPLIES)
    told, posterior = model._given(given), model._network.posterior
    if isinstance(posterior, TreePosterior):
        z = told.encode(_drafted(Drafter(told, seed), posterior, count))
        z = z[told.depth(z).argsort(stable=True)]
    else:
        z = told._from_prior(count, torch.Generator().manual_seed(seed))
    return Replies(z, told.decode(z))


def _drafted(drafter: Drafter, posterior: TreePosterior, count: int) -> list[str]:
    """In a random direction the decoder has only the context and the depth to go by."""
    network = drafter.model._network
    shares = np.interp(np.arange(count) + 0.5, (0, count), _SIZES)
    sizes = torch.from_numpy(np.quantile(network.scale.corpus_sizes, shares))
    steps = torch.randn(count, network.shape.latent, generator=drafter.generator).double()
    z = posterior.space.point(direction_of(steps), posterior.table.depth_at(sizes))
    said: Counter[tuple[int, int]] = Counter()

    def merit(draft: Draft) -> float:
        pairs = list(pairwise(draft.ids))
        overlap = sum(said[pair] for pair in pairs) / len(pairs) if pairs else 0
        return draft.score - _OVERLAP_COST * overlap

    texts = []
    for drafts in drafter.drafts(z, _DRAFTS_EACH, _DARING):
        best = max(drafts, key=merit)
        said.update(pairwise(best.ids))
        texts.append(drafter.text(best))
    return texts
