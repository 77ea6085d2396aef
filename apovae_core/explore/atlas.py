"""Sentences laid out on the disk, with their topics and the guides that a drag follows."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from apovae_core.explore.disk import Disk, Places
from apovae_core.explore.layout import Compass, Dendrogram, Floats
from apovae_core.explore.topics import Topic, name_topics, themes
from apovae_core.geometry.spaces import RootedSpace, direction_of
from apovae_core.model.model import Model, centres, tokenised
from apovae_core.progress import Progress, in_chunks, silent
from apovae_core.text.information import DEEP
from apovae_core.text.rows import Indices

SECTORS = 120
GUIDE_DEPTH = 0.7 * DEEP  # deep enough to keep growing until a drag is almost at the rim
MOST_LEAVES = 3000  # of a larger text a sample is clustered, and the rest placed by it
_TOPICS_BY_LEVEL = (14, 48, 160)
_SENTENCES_AT_ONCE = 4096


@dataclass(frozen=True, eq=False)
class Atlas:
    model: Model
    texts: Sequence[str]
    lengths: Indices
    depths: Floats
    directions: Tensor  # float16, so that a million fit
    angles: Floats
    compass: Compass
    topics: list[list[Topic]]  # from coarse to fine
    guides: list[str]  # for each sector of the disk, the deep sentence whose direction it has
    labels: Sequence[str] = ()  # of a transfer model's samples: the one each was written for

    def __len__(self) -> int:
        return len(self.texts)

    @property
    def disk(self) -> Disk:
        return Disk.holding(self.model, float(self.depths.max()))

    @property
    def places(self) -> Places:
        """On the disk; NaN for a sphere's sentences, which have none."""
        if not self.model._network.shape.has_depth:
            return np.full(len(self), complex(math.nan, math.nan))
        return self.disk.places(self.depths, self.angles)

    def points(self, rows: Indices) -> Tensor:
        directions = direction_of(self.directions[rows].double())
        if not isinstance(space := self.model._network.space, RootedSpace):
            return directions
        return space.point(directions, torch.from_numpy(self.depths[rows]))

    def guide_at(self, angle: float) -> str:
        return self.guides[math.floor(angle / math.tau * SECTORS) % SECTORS]

    def span(self, topic: Topic) -> tuple[float, float]:
        """The angles between which a topic lies."""
        slot = math.tau / len(self.compass)
        return topic.start * slot, topic.end * slot

    def topic_numbers(self, level: int = 0) -> Indices:
        starts = [self.span(topic)[0] for topic in self.topics[level]]
        return np.searchsorted(starts, self.angles, "right") - 1


def map_sentences(model: Model, texts: Sequence[str], progress: Progress = silent) -> Atlas:
    progress("Finding topics", 0)
    sample = np.random.default_rng(0).permutation(len(texts))[:MOST_LEAVES]
    # In an order of their own, so that a small file's map does not depend on the order of its rows.
    leaves, topics = arrange(model, sorted({texts[i] for i in sample}))
    return lay_out(model, texts, topics, Compass(model.encode(leaves)), progress)


def arrange(model: Model, texts: Sequence[str]) -> tuple[list[str], list[list[Topic]]]:
    """The texts in their order around the disk, and the topics of that order."""
    tree = Dendrogram(model.encode(texts), themes(texts))
    leaves = [texts[i] for i in tree.order]
    coarsest = min(_TOPICS_BY_LEVEL[0], math.isqrt(len(texts)))
    finer = [count for count in _TOPICS_BY_LEVEL[1:] if count <= len(texts) // 4]
    return leaves, [name_topics(leaves, tree.cut(count)) for count in (coarsest, *finer)]


def lay_out(
    model: Model,
    texts: Sequence[str],
    topics: list[list[Topic]],
    compass: Compass | None = None,
    progress: Progress = silent,
) -> Atlas:
    """With no compass, the texts are already in their order around the disk."""
    network, count = model._network, len(texts)
    lengths, depths, angles = np.empty(count, np.int64), np.empty(count), np.empty(count)
    directions = torch.empty(count, network.shape.latent, dtype=torch.float16)
    for chunk in in_chunks(range(count), _SENTENCES_AT_ONCE, progress, "Placing sentences"):
        part = slice(chunk[0], chunk[-1] + 1)
        rows = tokenised(network, texts[part])
        z = centres(network, rows, network.shape.max_length, model._condition)
        lengths[part], depths[part] = rows.lengths, network.space.depth(z).numpy()
        directions[part] = direction_of(z)
        if compass:
            angles[part] = compass.angles(z)
    if not compass:
        compass = Compass(directions)
        angles = compass.angles_in_slots(directions, np.arange(count))
    guides = [texts[row] for row in guide_rows(angles, depths)]
    return Atlas(model, texts, lengths, depths, directions, angles, compass, topics, guides)


def guide_rows(angles: Floats, depths: Floats) -> Indices:
    """For each sector, the sentence in or near it whose depth suits a guide best."""
    rows = np.arange(0, len(angles), len(angles) // 20_000 + 1)
    middles = (np.arange(SECTORS) + 0.5) / SECTORS
    apart = np.abs((angles[rows] / math.tau - middles[:, None] + 0.5) % 1 - 0.5) * SECTORS
    misfit = np.abs(depths[rows] - GUIDE_DEPTH) + np.maximum(apart - 0.5, 0)
    fittest: Indices = rows[misfit.argmin(1)]
    return fittest
