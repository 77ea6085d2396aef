"""What every decoder offers: a sentence's likelihood, and writing one word at a time."""

from abc import ABC, abstractmethod

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from apovae_core.text.vocabulary import END, PAD

LstmState = tuple[Tensor, Tensor]


class Writer(ABC):
    """Sentences being written: the same number of rows for each point, a point's rows together."""

    words: Tensor  # (points, choices): the id that each column of logits stands for

    @abstractmethod
    def logits(self) -> Tensor:
        """(rows, choices) for the next word."""

    @abstractmethod
    def write(self, parents: Tensor, ids: Tensor) -> None:
        """Row i becomes row parents[i], followed by the word ids[i]."""


class Decoder(nn.Module, ABC):
    @abstractmethod
    def forward(self, ids: Tensor, z: Tensor) -> Tensor:
        """-log p(x|z) for each padded sentence, its end included."""

    @abstractmethod
    def writer(self, z: Tensor, rows: int, shortlist: bool) -> Writer:
        """With `shortlist` it may leave out words that are very unlikely at a point."""


def with_end(ids: Tensor) -> Tensor:
    return F.pad(ids, (0, 1), value=PAD).scatter(1, (ids != PAD).sum(1, keepdim=True), END)


def step_lstm(lstm: nn.LSTM, inputs: Tensor, state: LstmState) -> LstmState:
    """One step on nn.LSTM's weights. Called for one step, nn.LSTM itself repacks them each time."""
    weights = (lstm.weight_ih_l0, lstm.weight_hh_l0, lstm.bias_ih_l0, lstm.bias_hh_l0)
    return torch.lstm_cell(inputs, state, *weights)  # type: ignore[arg-type]
