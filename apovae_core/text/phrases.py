"""How a corpus puts words together, by which a new sentence can be judged."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from apovae_core.text.rows import Indices, Rows
from apovae_core.text.vocabulary import END, PAD, UNK

_ORDERS = (3, 4, 5)
_PRIME = np.uint64(1_000_003)  # stored phrase filters depend on it
_PAIRED_WORDS = 1200  # the commonest; of rarer ones, too few pairs are seen to tell
_CHANCE = 1.4  # long sentences make any two words meet more often than independence would


class Phrases:
    def __init__(self, rows: Rows, function_words: Sequence[int]) -> None:
        self._light = [PAD, UNK, END, *function_words]
        runs, together = [], np.zeros(_PAIRED_WORDS**2)
        for ids in map(rows.padded, rows.by_length(2**16)):
            runs += [hashes[present] for hashes, present in hashed_runs(ids, _ORDERS)]
            together += np.bincount(self._pairs(ids).ravel(), minlength=len(together))
        self._known = np.sort(np.concatenate(runs))
        met = together.reshape(_PAIRED_WORDS, -1)
        expected = _CHANCE * np.outer(met.diagonal(), met.diagonal()) / len(rows)
        self._avoidance = np.log((expected + 0.5) / (met + 0.5)).clip(min=0)
        self._avoidance[PAD] = self._avoidance[:, PAD] = 0

    def clashes(self, ids: Indices) -> NDArray[np.float64]:
        """For each padded sentence, in nats, how the corpus keeps its content words apart."""
        return np.asarray(self._avoidance.ravel()[self._pairs(ids)].sum((1, 2)) / 2)

    def unheard(self, ids: Indices) -> Indices:
        """(rows, orders): each padded sentence's runs of 3, 4 and 5 tokens not in the corpus."""
        counts = []
        for hashes, present in hashed_runs(ids, _ORDERS):
            nearest = self._known[self._known.searchsorted(hashes) % len(self._known)]
            counts.append((present & (nearest != hashes)).sum(1))
        return np.stack(counts, 1)

    def _pairs(self, ids: Indices) -> Indices:
        """A number for every ordered pair of a sentence's words; the unpaired count as padding."""
        paired = np.where((ids < _PAIRED_WORDS) & ~np.isin(ids, self._light), ids, PAD)
        return np.asarray(paired[:, :, None] * _PAIRED_WORDS + paired[:, None])


def hashed_runs(
    ids: Indices, orders: Sequence[int]
) -> list[tuple[NDArray[np.uint64], NDArray[np.bool_]]]:
    """For each order, a hash of the run that ends at each token or at the sentence's end."""
    closed = np.pad(ids, ((0, 0), (0, 1)), constant_values=PAD)
    closed[np.arange(len(ids)), (ids != PAD).sum(1)] = END
    longest, time = max(orders), closed.shape[1]
    opened = np.pad(closed, ((0, 0), (longest - 1, 0)), constant_values=END).astype(np.uint64)
    hashes, runs = np.zeros(closed.shape, np.uint64), []
    for order in range(1, longest + 1):
        hashes = hashes * _PRIME + opened[:, longest - order :][:, :time]
        if order in orders:
            runs.append((hashes, closed != PAD))
    return runs
