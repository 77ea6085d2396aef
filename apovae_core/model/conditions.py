"""What a model makes of a label or a context, for its other parts to go by."""

from typing import NamedTuple, Self

import torch
from torch import Tensor, nn

from apovae_core.model.architecture import Architecture
from apovae_core.model.cues import NO_LABEL, Cue
from apovae_core.model.dropout import Dropout
from apovae_core.model.layers import read_both_ways
from apovae_core.text.vocabulary import PAD


class Condition(NamedTuple):
    features: Tensor  # (batch, condition_size); of a context, the paper's s
    labels: Tensor  # (batch,)
    words: Tensor  # (batch, any): the context's tokens
    salience: Tensor  # like `words`: how apt each is to come up in the reply

    def for_rows(self, count: int) -> Self:
        """One condition for them all, or one for each already."""
        return type(self)(*(part.expand(count, *part.shape[1:]) for part in self))


class LabelEncoder(nn.Module):
    def __init__(self, labels: int, shape: Architecture) -> None:
        super().__init__()
        self.vectors = nn.Parameter(torch.randn(labels + 1, shape.condition_size))

    def forward(self, cue: Cue) -> Condition:
        no_words = cue.turns[:, 0, :0]
        return Condition(
            self.vectors[cue.labels - NO_LABEL], cue.labels, no_words, no_words.float()
        )


class ContextEncoder(nn.Module):
    """Reads each turn both ways, and then the turns in order, each with who spoke it."""

    def __init__(self, words: int, shape: Architecture) -> None:
        super().__init__()
        half = shape.context_hidden // 2
        width = shape.width if shape.tie else min(shape.width, half)
        self.embedding = nn.Embedding(words, width)
        nn.init.uniform_(self.embedding.weight, -0.1, 0.1)
        self.onward = nn.LSTM(width, half, batch_first=True)
        self.backward = nn.LSTM(width, half, batch_first=True)
        self.talk = nn.LSTM(2 * half + 2, shape.context_hidden, batch_first=True)
        self.dropout = Dropout(shape.dropout)
        self.salience = nn.Linear(2 * half, 1)
        self.recency = nn.Parameter(torch.zeros(shape.context_turns, 1))

    def forward(self, cue: Cue) -> Condition:
        ids, present = cue.turns.flatten(0, 1), cue.turns != PAD
        states = read_both_ways(self.onward, self.backward, self.embedding(ids) * 4, ids)
        states = states.unflatten(0, present.shape[:2])
        turns = self.dropout(states.masked_fill(~present[..., None], -1).amax(2))
        floors = torch.stack([cue.floors, 1 - cue.floors], -1)
        inputs = torch.cat([turns * 2, floors.to(turns)], -1) * present.any(2, keepdim=True)
        features = self.talk(inputs)[0][:, -1].float()
        salience = (4 * (self.salience(states)[..., 0].float() + self.recency)).sigmoid() * present
        return Condition(features, cue.labels, cue.turns.flatten(1), salience.flatten(1))
