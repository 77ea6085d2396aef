"""Gives a model's opening map other guides: the deep sentences that a free drag heads for.

    python scripts/choose_guides.py captions scripts/captions_guides.txt

Each sector gets a sentence that resembles its samples and whose ray reads well.
"""

import argparse
import math
from dataclasses import replace
from itertools import pairwise

import numpy as np
import torch
from scipy.optimize import linear_sum_assignment

import apovae_core
from apovae_core.evaluation.hierarchy import is_broken
from apovae_core.explore.atlas import SECTORS, Atlas
from apovae_core.explore.layout import Floats
from apovae_core.explore.opening import read_opening_map, store_opening_map
from apovae_core.geometry.spaces import direction_of
from apovae_core.model.model import rooted_space
from apovae_core.text.content import content_words, words

STOPS = 27
QUICK_RADII = torch.arange(4, 10).double() / 10
FLAW_COST, TWIN_COST, TOPIC_GAIN = 0.1, 0.3, 0.6


def flaws(atlas: Atlas, text: str) -> int:
    """How often a ray stands still, shrinks, breaks off, drops or invents a word, or strays."""
    model = atlas.model
    direction = direction_of(model.encode([text]))
    depths = torch.linspace(0.3, atlas.disk.reach, STOPS)
    ray = model.decode(rooted_space(model).point(direction, depths))
    # A quick drag skips rungs, and those that it does show must still belong together.
    quick = model.decode(direction * QUICK_RADII[:, None] / math.sqrt(model.curvature))
    rungs = list(dict.fromkeys(ray))
    return (
        3 * (text not in ray)
        + 2 * max(8 - len(set(ray[: 2 * STOPS // 3])), 0)
        + sum(len(words(b)) < len(words(a)) - 1 for a, b in pairwise(ray))
        + sum(len(content_words(a) - content_words(b)) for a, b in pairwise(ray[1:]))
        + sum(len(content_words(rung) - content_words(text) - {"people"}) for rung in rungs)
        + sum(3 * is_broken(rung) for rung in rungs)
        + sum(20 * content_words(a).isdisjoint(content_words(b)) for a, b in pairwise(quick))
    )


def fits(atlas: Atlas, texts: list[str]) -> Floats:
    """(sectors, texts): likeness to a sector's samples, and a gain for naming its topic."""
    sectors = (atlas.angles / math.tau * SECTORS).astype(int)
    rows = [np.flatnonzero(sectors == sector) for sector in range(SECTORS)]
    means = direction_of(torch.stack([atlas.directions[each].double().mean(0) for each in rows]))
    likeness = (means @ direction_of(atlas.model.encode(texts)).T).numpy()
    topics = [atlas.topics[0][atlas.topic_numbers()[each[len(each) // 2]]] for each in rows]
    named = [[len(content_words(t.name) & content_words(text)) for text in texts] for t in topics]
    return np.asarray(likeness + TOPIC_GAIN * np.sqrt(named))


def main() -> None:
    parser = argparse.ArgumentParser(description="Choose a model's guides from a file.")
    parser.add_argument("model")
    parser.add_argument("sentences", help=f"at least {SECTORS // 2}, of about twenty words")
    arguments = parser.parse_args()
    atlas = read_opening_map(apovae_core.load(arguments.model))
    texts = apovae_core.read(arguments.sentences)["text"].tolist()
    merits = fits(atlas, texts) - FLAW_COST * np.array([flaws(atlas, text) for text in texts])
    _, chosen = linear_sum_assignment(np.hstack([merits, merits - TWIN_COST]), maximize=True)
    store_opening_map(replace(atlas, guides=[texts[i % len(texts)] for i in chosen]))


if __name__ == "__main__":
    main()
