"""The text that a run learns from and is checked on."""

import hashlib
import math
import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Self

from apovae_core.errors import UserError
from apovae_core.evaluation.probe import require_labels, shown_labels
from apovae_core.model.manifest import MOST_LABELS
from apovae_core.progress import Progress
from apovae_core.sources import Pairs, Source, examples_of, labels_of, pairs_of, read_source
from apovae_core.text.examples import Examples, Given, Task
from apovae_core.text.reading import ReadOptions
from apovae_core.text.reading.table import listed
from apovae_core.training.recipes import Recipe, resolve_recipe
from apovae_core.training.request import Request


@dataclass(frozen=True)
class Material:
    sentences: Sequence[str]
    valid: Sequence[str]
    pairs: Sequence[tuple[str, str]]
    labels: Mapping[str, str] = field(default_factory=dict)  # of the sentences that have one
    tokenised: bool = False  # by its publishers
    task: Task = "text"
    givens: Sequence[Given] = ()  # with a task, one for each sentence
    valid_givens: Sequence[Given] = ()

    @property
    def training(self) -> Examples:
        return Examples(self.sentences, self.givens)

    @property
    def held_out(self) -> Examples:
        return Examples(self.valid, self.valid_givens)

    @classmethod
    def read(
        cls,
        file: Source,
        valid: Source | None,
        pairs: Pairs,
        options: ReadOptions,
        progress: Progress,
        task: Task = "text",
    ) -> Self:
        progress("Reading", 0)
        reading = read_source(file, options, progress)
        training, held_out = examples_of(reading, task), Examples([])
        if valid is not None:
            held_out = examples_of(read_source(valid, options, progress), task)
        if task == "transfer":
            require_styles(training.label_names, held_out.label_names)
        return cls(
            training.texts,
            held_out.texts,
            pairs_of(pairs),
            labels_of(reading),
            reading.tokenised,
            task,
            training.givens,
            held_out.givens,
        )

    def holding_out(self, count: int, seed: int) -> Self:
        """Unless some are held out already: at most a tenth, with no repeat of them left in."""
        if self.valid or not count:
            return self
        choose = self._some_dialogues if self.task == "dialogue" else self._some_sentences
        kept, out = map(self.training.take, choose(count, random.Random(seed)))
        if kept.label_names != self.training.label_names:  # a rare label must still be learned
            return self
        return replace(
            self, sentences=kept.texts, givens=kept.givens, valid=out.texts, valid_givens=out.givens
        )

    def _some_sentences(self, count: int, chooser: random.Random) -> tuple[list[int], list[int]]:
        """The places of those to keep, and of those to hold out."""
        places = {text: i for i, text in enumerate(self.sentences)}
        out = chooser.sample(list(places), min(count, len(places) // 10))
        taken = set(out)
        kept = [i for i, text in enumerate(self.sentences) if text not in taken]
        return kept, [places[text] for text in out]

    def _some_dialogues(self, count: int, chooser: random.Random) -> tuple[list[int], list[int]]:
        """Whole ones, since a turn is part of the next one's context."""
        dialogues = [
            (tuple(self.sentences[d.start : d.stop]), d) for d in self.training.dialogues()
        ]
        different = dict(dialogues)
        wanted = math.ceil(count * len(dialogues) / len(self.sentences))
        taken = set(out := chooser.sample(list(different), min(wanted, len(different) // 10)))
        kept = [i for turns, places in dialogues if turns not in taken for i in places]
        return kept, [i for turns in out for i in different[turns]]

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
        told = (f"{g.label} {g.speaker} {len(g.context)}" for g in self.givens)
        for line in chain([str(seed)], self.sentences, *self.pairs, steering, labels, told):
            digest.update(line.encode(errors="replace") + b"\n")
        return digest.hexdigest()


def require_styles(labels: Sequence[str], held_out: Sequence[str] = ()) -> None:
    if len(labels) < 2:
        raise UserError(
            f"Every sentence has the label {listed(labels)}. Transfer needs two labels or more."
        )
    if len(labels) > MOST_LABELS:
        raise UserError(
            f"The text has {len(labels):,} different labels, and transfer takes {MOST_LABELS}. "
            "Is the label column the right one?"
        )
    if strange := [label for label in held_out if label not in labels]:
        raise UserError(
            f"The held-out text has the label {listed(strange)}, and the training text has only "
            f"{listed(labels)}."
        )
