"""Labels and contexts as numbers."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from apovae_core.model.architecture import Architecture
from apovae_core.text.examples import Given
from apovae_core.text.rows import Indices, Rows
from apovae_core.text.vocabulary import Vocabulary

NO_LABEL = -1


class Cue(NamedTuple):
    labels: Tensor  # (batch,)
    turns: Tensor  # (batch, turns, time) of ids; the last turn is last, after any empty ones
    floors: Tensor  # (batch, turns): 1 where the speaker is the one who replies


class Cues:
    """One for each `Given`. A place past those has no label and no context."""

    def __init__(
        self,
        givens: Sequence[Given],
        shape: Architecture,
        vocabulary: Vocabulary,
        labels: Sequence[str],
    ) -> None:
        numbers: dict[str | None, int] = {name: i for i, name in enumerate(labels)}
        self.labels: Indices = np.array(
            [numbers.get(g.label, NO_LABEL) for g in [*givens, Given()]]
        )
        turns = shape.context_turns if shape.task == "dialogue" else 1
        self._turns, self._floors = np.zeros((2, len(self.labels), turns), np.int64)
        places = {"": 0}  # a turn is in many contexts, and is stored once
        for row, given in enumerate(givens):
            for back, turn in enumerate(given.context[::-1][:turns], 1):
                self._turns[row, -back] = places.setdefault(turn.text, len(places))
                self._floors[row, -back] = turn.speaker == given.speaker
        # The end of a long turn is what gets answered.
        self._rows = Rows(vocabulary.typed_ids(text)[-shape.context_length :] for text in places)

    @property
    def nothing(self) -> int:
        return len(self.labels) - 1

    def __getitem__(self, places: Indices) -> Cue:
        places = np.minimum(places, self.nothing)
        turns = self._turns[places]
        ids = self._rows.padded(turns.ravel()).reshape(*turns.shape, -1)
        return Cue(*map(torch.from_numpy, (self.labels[places], ids, self._floors[places])))
