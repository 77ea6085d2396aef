"""The paper's decoder: an LSTM that is fed the gyroplane features of z."""

from functools import cached_property

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from apovae_core.geometry.spaces import Space
from apovae_core.model.architecture import Architecture
from apovae_core.model.decoder import Decoder, Writer, with_end
from apovae_core.model.dropout import Dropout
from apovae_core.model.gyroplane import Gyroplanes
from apovae_core.model.packed import LstmState, PackedCell, PackedLinear
from apovae_core.model.word_loss import word_losses
from apovae_core.text.vocabulary import END


class LstmDecoder(Decoder):
    def __init__(self, words: int, space: Space, shape: Architecture) -> None:
        super().__init__()
        self.gyroplanes = Gyroplanes(space, shape.latent, shape.planes)
        self.embedding = nn.Embedding(words, shape.width)
        nn.init.uniform_(self.embedding.weight, -0.1, 0.1)
        self.first_state = nn.Linear(shape.planes, shape.hidden)
        self.lstm = nn.LSTM(shape.width + shape.planes, shape.hidden, batch_first=True)
        self.dropout = Dropout(shape.dropout)
        self.out = nn.Linear(shape.hidden, words)

    def begin(self, z: Tensor) -> tuple[Tensor, LstmState]:
        features = self.gyroplanes(z)
        hidden = self.first_state(features)
        return features, (hidden, torch.zeros_like(hidden))

    def states(self, ids: Tensor, z: Tensor) -> Tensor:
        """(batch, time + 1, hidden): what each word, and then the end, is predicted from."""
        features, (hidden, cell) = self.begin(z)
        words = self.dropout(self.embedding(F.pad(ids, (1, 0), value=END)))
        inputs = torch.cat([words, features[:, None].expand(-1, words.shape[1], -1)], -1)
        states: Tensor = self.dropout(self.lstm(inputs, (hidden[None], cell[None]))[0])
        return states

    def forward(self, ids: Tensor, z: Tensor) -> Tensor:
        states = self.states(ids, z).flatten(0, 1)
        losses = word_losses(states, self.out.weight, self.out.bias, with_end(ids).flatten())
        return losses.view(len(ids), -1).sum(1)

    @cached_property
    def packed(self) -> tuple[PackedCell, PackedLinear]:
        return PackedCell(self.lstm), PackedLinear(self.out.weight, self.out.bias)

    def writer(self, z: Tensor, rows: int) -> Writer:
        return _LstmWriter(self, z, rows)


class _LstmWriter(Writer):
    def __init__(self, decoder: LstmDecoder, z: Tensor, rows: int) -> None:
        self._decoder = decoder
        self._cell, self._out = decoder.packed
        self.words = torch.arange(decoder.out.out_features, device=z.device).expand(len(z), -1)
        self._features, self._state = decoder.begin(z.repeat_interleave(rows, 0))
        every_row = torch.arange(len(z) * rows, device=z.device)
        self.write(every_row, torch.full_like(every_row, END))

    def logits(self) -> Tensor:
        return self._out(self._state[0])

    def write(self, parents: Tensor, ids: Tensor) -> None:
        inputs = torch.cat([self._decoder.embedding(ids), self._features], -1)
        hidden, cell = self._state
        self._state = self._cell(inputs, (hidden[parents], cell[parents]))
