"""The batch for any step, as a function of the seed alone, so that a run can resume exactly."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from random import Random
from typing import Any, Self

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from apovae_core.model.cues import Cue
from apovae_core.text.rows import Indices, Rows
from apovae_core.text.vocabulary import END, PAD
from apovae_core.training.corpus import Corpus
from apovae_core.training.recipes import Recipe
from apovae_core.training.request import LARGEST_SEED

_POOL = 100  # batches drawn together, then grouped by length
_RUNGS_AS_SOURCES = 0.15  # so that a typed "a dog is running" behaves like a corpus sentence
_LATE = 5000  # steps; by then copying a sentence is learned, and writing a new one is not
_SIZE_NOISE = 0.25
_SMALLEST_ELABORATION = 1.0

_Examples = tuple[Indices, Indices, NDArray[np.float64]]  # source rows, target rows, slack


@dataclass(frozen=True)
class Batch:
    source: Tensor | None  # none: the point is drawn from the prior
    target: Tensor
    slack: Tensor  # the size that the decoder is asked for, less the target's
    labels: Tensor  # the source's, or NO_LABEL
    cue: Cue | None = None  # what a model with a task is told

    def to(self, device: torch.device) -> Self:
        def moved(values: Tensor) -> Tensor:
            # From pinned memory, a copy does not wait for the GPU to finish the last step.
            pinned = values.pin_memory() if device.type == "cuda" else values
            return pinned.to(device, non_blocking=True)

        return self._with_each(moved)

    def rows(self, some: slice) -> Self:
        return self._with_each(lambda values: values[some])

    def _with_each(self, change: Callable[[Tensor], Tensor]) -> Self:
        fields: dict[str, Any] = {
            k: change(v) for k, v in vars(self).items() if isinstance(v, Tensor)
        }
        fields["cue"] = self.cue and Cue(*map(change, self.cue))
        return replace(self, **fields)


class Batches:
    def __init__(self, corpus: Corpus, recipe: Recipe, seed: int) -> None:
        self.corpus, self._recipe, self._seed = corpus, recipe, seed
        self._tall = np.flatnonzero(corpus.tops > corpus.bottoms)
        heavy = np.setdiff1d(np.arange(len(corpus.vocabulary)), corpus.vocabulary.function_words)
        self._content_words = heavy[heavy > END]
        self._pool: tuple[int, list[tuple[str, _Examples]]] = (-1, [])

    @property
    def steps_an_epoch(self) -> int:
        return math.ceil(len(self.corpus.tops) / self._recipe.batch)

    def independent(self) -> "Batches":
        """The same text in another order."""
        return Batches(self.corpus, self._recipe, self._seed + LARGEST_SEED + 1)

    def __getitem__(self, step: int) -> Batch:
        number, position = divmod(step, _POOL)
        if self._pool[0] != number:
            random = np.random.default_rng([self._seed, 0, number])
            self._pool = number, self._draw_pool(random, number, late=step >= _LATE)
        kind, (sources, targets, slack) = self._pool[1][position]
        source, target = self.corpus.rows.padded(sources), self.corpus.rows.padded(targets)
        if self._recipe.swaps and kind in ("plain", "ancestors"):
            swapped = self._swapped_words(np.random.default_rng([self._seed, 1, step]))
            source, target = swapped[source], swapped[target]
        ladders, random = self.corpus.ladders[targets], np.random.default_rng([self._seed, 4, step])
        if kind == "restyled":
            source = self._restyled(target, ladders, random)
            slack = slack + self.corpus.costs[source].sum(1) - self.corpus.sizes[targets]
        else:
            untold = random.random(len(ladders)) < self._recipe.untold
            ladders = np.where(untold, self.corpus.cues.nothing, ladders)
        seen = None if kind == "prose" else torch.from_numpy(source)
        cue = None if self._recipe.task == "text" else self.corpus.cues[ladders]
        labels = torch.from_numpy(self.corpus.labels[sources])
        return Batch(seen, torch.from_numpy(target), torch.from_numpy(slack), labels, cue)

    def _restyled(self, target: Indices, ladders: Indices, random: np.random.Generator) -> Indices:
        restyler, chooser = self.corpus.restyler, Random(int(random.integers(2**32)))
        assert restyler
        rows = Rows(
            restyler.restyled(tuple(row[row != PAD].tolist()), label, chooser)
            for row, label in zip(target, self.corpus.cues.labels[ladders].tolist(), strict=True)
        )
        return rows.padded(np.arange(len(rows)))

    def _draw_pool(
        self, random: np.random.Generator, number: int, late: bool
    ) -> list[tuple[str, _Examples]]:
        recipe, any_tall = self._recipe, len(self._tall) > 0
        shares = {
            "ancestors": recipe.ancestors * any_tall,
            "descendants": (recipe.descendants + late * recipe.late_descendants) * any_tall,
            "prose": recipe.prose + late * recipe.late_prose,
            "restyled": recipe.restyled,
        }
        counts = {kind: int(share * _POOL + 1e-6) for kind, share in shares.items()}
        counts["plain"] = _POOL - sum(counts.values())
        draw = {
            "plain": self._plain if counts["plain"] < _POOL else partial(self._by_epochs, number),
            "ancestors": self._ancestors,
            "descendants": self._descendants,
            "prose": self._prose,
            "restyled": self._whole,
        }
        pool = []
        for kind, count in counts.items():
            if count:
                sources, targets, slack = draw[kind](count * recipe.batch, random)
                lengths = self.corpus.rows.lengths
                order = np.lexsort((lengths[sources], lengths[targets] // 2))
                pool += [(kind, (sources[i], targets[i], slack[i])) for i in np.split(order, count)]
        return [pool[i] for i in random.permutation(_POOL)]

    def _sources(self, ladders: Indices, random: np.random.Generator) -> Indices:
        tops, bottoms = self.corpus.tops[ladders], self.corpus.bottoms[ladders]
        lower = random.random(len(ladders)) < _RUNGS_AS_SOURCES
        return np.where(lower, random.integers(bottoms, tops + 1), tops)

    def _plain(self, count: int, random: np.random.Generator) -> _Examples:
        """A sentence from its own direction, at about its own depth."""
        rows = self._sources(_each_in_turn(len(self.corpus.tops), count, random), random)
        return rows, rows, random.normal(0, _SIZE_NOISE, count)

    def _by_epochs(self, pool: int, count: int, random: np.random.Generator) -> _Examples:
        """Where every batch is plain, each sentence comes once before any comes again."""
        total = len(self.corpus.tops)
        epochs, places = np.divmod(np.arange(pool * count, (pool + 1) * count), total)
        orders = [
            np.random.default_rng([self._seed, 3, epoch]).permutation(total)
            for epoch in range(epochs[0], epochs[-1] + 1)
        ]
        rows = self._sources(np.stack(orders)[epochs - epochs[0], places], random)
        return rows, rows, random.normal(0, _SIZE_NOISE, count)

    def _prose(self, count: int, random: np.random.Generator) -> _Examples:
        """A sentence from any point at its depth, which makes the decoder a language model too."""
        rows, _, slack = self._plain(count, random)
        return rows, rows, slack

    def _whole(self, count: int, random: np.random.Generator) -> _Examples:
        """Sentences as they were written: an ancestor may have lost what gave it its label."""
        assert self.corpus.restyler
        telling = self.corpus.restyler.telling
        rows = self.corpus.tops[telling[_each_in_turn(len(telling), count, random)]]
        return rows, rows, random.normal(0, _SIZE_NOISE, count)

    def _ancestors(self, count: int, random: np.random.Generator) -> _Examples:
        """Any depth on the way to a sentence asks for the nearest rung, never for padding."""
        corpus = self.corpus
        ladders = self._tall[_each_in_turn(len(self._tall), count, random)]
        sources = self._sources(ladders, random)
        sizes = random.uniform(
            corpus.scale.root_size, np.maximum(corpus.sizes[sources], corpus.scale.root_size)
        )
        targets = corpus.nearest_rungs(ladders, sizes)
        return sources, targets, sizes - corpus.sizes[targets]

    def _descendants(self, count: int, random: np.random.Generator) -> _Examples:
        """Past its own depth, an ancestor's direction asks for a sentence that it came from."""
        corpus = self.corpus
        ladders = self._tall[_each_in_turn(len(self._tall), count, random)]
        tops, bottoms = corpus.tops[ladders], corpus.bottoms[ladders]
        # The higher of two draws, because the lowest rungs of all ladders are alike.
        sources = random.integers(bottoms, tops, (2, count)).max(0)
        targets = random.integers(sources + 1, tops + 1)
        too_near = corpus.sizes[targets] - corpus.sizes[sources] < _SMALLEST_ELABORATION
        return sources, np.where(too_near, tops, targets), random.normal(0, 2 * _SIZE_NOISE, count)

    def _swapped_words(self, random: np.random.Generator) -> Indices:
        """A renaming of a few content words, so that steering works for a word in any setting."""
        renamed, words = np.arange(len(self.corpus.vocabulary)), self._content_words
        chosen = words[random.random(len(words)) < self._recipe.swaps]
        renamed[chosen] = random.choice(words, len(chosen))
        return renamed


def _each_in_turn(total: int, count: int, random: np.random.Generator) -> Indices:
    """`count` numbers below `total`, none of them twice before all have come."""
    return np.resize(random.choice(total, min(count, total), replace=False), count)
