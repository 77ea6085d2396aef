"""Guides: the deep sentences whose rays a drag follows through empty space.

Few samples are deep, and those crowd into a few topics. So each sector's guide is grown, a phrase
at a time, from one of its own samples, whose place on the map it then takes.
"""

import math
from collections.abc import Container
from itertools import pairwise

import numpy as np
import torch

from apovae_core.evaluation.hierarchy import is_broken
from apovae_core.explore.atlas import GUIDE_DEPTH, SECTORS, Atlas
from apovae_core.explore.branches import branch_sentences
from apovae_core.explore.drafts import Drafter
from apovae_core.geometry.spaces import direction_of
from apovae_core.model.model import tokenised
from apovae_core.progress import Progress
from apovae_core.text.content import content_words, words

_GROWTHS = (3.0, 4.0, 5.0)
_STOPS = np.linspace(0.1, 0.95, 18)  # of the disk's radius, where a ray is tried out
_ODD_NATS_A_FLAW = 12


def grow_guides(
    drafter: Drafter, atlas: Atlas, tries: int, avoid: Container[str], progress: Progress
) -> dict[int, str]:
    """For each sector in turn, a row and the sentence to put there. Each sector needs a row."""
    guides: dict[int, str] = {}
    sectors = (atlas.angles / math.tau * SECTORS).astype(int)
    for sector in range(SECTORS):
        progress("Growing guides", sector / SECTORS)
        rows = np.flatnonzero(sectors == sector)
        seeds = rows[np.abs(atlas.depths[rows] - GUIDE_DEPTH * 0.6).argsort()[:tries]].tolist()
        grown = {row: _grow(drafter, atlas.texts[row], avoid) for row in seeds}
        best = min(grown, key=lambda row: _flaws(drafter, atlas, grown[row]))
        is_twin = grown[best] in guides.values() or grown[best] in atlas.texts
        guides[best] = atlas.texts[best] if is_twin else grown[best]
    return guides


def _grow(drafter: Drafter, text: str, avoid: Container[str]) -> str:
    while drafter.model.depth(drafter.model.encode([text])) < GUIDE_DEPTH * 0.9:
        branches = branch_sentences(drafter, text, 1, _GROWTHS)
        if not branches or branches[0] in avoid:
            break
        (text,) = branches
    return text


def _flaws(drafter: Drafter, atlas: Atlas, text: str) -> float:
    """How often a ray stands still, shrinks, drops or invents a word, or reads oddly."""
    model, network = drafter.model, drafter.model._network
    depths = torch.from_numpy(atlas.disk.depths(_STOPS))
    ray = model.decode(network.space.point(direction_of(model.encode([text])), depths))
    rungs, rows = list(dict.fromkeys(ray)), tokenised(network, dict.fromkeys(ray))
    oddness = drafter.oddness(rows.padded(np.arange(len(rows)))).sum()
    return float(
        oddness / _ODD_NATS_A_FLAW
        + 2 * max(7 - len(set(ray[::2])), 0)
        + sum(len(words(b)) < len(words(a)) for a, b in pairwise(ray))
        + sum(len(content_words(a) - content_words(b)) for a, b in pairwise(ray))
        + sum(len(content_words(rung) - content_words(text)) / 2 for rung in rungs)
        + sum(3 * is_broken(rung) for rung in rungs)
    )
