"""What every decoder offers: a sentence's likelihood, and writing one word at a time."""

from abc import ABC, abstractmethod
from typing import Self

import torch.nn.functional as F
from torch import Tensor, nn

from apovae_core.model.conditions import Condition
from apovae_core.text.vocabulary import END, PAD


class Writer(ABC):
    """Sentences being written: the same number of rows for each point, a point's rows together."""

    words: Tensor  # (points, choices): the id that each column of logits stands for

    @abstractmethod
    def logits(self) -> Tensor:
        """(rows, choices) for the next word."""

    @abstractmethod
    def write(self, parents: Tensor, ids: Tensor) -> None:
        """Row i becomes row parents[i], followed by the word ids[i]."""

    def keep(self, points: Tensor) -> None:
        """Drops the other points. The next `write` names these ones' rows, by their old places."""
        self.words = self.words[points]


class Decoder(nn.Module, ABC):
    def train(self, mode: bool = True) -> Self:
        vars(self).pop("packed", None)  # a writer's cached layers, which training outdates
        return super().train(mode)

    @abstractmethod
    def forward(self, ids: Tensor, z: Tensor, condition: Condition | None = None) -> Tensor:
        """-log p(x|z) for each padded sentence, its end included."""

    @abstractmethod
    def writer(self, z: Tensor, rows: int, condition: Condition | None = None) -> Writer:
        """It may leave out words that are very unlikely at a point."""


def with_end(ids: Tensor) -> Tensor:
    return F.pad(ids, (0, 1), value=PAD).scatter(1, (ids != PAD).sum(1, keepdim=True), END)
