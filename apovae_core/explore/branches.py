"""Branches: more specific sentences that keep what a given one says."""

from collections import Counter

import torch

from apovae_core.explore.drafts import Drafter
from apovae_core.geometry.spaces import direction_of
from apovae_core.model.model import rooted_space
from apovae_core.model.posteriors import TreePosterior

_GROWTHS = (2.0, 2.7, 3.4, 4.2)  # sizes by which a sentence grows when it gains a phrase
_LEAST_DRAFTS = 32
_DARING = 0.25  # low, or a stock phrase wins whether it suits the sentence or not


def branch_sentences(drafter: Drafter, sentence: str, count: int) -> list[str]:
    """Up to `count` deeper sentences with this one's content words, and some of their own."""
    model, network = drafter.model, drafter.model._network
    space = rooted_space(model)
    z, growth = model.encode([sentence]), torch.tensor(_GROWTHS, dtype=torch.float64)
    depth = model.depth(z)
    if isinstance(network.posterior, TreePosterior):
        table = network.posterior.table
        deeper = table.depth_at(table.size_at(depth) + growth)
    else:
        deeper = depth * (1 + growth / 10)
    points = space.point(direction_of(z), deeper)
    groups = drafter.drafts(points, _LEAST_DRAFTS + 2 * count, _DARING)

    kept, taken = drafter.content(network.vocabulary.typed_ids(sentence)), Counter[int]()
    branches = []
    for draft in sorted((draft for group in groups for draft in group), key=lambda d: -d.score):
        added = draft.content - kept
        # Two branches differ in most of what they add.
        is_new = 2 * (added & taken).total() < added.total()
        if kept <= draft.content and is_new and not added & kept and max(added.values()) == 1:
            branches.append(drafter.text(draft))
            taken += added
    branches = drafter.reconstructing(branches[: 2 * count])
    is_deeper = (model.depth(model.encode(branches)) > depth).tolist()
    return [text for text, passes in zip(branches, is_deeper, strict=True) if passes][:count]
