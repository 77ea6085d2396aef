"""An interpolated n-gram model with modified Kneser-Ney smoothing (Chen and Goodman, 1998).

KenLM's estimator is not in its Python package, and NLTK has neither this smoothing nor the speed.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from apovae_core.text.rows import Indices
from apovae_core.text.vocabulary import END, PAD

_START = PAD  # which is no word, and so is free to open a sentence
_FALLBACK = np.array([0, 0.5, 1, 1.5])  # KenLM's discounts, for a text too small to estimate them

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class _Order:
    keys: Indices  # sorted: the number of an n-gram's context · words + its last word
    own: Floats  # each n-gram's discounted probability
    rest: Floats  # what each context leaves to the shorter one


class NgramModel:
    def __init__(self, sentences: Sequence[Sequence[int]], words: int, order: int = 5) -> None:
        self._words = words
        tokens = _stream(sentences)
        keys: list[Indices] = []
        counts: list[Indices] = []
        numbers, opening = np.zeros_like(tokens), np.zeros(0, bool)
        for length in range(1, order + 1):
            contexts = _contexts(numbers, tokens, length)
            (ends,) = np.nonzero(contexts >= 0)
            found, first, inverse, seen = np.unique(
                contexts[ends] * words + tokens[ends],
                return_index=True,
                return_inverse=True,
                return_counts=True,
            )
            if counts:  # a shorter n-gram counts the different words before it, if any can be
                before = np.bincount(numbers[ends[first]], minlength=len(counts[-1]))
                counts[-1] = np.where(opening, counts[-1], before)
            numbers = np.full_like(tokens, -1)
            numbers[ends] = inverse
            opening = tokens[ends[first] - length + 1] == _START
            keys.append(found)
            counts.append(seen * (found % words != _START))
        self._orders = [
            _estimate(found, seen, words, contexts)
            for found, seen, contexts in zip(keys, counts, [1, *map(len, keys)], strict=False)
        ]

    def log_probabilities(self, sentences: Sequence[Sequence[int]], ends: bool) -> Floats:
        """Of each word in turn, and with `ends` of each sentence's end too."""
        tokens = _stream(sentences)
        numbers, likelihoods = np.zeros_like(tokens), np.full(len(tokens), 1 / (self._words - 1))
        for length, order in enumerate(self._orders, 1):
            if not len(order.keys):
                break
            contexts = _contexts(numbers, tokens, length)
            wanted = contexts * self._words + tokens
            places = np.searchsorted(order.keys, wanted).clip(max=len(order.keys) - 1)
            known = order.keys[places] == wanted
            likelihoods *= np.where(contexts >= 0, order.rest[contexts], 1)
            likelihoods += known * order.own[places]
            numbers = np.where(known, places, -1)
        scored: Floats = likelihoods[(tokens != _START) & (ends | (tokens != END))]
        return np.log(scored)


def _stream(sentences: Sequence[Sequence[int]]) -> Indices:
    return np.fromiter(chain.from_iterable((_START, *ids, END) for ids in sentences), np.int64)


def _contexts(shorter: Indices, tokens: Indices, length: int) -> Indices:
    """The number of the (length - 1)-gram before each token, or -1 where there is none."""
    return shorter if length == 1 else np.where(tokens == _START, -1, np.roll(shorter, 1))


def _estimate(keys: Indices, counts: Indices, words: int, context_count: int) -> _Order:
    taken, contexts = _discounts(counts)[np.minimum(counts, 3)], keys // words
    totals = np.bincount(contexts, counts, context_count)
    freed = np.bincount(contexts, taken, context_count)
    rest = np.divide(freed, totals, out=np.ones(context_count), where=totals > 0)
    return _Order(keys, (counts - taken) / totals[contexts], rest)


def _discounts(counts: Indices) -> Floats:
    """For a count of 0, 1, 2, and 3 or more."""
    times, k = np.bincount(counts, minlength=5)[1:5], np.arange(1, 4)
    if not times[:3].all():
        return _FALLBACK
    found = k - (k + 1) * times[0] / (times[0] + 2 * times[1]) * times[1:] / times[:3]
    return np.concatenate([[0], found]) if (found > 0).all() else _FALLBACK
