"""A corpus's runs of three to five tokens, by which a new sentence's phrasing can be judged."""

import numpy as np
from numpy.typing import NDArray

from apovae_core.text.rows import Indices, Rows
from apovae_core.text.vocabulary import END, PAD

_ORDERS = (3, 4, 5)
_PRIME = np.uint64(1_000_003)


class Phrases:
    def __init__(self, rows: Rows) -> None:
        found = [
            hashes[present]
            for group in rows.by_length(2**18)
            for hashes, present in _runs(rows.padded(group))
        ]
        self._known = np.sort(np.concatenate(found))

    def unheard(self, ids: Indices) -> Indices:
        """(rows, orders): how many runs of each padded sentence the corpus lacks."""
        counts = []
        for hashes, present in _runs(ids):
            nearest = self._known[self._known.searchsorted(hashes) % len(self._known)]
            counts.append((present & (nearest != hashes)).sum(1))
        return np.stack(counts, 1)


def _runs(ids: Indices) -> list[tuple[NDArray[np.uint64], NDArray[np.bool_]]]:
    """For each order, a hash of the run that ends at each token or at the sentence's end."""
    closed = np.pad(ids, ((0, 0), (0, 1)), constant_values=PAD)
    closed[np.arange(len(ids)), (ids != PAD).sum(1)] = END
    longest, time = max(_ORDERS), closed.shape[1]
    opened = np.pad(closed, ((0, 0), (longest - 1, 0)), constant_values=END).astype(np.uint64)
    hashes, runs = np.zeros(closed.shape, np.uint64), []
    for order in range(1, longest + 1):
        hashes = hashes * _PRIME + opened[:, longest - order :][:, :time]
        if order in _ORDERS:
            runs.append((hashes, closed != PAD))
    return runs
