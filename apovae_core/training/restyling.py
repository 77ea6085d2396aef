"""Made-up sources for transfer: a sentence as another label might have put it.

The words that mark a sentence's label give way to what the other label's sentences have between
the same neighbours. The model learns to turn that back into the sentence, and so to rewrite.
"""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np
import torch
from numpy.typing import NDArray

from apovae_core.model.nudges import leads
from apovae_core.text.rows import Indices
from apovae_core.text.vocabulary import END, UNK

Words = tuple[int, ...]
_Gap = tuple[int | None, int | None]  # the words on either side; None stands for any

_MARKING = 1.0  # logits by which a word favours its label
_KEPT = 0.2  # share of a sentence's marked runs that stay, so that "not" can come before one
_AS_USUAL = 0.5  # share of gaps filled as often as the other label fills them, which may be never
_TRIES = 4  # at a source that reads as the other label
_MOST_SENTENCES = 300_000
_USUAL_SENTENCES = 50_000  # with fewer, the classifier is regularised less, or no word would mark


def word_evidence(sentences: Sequence[Words], labels: Indices, words: int) -> NDArray[np.float32]:
    """(words, labels): a logistic regression's weights. A sentence's logits are its words' sum."""
    from scipy.sparse import csr_matrix  # slow to import
    from sklearn.linear_model import LogisticRegression

    ids = np.concatenate([np.array(sentence) for sentence in sentences])
    starts = np.cumsum([0, *map(len, sentences)])
    counts = csr_matrix(((ids != UNK) * 1.0, ids, starts), (len(sentences), words))
    freedom = 0.3 * max(_USUAL_SENTENCES / len(sentences), 1) ** 0.5
    fitted = LogisticRegression(
        C=freedom, fit_intercept=False, class_weight="balanced", max_iter=300
    )
    weights = fitted.fit(counts, labels).coef_.T
    both = np.hstack([-weights, weights]) / 2 if weights.shape[1] == 1 else weights
    rounded: NDArray[np.float32] = both.round(2).astype(np.float32)  # the same on any CPU
    return rounded


class Restyler:
    def __init__(self, sentences: Sequence[Words], labels: Indices, words: int) -> None:
        self.evidence = word_evidence(sentences, labels, words)
        lead = leads(torch.from_numpy(self.evidence)).numpy()
        self._leads: list[list[float]] = lead.T.tolist()
        self._marks = [frozenset(np.flatnonzero(each >= _MARKING).tolist()) for each in lead.T]
        self._fillers = [defaultdict[_Gap, list[Words]](list) for _ in self._marks]
        self._runs = [defaultdict[_Gap, list[Words]](list) for _ in self._marks]  # none empty
        margins = [self._margin(*both) for both in zip(sentences, labels.tolist(), strict=True)]
        # A sentence that does not show its label would teach the model to leave one alone.
        self.telling = np.flatnonzero(np.array(margins) >= min(_MARKING, np.median(margins)))
        stride = len(sentences) // _MOST_SENTENCES + 1
        for sentence, label in zip(sentences[::stride], labels[::stride].tolist(), strict=True):
            fillers = self._fillers[label]
            for before, run, after in self._gaps(sentence, label, None):
                fillers[before, after].append(run)
                for gap in _like(before, after) if run else ():
                    self._runs[label][gap].append(run)

    def restyled(self, sentence: Words, label: int, chooser: random.Random) -> Words:
        other = chooser.choice([i for i in range(len(self._marks)) if i != label])
        for _ in range(_TRIES):
            written = self._refilled(sentence, label, other, chooser)
            if self._margin(written, other) > 0:
                break
        return written

    def _refilled(self, sentence: Words, label: int, other: int, chooser: random.Random) -> Words:
        written: list[int] = []
        for before, run, after in self._gaps(sentence, label, chooser):
            choices = self._fillers[other].get((before, after))
            if run and not (choices and chooser.random() < _AS_USUAL):
                choices = next(filter(None, map(self._runs[other].get, _like(before, after))), None)
            written += [*chooser.choice(choices or [()]), after]
        return tuple(written[:-1]) or sentence

    def _margin(self, sentence: Words, label: int) -> float:
        return sum(map(self._leads[label].__getitem__, sentence))

    def _gaps(
        self, sentence: Words, label: int, chooser: random.Random | None
    ) -> Iterator[tuple[int, Words, int]]:
        """Between each two unmarked words, and at both ends, the marked run there, if any."""
        before, run = END, tuple[int, ...]()
        for marked, group in groupby((*sentence, END), self._marks[label].__contains__):
            if marked and not (chooser and chooser.random() < _KEPT):
                run = tuple(group)
                continue
            for word in group:
                yield before, run, word
                before, run = word, ()


def _like(before: int, after: int) -> tuple[_Gap, ...]:
    """A gap, and ever looser likenesses of it."""
    return (before, after), (before, None), (None, after), (None, None)
