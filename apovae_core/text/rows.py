"""Many sentences of token ids, held in one array."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from apovae_core.text.vocabulary import PAD

Indices = NDArray[np.int64]


class Rows:
    def __init__(self, rows: Iterable[Sequence[int]]) -> None:
        lengths: list[int] = []

        def counted() -> Iterator[Sequence[int]]:
            for row in rows:
                lengths.append(len(row))
                yield row

        # The last id is what `padded` reads past the end of a row.
        self._ids = np.fromiter(chain(chain.from_iterable(counted()), [PAD]), np.int32)
        self.lengths = np.array(lengths, np.int64)
        self._starts = np.cumsum(self.lengths) - self.lengths

    def __len__(self) -> int:
        return len(self.lengths)

    def padded(self, indices: Indices) -> Indices:
        """(rows, longest), and at least one column."""
        lengths = self.lengths[indices, None]
        columns = np.arange(max(lengths.max(), 1))
        where = np.where(columns < lengths, self._starts[indices, None] + columns, -1)
        return self._ids[where].astype(np.int64)

    def totals(self, values: NDArray[np.float64]) -> NDArray[np.float64]:
        """For each row, the sum of its tokens' values."""
        running = np.concatenate([[0.0], np.cumsum(values[self._ids])])
        totals: NDArray[np.float64] = running[self._starts + self.lengths] - running[self._starts]
        return totals

    def by_length(self, tokens: int) -> Iterator[Indices]:
        """Every row once, in groups of like length that pad to about so many tokens."""
        order = np.argsort(-self.lengths, kind="stable")
        while len(order):
            count = max(tokens // max(self.lengths[order[0]], 1), 1)
            yield order[:count]
            order = order[count:]
