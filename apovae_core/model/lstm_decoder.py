"""The paper's decoder: an LSTM that is fed the gyroplane features of z, or else z itself."""

from functools import cached_property

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from apovae_core.geometry.spaces import RootedSpace, Space
from apovae_core.model.architecture import Architecture
from apovae_core.model.conditions import Condition
from apovae_core.model.decoder import Decoder, Writer, with_end
from apovae_core.model.dropout import Dropout
from apovae_core.model.gyroplane import Gyroplanes
from apovae_core.model.packed import LstmState, PackedCell, PackedLinear
from apovae_core.model.word_loss import scored_words, word_losses
from apovae_core.text.vocabulary import END


class LstmDecoder(Decoder):
    def __init__(self, counts: Tensor, space: Space, shape: Architecture) -> None:
        super().__init__()
        self.space, words, features = space, len(counts), shape.planes or shape.latent
        self.shortlist = shape.shortlist
        self.gyroplanes: Gyroplanes | None = None
        if shape.planes and isinstance(space, RootedSpace):
            self.gyroplanes = Gyroplanes(space, shape.latent, shape.planes)
        self.rebuild: nn.Module | None = None
        if shape.rebuild:
            size = shape.encoder_hidden
            first = nn.Linear(features + shape.context_size, size)
            self.rebuild, features = nn.Sequential(first, nn.Tanh(), nn.Linear(size, size)), size
        features += shape.context_size
        self.embedding = nn.Embedding(words, shape.width)
        nn.init.uniform_(self.embedding.weight, -0.1, 0.1)
        self.first_state = nn.Linear(features, shape.hidden)
        self.lstm = nn.LSTM(shape.width + features, shape.hidden, batch_first=True)
        self.dropout = Dropout(shape.dropout)
        narrows = shape.tie and shape.hidden != shape.width
        self.narrow = nn.Linear(shape.hidden, shape.width) if narrows else nn.Identity()
        self.out = nn.Linear(shape.width if shape.tie else shape.hidden, words)
        if shape.tie:
            self.out.weight = self.embedding.weight
            # Or the shared vectors would first have to learn how common each word is.
            self.out.bias = nn.Parameter((counts / counts.mean()).log())

    def features(self, z: Tensor, condition: Condition | None = None) -> Tensor:
        """What every step is fed: those of the point, then those of any context."""
        own: Tensor = self.gyroplanes(z) if self.gyroplanes else self.space.coordinates(z).float()
        if not condition:
            return own
        if self.rebuild:
            own = self.rebuild(torch.cat([own, condition.features], -1))
        return torch.cat([own, condition.features], -1)

    def begin(self, features: Tensor) -> LstmState:
        hidden = self.first_state(features)
        return hidden, torch.zeros_like(hidden)

    def states(self, ids: Tensor, features: Tensor, dropout: bool = True) -> Tensor:
        """(batch, time + 1, hidden): what each word, and then the end, is predicted from."""
        hidden, cell = self.begin(features)
        thinned = self.dropout if dropout else nn.Identity()
        words = thinned(self.embedding(F.pad(ids, (1, 0), value=END)))
        inputs = torch.cat([words, features[:, None].expand(-1, words.shape[1], -1)], -1)
        states: Tensor = self.narrow(thinned(self.lstm(inputs, (hidden[None], cell[None]))[0]))
        return states

    def forward(self, ids: Tensor, z: Tensor, condition: Condition | None = None) -> Tensor:
        return self.nats(ids, self.features(z, condition))

    def nats(self, ids: Tensor, features: Tensor, dropout: bool = True) -> Tensor:
        states = self.states(ids, features, dropout).flatten(0, 1)
        targets, weight = with_end(ids).flatten(), self.out.weight
        words, bias = scored_words(targets, self.out.bias, self.shortlist * self.training)
        if len(words) < len(weight):
            targets, weight = (
                torch.searchsorted(words, targets),
                F.embedding(words, weight, sparse=True),
            )
        return word_losses(states, weight, bias, targets).view(len(ids), -1).sum(1)

    @cached_property
    def packed(self) -> tuple[PackedCell, PackedLinear]:
        return PackedCell(self.lstm), PackedLinear(self.out.weight, self.out.bias)

    def writer(self, z: Tensor, rows: int, condition: Condition | None = None) -> Writer:
        return _LstmWriter(self, self.features(z, condition), rows)


class _LstmWriter(Writer):
    def __init__(self, decoder: LstmDecoder, features: Tensor, rows: int) -> None:
        points, device = len(features), features.device
        self._decoder = decoder
        self._cell, self._out = decoder.packed
        self.words = torch.arange(decoder.out.out_features, device=device).expand(points, -1)
        self._features = features.repeat_interleave(rows, 0)
        self._state = decoder.begin(self._features)
        every_row = torch.arange(points * rows, device=device)
        self.write(every_row, torch.full_like(every_row, END))

    def logits(self) -> Tensor:
        return self._out(self._decoder.narrow(self._state[0]))

    def keep(self, points: Tensor) -> None:
        self.words = self.words[: len(points)]  # all are alike, and this copies none

    def write(self, parents: Tensor, ids: Tensor) -> None:
        self._features = self._features[parents]
        inputs = torch.cat([self._decoder.embedding(ids), self._features], -1)
        hidden, cell = self._state
        self._state = self._cell(inputs, (hidden[parents], cell[parents]))
