"""`tree`'s decoder, steered by what the point holds that has not been written yet.

A direction is a sum of word traces. Taking away the traces of the words written leaves a residual
that points at the words to come; multiplied by the last words' keys, it points at the next one.
An LSTM supplies the grammar, and decides from the depth how much of the residual to say.
A label or a context nudges that LSTM, and a context's own words are offered to it again.
"""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from apovae_core.geometry.spaces import RootedSpace, direction_of
from apovae_core.model.architecture import Architecture
from apovae_core.model.conditions import Condition
from apovae_core.model.decoder import Decoder, Writer, with_end
from apovae_core.model.dropout import Dropout
from apovae_core.model.gyroplane import Gyroplanes
from apovae_core.model.nudges import Leaning, Nudge, Nudger
from apovae_core.model.packed import LstmState, PackedCell, PackedLinear
from apovae_core.model.table import WordTable
from apovae_core.model.word_loss import scored_words, word_losses
from apovae_core.text.vocabulary import END, PAD

_SAMPLED_WORDS = 512  # at least so many stand for the rest in a training step
_COMMON_WORDS = 1024  # on every point's shortlist
_NEAR_WORDS = 192  # rare words that a point's shortlist adds
_SLIP_RATE = 0.01  # wrong words in the history, so that one slip does not derail a sentence
_SUGGESTION = 0.1  # in a shortlist, the weight of a logit that a context or a label adds
_NEGLIGIBLE = 1e-20  # shut gates leave denormal numbers, which are slow to multiply
_PEAKS = 12
_SIZE_MARKS = (0.0, 1.0, 2.0, 3.5, 6.0)


class Point(NamedTuple):
    """What the decoder takes from z."""

    direction: Tensor  # in the word table's space
    total: Tensor  # a first guess at the sum of traces, before it was normalised
    size: Tensor  # the information that the depth allows
    features: Tensor


class History(NamedTuple):
    """What has been written."""

    last: Tensor  # the last word's vector
    last_trace: Tensor
    keys: Sequence[Tensor]  # of the last words, nearest first
    written: Tensor  # the sum of traces
    spent: Tensor  # the sum of costs


class SteeredDecoder(Decoder):
    size_marks: Tensor

    def __init__(
        self,
        table: WordTable,
        counts: Tensor,
        space: RootedSpace,
        shape: Architecture,
        labels: int = 0,
    ) -> None:
        super().__init__()
        self._table = [table]  # in a list, so that its weights are stored once, with the encoder's
        self.space = space
        width, seen = shape.width, max(shape.hidden // 4, 4)
        self.up: nn.Module = nn.Identity()
        if shape.latent != width:
            self.up = nn.Sequential(
                nn.Linear(shape.latent, 2 * width), nn.ELU(), nn.Linear(2 * width, width)
            )
        self.gyroplanes = Gyroplanes(space, shape.latent, shape.planes)
        self.see_word = nn.Linear(width, seen + seen // 2, bias=False)
        self.see_residual = nn.Linear(width, seen, bias=False)
        self.see_next = nn.Linear(width, seen // 2, bias=False)
        self.register_buffer("size_marks", torch.tensor(_SIZE_MARKS), persistent=False)
        inputs = 2 * (seen + seen // 2) + shape.planes + 1 + _PEAKS + 6 + len(_SIZE_MARKS)
        self.lstm = nn.LSTM(inputs, shape.hidden, batch_first=True)
        self.dropout = Dropout(shape.dropout)
        self.parts = [width, 1, 1 + len(shape.chain), shape.roles]
        self.out = nn.Linear(shape.hidden, sum(self.parts))
        self.bias = nn.Parameter(counts.log() - counts.log().mean())
        self.nudger: Nudger | None = None
        if shape.condition_size:
            self.nudger = Nudger(shape.condition_size, inputs, shape.hidden, sum(self.parts))
        self.leaning = Leaning(len(counts), labels, shape.hidden) if labels else None

    @property
    def table(self) -> WordTable:
        return self._table[0]

    def direction(self, z: Tensor) -> Tensor:
        direction: Tensor = self.up(direction_of(z).float())
        return direction.float()

    def read(self, z: Tensor, direction: Tensor, nearness: Tensor) -> Point:
        """`nearness` is the direction's product with every word's vector."""
        depth = self.space.depth(z).float()[..., None]
        # The strongest words stand out less in a long sentence, and never in a random direction.
        peaks = nearness.topk(min(_PEAKS, len(self.bias))).values.float()
        peaks = F.pad(peaks, (0, _PEAKS - peaks.shape[-1]))
        features = torch.cat([self.gyroplanes(z), depth / 3, 10 * peaks - 2], -1)
        return Point(direction, direction * (2.5 + depth / 2), self.table.size_at(depth), features)

    def nudge(self, condition: Condition | None) -> Nudge | None:
        return self.nudger(condition, self.table) if self.nudger and condition else None

    def inputs(self, point: Point, history: History, nudge: Nudge | None) -> Tensor:
        residual = point.total - history.written
        left = point.size - history.spent
        written_square = _dot(history.written, history.written) + 0.1
        agreement = _dot(point.direction, history.written)
        facts = [
            _dot(residual, residual) / 16,
            history.spent / 10,
            left / 10,
            # How much of the direction is said, and how much one word weighs in it: together they
            # tell a long sentence's ancestor from a short sentence.
            2 * agreement * written_square.rsqrt(),
            4 * agreement / written_square,
            4 * _dot(point.direction, history.last_trace),
            2 * torch.tanh((left - self.size_marks) / 1.5),
        ]
        seen = [
            self.see_word(history.last) * math.sqrt(residual.shape[-1]),
            self.see_residual(residual) * 4,
            self.see_next(residual * history.keys[0]) * 4,
        ]
        inputs = torch.cat([*seen, point.features.expand(*left.shape[:-1], -1), *facts], -1)
        return inputs + nudge.inputs if nudge else inputs

    def query(
        self, hidden: Tensor, out: Tensor, point: Point, history: History, nudge: Nudge | None
    ) -> Tensor:
        """A vector whose product with a word's vector is that word's logit."""
        out = out + nudge.outputs if nudge else out
        expected, rescale, gates, roles = out.float().split(self.parts, -1)
        total = point.total * F.softplus(2 * rescale + 0.5)
        binding, *lagged = F.softplus(4 * gates + 4).split(1, -1)
        for keys, gate, strength in zip(history.keys, lagged, self.table.chain, strict=True):
            binding = binding.addcmul(keys, gate * strength)
        steering = (total - history.written) * binding
        query: Tensor = steering.add(expected, alpha=6).addcmul(total, roles @ self.table.roles)
        if nudge and self.nudger:
            query = query.addcmul(nudge.echo, 4 * self.nudger.echo_gate(hidden).float())
        return query

    def forward(self, ids: Tensor, z: Tensor, condition: Condition | None = None) -> Tensor:
        direction = self.direction(z[:, None])
        point = self.read(z[:, None], direction, self.table.nearness(direction))
        history, nudge = self._history(ids), self.nudge(condition)
        nudge = Nudge(*(part[:, None] for part in nudge)) if nudge else None
        hidden = self.lstm(self.inputs(point, history, nudge))[0]
        hidden = self.dropout(F.hardshrink(hidden, _NEGLIGIBLE))
        targets = with_end(ids)
        words, bias = scored_words(targets, self.bias, _SAMPLED_WORDS * self.training)
        query = self.query(hidden, self.out(hidden), point, history, nudge)
        vectors, columns = self.table.vectors(words), torch.searchsorted(words, targets.flatten())
        if self.leaning and condition:
            query = torch.cat([query, self.leaning.weights(hidden, condition.labels)], -1)
            vectors = torch.cat([vectors, self.leaning.features(words)], -1)
        return word_losses(query.flatten(0, 1), vectors, bias, columns).view(len(ids), -1).sum(1)

    def _history(self, ids: Tensor) -> History:
        if self.training:
            slips = (torch.rand(ids.shape, device=ids.device) < _SLIP_RATE) & (ids != PAD)
            wrong = ids.roll(1, 0).flip(1)
            ids = torch.where(slips & (wrong != PAD), wrong, ids)
        table, last = self.table, F.pad(ids, (1, 0), value=END)
        keys, vectors = table.recent_keys(last), table.vectors(last)
        traces = table.trace(vectors, last, keys[1:])
        spent = table.costs[last].float().cumsum(1)[..., None]
        return History(vectors, traces, keys[:-1], traces.cumsum(1), spent)

    @cached_property
    def packed(self) -> "PackedLayers":
        return PackedLayers(self)

    def writer(self, z: Tensor, rows: int, condition: Condition | None = None) -> Writer:
        return SteeredWriter(self, z, rows, condition)


class PackedLayers:
    def __init__(self, decoder: SteeredDecoder) -> None:
        self.vectors = F.normalize(decoder.table.raw.detach(), dim=-1)
        self.every = PackedLinear(self.vectors)
        self.common = PackedLinear(self.vectors[:_COMMON_WORDS])
        self.cell = PackedCell(decoder.lstm)
        self.out = PackedLinear(decoder.out.weight, decoder.out.bias)


class SteeredWriter(Writer):
    _leans: tuple[Leaning, Tensor, Tensor] | None = None  # with the labels and the words' features

    def __init__(
        self, decoder: SteeredDecoder, z: Tensor, rows: int, condition: Condition | None
    ) -> None:
        self._decoder, self._layers, table = decoder, decoder.packed, decoder.table
        direction, nudge = decoder.direction(z), decoder.nudge(condition)
        nearness = self._layers.every(direction)
        point = decoder.read(z, direction, nearness)
        self._point = Point(*(part.repeat_interleave(rows, 0) for part in point))
        self._nudge = Nudge(*(part.repeat_interleave(rows, 0) for part in nudge)) if nudge else None
        if nudge:
            suggested = 6 * nudge.outputs[:, : direction.shape[-1]] + 4 * nudge.echo
            nearness = nearness + _SUGGESTION * self._layers.every(suggested)
        self._choose_words(nearness / table.weights)
        if decoder.leaning and condition:
            self._leans = decoder.leaning, condition.labels, decoder.leaning.features(self.words).mT
        every_row = torch.arange(len(z) * rows, device=z.device)
        start = torch.full_like(every_row, END)
        nothing = torch.zeros_like(self._point.total)
        keys = [table.keys[start].float()] * len(table.chain)
        self._history = History(nothing, nothing, keys, nothing, nothing[:, :1])
        blank = nothing.new_zeros(len(start), decoder.lstm.hidden_size)
        self._state: LstmState = (blank, blank)
        self.write(every_row, start)

    def _choose_words(self, nearness: Tensor) -> None:
        """A rare word is only ever likely where the direction points at it."""
        rare = nearness[:, _COMMON_WORDS:]
        near = rare.topk(min(_NEAR_WORDS, rare.shape[1])).indices + _COMMON_WORDS
        common = torch.arange(nearness.shape[1] - rare.shape[1], device=near.device)
        self.words = torch.cat([common.expand(len(near), -1), near], 1)
        self._near = F.embedding(near, self._layers.vectors).mT.contiguous()
        self._bias = self._decoder.bias[self.words][:, None]

    def logits(self) -> Tensor:
        hidden = self._state[0]
        out = self._layers.out(hidden)
        query = self._decoder.query(hidden, out, self._point, self._history, self._nudge)
        query = query.view(len(self.words), -1, query.shape[-1])
        logits = torch.cat([self._layers.common(query), torch.bmm(query, self._near)], -1)
        if self._leans:
            leaning, labels, features = self._leans
            weights = leaning.weights(hidden.unflatten(0, (len(labels), -1)), labels)
            logits = logits.baddbmm(weights, features)
        return (logits + self._bias).flatten(0, 1)

    def keep(self, points: Tensor) -> None:
        def kept(rows: Tensor) -> Tensor:
            return torch.unflatten(rows, 0, (len(self.words), -1))[points].flatten(0, 1)

        self._point = Point(*map(kept, self._point))
        self._nudge = Nudge(*map(kept, self._nudge)) if self._nudge else None
        if self._leans:
            leaning, labels, features = self._leans
            self._leans = leaning, labels[points], features[points]
        self._near, self._bias = self._near.index_select(0, points), self._bias[points]
        super().keep(points)

    def write(self, parents: Tensor, ids: Tensor) -> None:
        table, before = self._decoder.table, self._history
        written, spent, hidden, cell, *keys = (
            part.index_select(0, parents)
            for part in (before.written, before.spent, *self._state, *before.keys)
        )
        vectors, key, cost = (
            part.index_select(0, ids) for part in (self._layers.vectors, table.keys, table.costs)
        )
        trace = table.trace(vectors, ids, keys)
        keys = [key.float(), *keys[:-1]]
        self._history = History(
            vectors, trace, keys, written + trace, spent + cost[:, None].float()
        )
        inputs = self._decoder.inputs(self._point, self._history, self._nudge)
        self._state = self._layers.cell(inputs, (hidden, cell))


def _dot(x: Tensor, y: Tensor) -> Tensor:
    return (x * y).sum(-1, keepdim=True)
