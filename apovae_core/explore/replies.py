"""Candidate replies to a context, each with its point."""

from collections import Counter
from dataclasses import replace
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
from apovae_core.text.rows import Rows

MOST_REPLIES = 100
_POINTS_EACH, _DRAFTS_EACH = 2, 12  # for a reply, and at a point
_FINALISTS_EACH = 8
_TEMPERATURE, _FLOOR = 0.7, 0.05
_SIZES = 0.03, 0.5  # the quantiles of its corpus's turns between which the points are spread
_UNHEARD_COST = 4.0  # nats for a run of tokens that the training text lacks
_TOKENS_AT_ONCE = 256  # so few that little is padded
# In nats a token.
_OVERLAP_COST = 1.5  # for a draft whose word pairs earlier replies all have
_LENGTH_GAIN = 0.08  # for each token, or the shortest would always win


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
    points = _POINTS_EACH * count
    shares = np.interp(np.arange(points) + 0.5, (0, points), _SIZES)
    sizes = torch.from_numpy(np.quantile(network.scale.corpus_sizes, shares))
    z = _anywhere(drafter, posterior, sizes)
    groups = drafter.drafts(z, _DRAFTS_EACH, 0, _TEMPERATURE, _FLOOR)
    # In one pool: where a context has no good long reply, a short one is better than a bad one.
    pool = {tuple(draft.ids): draft for group in groups for draft in group}
    rows = Rows(pool)
    unheard = drafter.model._phrases.unheard(rows.padded(np.arange(len(rows))))
    gains = _LENGTH_GAIN * rows.lengths - _UNHEARD_COST * unheard / (rows.lengths + 1)
    wording: dict[tuple[int, ...], float] = dict(zip(pool, gains.tolist(), strict=True))

    def worth(draft: Draft) -> float:
        return draft.score + wording[tuple(draft.ids)]

    ranked = sorted(pool.values(), key=worth, reverse=True)
    finalists = _judged_again(drafter, posterior, ranked[: _FINALISTS_EACH * count])
    said, chosen = Counter[tuple[int, int]](), list[Draft]()

    def is_word(token: int) -> bool:
        return network.vocabulary.words[token][-1].isalnum()

    def merit(draft: Draft) -> tuple[bool, float]:
        pairs = list(pairwise(draft.ids))
        overlap = sum(said[pair] for pair in pairs) / len(pairs) if pairs else 0
        is_fresh = all(draft.ids != other.ids for other in chosen)
        stutters = any(a == b or not (is_word(a) or is_word(b)) for a, b in pairs)
        return is_fresh and not stutters, worth(draft) - _OVERLAP_COST * overlap

    for _ in range(count):
        chosen.append(max(finalists, key=merit))
        said.update(pairwise(chosen[-1].ids))
    return list(map(drafter.text, chosen))


@torch.inference_mode()
def _judged_again(drafter: Drafter, posterior: TreePosterior, drafts: list[Draft]) -> list[Draft]:
    """A draft owes some of its score to the direction that it was written in, so try another."""
    network, table = drafter.model._network, posterior.table
    rows, told = Rows(draft.ids for draft in drafts), drafter.model._condition
    nats = np.empty(len(rows))
    for group in rows.by_length(_TOKENS_AT_ONCE):
        ids = torch.from_numpy(rows.padded(group))
        z = _anywhere(drafter, posterior, table.size(ids))
        nats[group] = network.decoder(ids, z, told and told.for_rows(len(ids))).numpy()
    scores = (-nats / (rows.lengths + 1)).tolist()
    return [replace(d, score=min(d.score, s)) for d, s in zip(drafts, scores, strict=True)]


def _anywhere(drafter: Drafter, posterior: TreePosterior, sizes: Tensor) -> Tensor:
    """Points of those sizes, in random directions."""
    latent = drafter.model._network.shape.latent
    steps = torch.randn(len(sizes), latent, generator=drafter.generator).double()
    return posterior.space.point(direction_of(steps), posterior.table.depth_at(sizes))
