"""Depth as information: how much a sentence says, from its words' frequencies alone."""

from typing import Self

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, Field, FiniteFloat, PositiveFloat

from apovae_core.text.vocabulary import END, PAD, UNK, Vocabulary

DEEP = 5.5  # the depth of a sentence larger than 99% of its corpus
# "something" is a rare word, but it must cost less than the noun that it stands for.
_FUNCTION_WORD_COST = 0.6


def token_costs(vocabulary: Vocabulary) -> NDArray[np.float64]:
    """Unigram surprisal over its corpus mean, with a ceiling for function words."""
    counts = np.array(vocabulary.counts, np.float64)
    counts[END] = 1
    surprisal = np.log(counts.sum() / counts)
    costs: NDArray[np.float64] = surprisal / np.average(surprisal, weights=counts)
    costs[UNK] = costs[-1]  # it stands for one rare word, however many there are
    light = vocabulary.function_words
    costs[light] = np.minimum(costs[light], _FUNCTION_WORD_COST)
    costs[[PAD, END]] = 0
    return costs


class DepthScale(BaseModel):
    """depth = DEEP · ((size - root_size) / span) ** exponent; a size is a sum of token costs."""

    model_config = ConfigDict(frozen=True)

    root_size: FiniteFloat = 0.0
    span: PositiveFloat = 1.0
    # Below 1, a ray lingers where sentences are short and a word changes most.
    exponent: PositiveFloat = 0.8
    # Evenly spaced quantiles, for sampling.
    corpus_sizes: tuple[FiniteFloat, ...] = Field(default=(1.0,), min_length=1)

    @classmethod
    def fit(cls, sentences: NDArray[np.float64], ancestors: NDArray[np.float64]) -> Self:
        root = float(np.percentile(np.concatenate([sentences, ancestors]), 0.5)) - 1
        span = max(float(np.percentile(sentences, 99)) - root, 1)
        quantiles = np.quantile(sentences, np.linspace(0.005, 0.985, 50))
        return cls(root_size=root, span=span, corpus_sizes=tuple(quantiles.round(3)))
