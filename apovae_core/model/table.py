"""The word table that `tree`'s encoder and decoder share."""

import hashlib
import math
from collections.abc import Sequence

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, nn

from apovae_core.model.architecture import Architecture
from apovae_core.text.information import DEEP, DepthScale, token_costs
from apovae_core.text.vocabulary import END, PAD, Vocabulary

_FUNCTION_WORD_WEIGHT = 0.45
_SMALLEST_SIZE = 0.1


class WordTable(nn.Module):
    """A word has a learned unit vector, and a fixed weight, cost and key."""

    weights: Tensor
    costs: Tensor
    keys: Tensor

    def __init__(self, vocabulary: Vocabulary, scale: DepthScale, shape: Architecture) -> None:
        super().__init__()
        self.scale, self.chain = scale, shape.chain
        self.raw = nn.Parameter(torch.randn(len(vocabulary), shape.width) / math.sqrt(shape.width))
        self.roles = nn.Parameter(torch.randn(shape.roles, shape.width).sign())
        weights = torch.ones(len(vocabulary))
        weights[vocabulary.function_words] = _FUNCTION_WORD_WEIGHT
        weights[[PAD, END]] = 0
        fixed = {
            "weights": weights,
            "costs": torch.from_numpy(token_costs(vocabulary)),
            "keys": _keys(vocabulary.words, shape.width),
        }
        for name, values in fixed.items():
            self.register_buffer(name, values, persistent=False)

    def vectors(self, ids: Tensor) -> Tensor:
        rows = F.embedding(ids, self.raw, sparse=ids.is_cpu)
        # F.normalize's division has a much slower gradient.
        lengths: Tensor = torch.linalg.vector_norm(rows, dim=-1, keepdim=True)
        return rows * lengths.clamp_min(1e-12).reciprocal()

    @torch.no_grad()
    def nearness(self, direction: Tensor) -> Tensor:
        """A direction's product with every word's vector: (..., words)."""
        lengths: Tensor = torch.linalg.vector_norm(self.raw, dim=-1)
        return F.linear(direction, self.raw) / lengths

    def blend(self, ids: Tensor, shares: Tensor) -> Tensor:
        """The sum of each row's content words' vectors, by their shares. Only those learn."""
        raw = self.raw.detach()
        shares = shares * (self.weights[ids] == 1) / torch.linalg.vector_norm(raw, dim=-1)[ids]
        return F.embedding_bag(ids, raw, mode="sum", per_sample_weights=shares.float())

    def recent_keys(self, ids: Tensor) -> list[Tensor]:
        """Each position's own key, then those of the words before it: (batch, time, width) each."""
        lags, time = len(self.chain), ids.shape[1]
        keys = self.keys[F.pad(ids, (lags, 0), value=END)].float()
        return [keys[:, lags - lag :][:, :time] for lag in range(lags + 1)]

    def trace(self, vectors: Tensor, ids: Tensor, earlier_keys: Sequence[Tensor]) -> Tensor:
        """What a word adds to a direction: itself, and itself under the earlier words' keys."""
        weight = self.weights[ids][..., None]
        binding = torch.add(weight, earlier_keys[0], alpha=self.chain[0])
        for keys, strength in zip(earlier_keys[1:], self.chain[1:], strict=True):
            binding.add_(keys, alpha=strength)
        return vectors * binding.mul_(weight > 0)

    def size(self, ids: Tensor) -> Tensor:
        return self.costs[ids].sum(-1)

    def depth_at(self, size: Tensor) -> Tensor:
        above_root = (size - self.scale.root_size).clamp_min(_SMALLEST_SIZE)
        return DEEP * (above_root / self.scale.span) ** self.scale.exponent

    def size_at(self, depth: Tensor) -> Tensor:
        return self.scale.root_size + self.scale.span * (depth / DEEP) ** (1 / self.scale.exponent)


def _keys(words: list[str], width: int) -> Tensor:
    """A pattern of ±1 from each word's hash, so that it need not be stored."""
    digests = b"".join(hashlib.shake_128(w.lower().encode()).digest(-(-width // 8)) for w in words)
    bits = np.unpackbits(np.frombuffer(digests, np.uint8).reshape(len(words), -1), axis=1)
    return torch.from_numpy(bits[:, :width].astype(np.int8) * 2 - 1)
