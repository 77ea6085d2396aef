"""The text that a run learns from and is checked on."""

import hashlib
import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Self

from apovae_core.evaluation.probe import require_labels, shown_labels
from apovae_core.progress import Progress
from apovae_core.sources import Pairs, Source, labels_of, pairs_of, read_source
from apovae_core.text.reading import ReadOptions
from apovae_core.training.recipes import Recipe, resolve_recipe
from apovae_core.training.request import Request


@dataclass(frozen=True)
class Material:
    sentences: Sequence[str]
    valid: Sequence[str]
    pairs: Sequence[tuple[str, str]]
    labels: Mapping[str, str] = field(default_factory=dict)  # of the sentences that have one
    tokenised: bool = False  # by its publishers

    @classmethod
    def read(
        cls,
        file: Source,
        valid: Source | None,
        pairs: Pairs,
        options: ReadOptions,
        progress: Progress,
    ) -> Self:
        progress("Reading", 0)
        reading = read_source(file, options, progress)
        return cls(
            reading.texts,
            [] if valid is None else read_source(valid, options, progress).texts,
            pairs_of(pairs),
            labels_of(reading),
            reading.tokenised,
        )

    def holding_out(self, count: int, seed: int) -> Self:
        """Unless some are held out already: at most a tenth, with no repeat of them left in."""
        if self.valid or not count:
            return self
        different = list(dict.fromkeys(self.sentences))
        valid = random.Random(seed).sample(different, min(count, len(different) // 10))
        taken = set(valid)
        return replace(self, sentences=[s for s in self.sentences if s not in taken], valid=valid)

    def suiting(self, request: Request) -> Request:
        """A published corpus keeps its own tokens, or its perplexities would match no one's."""
        chosen = "tokeniser" in resolve_recipe(request.recipe, request.settings).model_fields_set
        if chosen or not self.tokenised:
            return request
        return replace(request, settings={**request.settings, "tokeniser": "whitespace"})

    def label_numbers(self, recipe: Recipe, seed: int) -> dict[str, int]:
        """For the sentences whose labels the recipe's classifier may see."""
        if not recipe.alpha:
            return {}
        numbers = {name: i for i, name in enumerate(require_labels(self.labels, "alpha"))}
        seen = shown_labels(self.labels, recipe.labelled, seed)
        return {text: numbers[self.labels[text]] for text in seen}

    def fingerprint(self, recipe: Recipe, seed: int) -> str:
        """Of all that the weights depend on."""
        steering = self.valid if recipe.lag_steps else ()
        labels = self.labels.values() if recipe.alpha else ()
        digest = hashlib.sha256()
        for line in chain([str(seed)], self.sentences, *self.pairs, steering, labels):
            digest.update(line.encode(errors="replace") + b"\n")
        return digest.hexdigest()
