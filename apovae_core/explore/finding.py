"""Finding a map's sentences: by their words, their meaning, or their place in the hierarchy."""

import numpy as np
import pandas as pd
import regex
import torch
from numpy.typing import NDArray
from torch import Tensor

from apovae_core.explore.atlas import Atlas
from apovae_core.explore.layout import Floats
from apovae_core.geometry.spaces import direction_of
from apovae_core.model.model import rooted_space
from apovae_core.text.rows import Indices

Mask = NDArray[np.bool_]

_ROWS_AT_ONCE = 16_384
_KIN_LIKENESS = 0.3  # the least cosine between a sentence's direction and a relative's
_KIN_GAP = 0.9  # an ancestor's depth over its descendant's, at most
# Scripts without spaces have no start of a word to look for.
_WORD_START = r"(?<![\p{Latin}\p{Greek}\p{Cyrillic}\d])"


def with_words(atlas: Atlas, query: str) -> Mask:
    """Sentences in which every word of the query begins a word, in any order and letter case."""
    rows: Indices = np.arange(len(atlas))
    for word in query.split():
        start = _WORD_START if word[0].isalnum() and regex.match(r"\p{Cased}|\d", word) else ""
        search = regex.compile(start + regex.escape(word), regex.IGNORECASE).search
        rows = rows[np.array([search(atlas.texts[row]) is not None for row in rows], bool)]
    return np.isin(np.arange(len(atlas)), rows)


def likeness(atlas: Atlas, z: Tensor) -> Floats:
    """The cosine between each sentence's direction and a point's: meaning, whatever the depth."""
    direction = direction_of(z).float()
    parts = [part.float() @ direction for part in atlas.directions.split(_ROWS_AT_ONCE)]
    return torch.cat(parts).double().clamp(-1, 1).numpy()


def best(scores: Floats, among: Mask, count: int) -> Indices:
    """The rows with the highest scores, highest first."""
    return np.asarray(pd.Series(scores)[among].nlargest(count).index, np.int64)


class Relatives:
    """A point's relatives among the rows of a map."""

    def __init__(self, atlas: Atlas, z: Tensor, among: Mask) -> None:
        space = rooted_space(atlas.model)
        self._depth, self._depths, self._among = float(space.depth(z)), atlas.depths, among
        self.likeness = likeness(atlas, z)
        # Two depths and the angle between them fix a distance, so two dimensions are enough.
        cosines = torch.from_numpy(self.likeness)
        directions = torch.stack([cosines, (1 - cosines.square()).sqrt()], -1)
        others = space.point(directions, torch.from_numpy(atlas.depths))
        here = space.from_origin(torch.tensor([self._depth, 0], dtype=torch.float64))
        self.distances: Floats = space.distance(here, others).numpy()

    def neighbours(self, count: int) -> Indices:
        return best(-self.distances, self._among, count)

    def ancestors(self, count: int) -> Indices:
        """Shallower sentences in nearly the same direction, from the root outward."""
        return self._kin(self._depths <= _KIN_GAP * self._depth, count)

    def descendants(self, count: int) -> Indices:
        return self._kin(_KIN_GAP * self._depths >= self._depth, count)

    def _kin(self, at_depth: Mask, count: int) -> Indices:
        alike = self.likeness >= _KIN_LIKENESS
        rows = best(self.likeness, self._among & at_depth & alike, count)
        return rows[self._depths[rows].argsort()]
