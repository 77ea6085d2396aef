"""Which runs of tokens a corpus has, as a Bloom filter: it can be asked, but holds no text."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from apovae_core.text.phrases import hashed_runs
from apovae_core.text.rows import Indices, Rows

# Stored filters depend on these two.
_ORDERS = (4, 5)
_PROBES = np.array(
    [0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB, 0xD6E8FEB86659FD93], np.uint64
)
_MOST_BYTES = 2**22


@dataclass(frozen=True)
class PhraseFilter:
    bits: bytes  # with none, it has heard everything

    @classmethod
    def of(cls, rows: Rows) -> Self:
        """A byte for each different run, at which 2% of the others pass for heard."""
        groups = map(rows.padded, rows.by_length(2**16))
        runs = [hashes[present] for ids in groups for hashes, present in hashed_runs(ids, _ORDERS)]
        different = np.unique(np.concatenate(runs))
        marks = np.zeros(8 * min(len(different), _MOST_BYTES), bool)
        marks[_places(different, len(marks))] = True
        return cls(np.packbits(marks, bitorder="little").tobytes())

    def unheard(self, ids: Indices) -> Indices:
        """For each padded sentence, how many of its runs of 4 and 5 tokens the corpus lacks."""
        bits, counts = np.frombuffer(self.bits, np.uint8), np.zeros(len(ids), np.int64)
        for hashes, present in hashed_runs(ids, _ORDERS) if self.bits else ():
            byte, bit = np.divmod(_places(hashes, 8 * len(bits)), 8)
            counts += (present & ~(bits[byte] >> bit & 1).all(-1)).sum(1)
        return counts


def _places(hashes: NDArray[np.uint64], size: int) -> Indices:
    """The bits that stand for each run, along a new last axis."""
    return (hashes[..., None] * _PROBES >> np.uint64(32)).astype(np.int64) % size
