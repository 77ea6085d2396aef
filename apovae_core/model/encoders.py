"""Encoders: from padded token ids (batch, time) to one vector a sentence."""

import math

import torch.nn.functional as F
from torch import Tensor, nn

from apovae_core.model.architecture import Architecture
from apovae_core.model.layers import read_both_ways
from apovae_core.model.table import WordTable
from apovae_core.text.vocabulary import PAD

_ROLE_STRENGTH = 0.2


class LstmEncoder(nn.Module):
    """The paper's: an LSTM's state at the last token."""

    def __init__(self, words: int, shape: Architecture) -> None:
        super().__init__()
        self.embedding = nn.Embedding(words, shape.width)
        nn.init.uniform_(self.embedding.weight, -0.1, 0.1)
        self.lstm = nn.LSTM(shape.width, shape.encoder_hidden, batch_first=True)

    def forward(self, ids: Tensor) -> Tensor:
        states: Tensor = self.lstm(self.embedding(ids))[0]
        last = ((ids != PAD).sum(1) - 1).clamp_min(0)
        return states.take_along_dim(last[:, None, None], 1)[:, 0]


class TraceEncoder(nn.Module):
    """`tree`'s: a unit vector that sums the words' traces, and their parts in the sentence."""

    def __init__(self, shape: Architecture) -> None:
        super().__init__()
        size = shape.encoder_hidden
        self.narrow = nn.Linear(shape.width, size)
        self.onward = nn.LSTM(size, size, batch_first=True)
        self.backward = nn.LSTM(size, size, batch_first=True)
        self.role = nn.Linear(2 * size, shape.roles)
        self.gist = nn.Linear(2 * size, shape.width)
        same_size = shape.latent == shape.width
        self.down = nn.Identity() if same_size else nn.Linear(shape.width, shape.latent)

    def forward(self, ids: Tensor, table: WordTable) -> Tensor:
        present = (ids != PAD)[..., None]
        vectors = table.vectors(ids)
        narrowed = self.narrow(vectors) * math.sqrt(vectors.shape[-1])
        states = read_both_ways(self.onward, self.backward, narrowed, ids)
        roles = (self.role(states) * present * _ROLE_STRENGTH) @ table.roles
        traces = table.trace(vectors, ids, table.recent_keys(ids)[1:]).addcmul(vectors, roles)
        gist = self.gist(states.masked_fill(~present, -1).amax(1)) / 4
        return F.normalize(self.down(traces.sum(1) + gist).float(), dim=-1)
