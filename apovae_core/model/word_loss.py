"""The output layer and its cross-entropy as one operation. They are most of a step's work."""

from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor

from apovae_core.model.packed import on_x86
from apovae_core.text.vocabulary import PAD

_LOGITS_AT_ONCE = 2**22  # so that a chunk is still in the cache when its softmax is taken
_ALWAYS_SCORED = 600  # the commonest words


def scored_words(targets: Tensor, bias: Tensor, sampled: int) -> tuple[Tensor, Tensor]:
    """The words to score, in order, and their biases.

    With `sampled`, a CPU scores the targets, the commonest words, and at least so many others,
    which stand for the rest.
    """
    words = torch.arange(len(bias), device=targets.device)
    if not (sampled and targets.is_cpu):
        return words, bias
    certain = (words < _ALWAYS_SCORED).index_fill(0, targets.flatten(), True)
    # In round numbers, because a CPU compiles its kernels anew for every shape.
    count = (int(certain.sum()) // sampled + 2) * sampled
    if count >= len(words):
        return words, bias
    chosen = (torch.rand_like(bias) + certain).topk(count).indices.sort().values
    share = (count - certain.sum()) / (len(words) - certain.sum())
    return chosen, bias[chosen] - share.log() * ~certain[chosen]


def word_losses(states: Tensor, weight: Tensor, bias: Tensor, targets: Tensor) -> Tensor:
    """-log softmax(states @ weight.T + bias) at each target, and 0 where that is padding."""
    if states.is_cpu and torch.is_grad_enabled():
        losses: Tensor = _WordLosses.apply(states, weight, bias, targets)  # type: ignore[no-untyped-call]
        return losses
    rows = _rows_at_once(weight) if states.is_cpu else len(states)
    linear = _linear if states.is_cpu else F.linear
    chunks = zip(states.split(rows), targets.split(rows), strict=True)
    return torch.cat(
        [
            F.cross_entropy(linear(some, weight, bias), wanted, ignore_index=PAD, reduction="none")
            for some, wanted in chunks
        ]
    )


class _WordLosses(torch.autograd.Function):
    """Keeps one (tokens, words) matrix, in the products' precision, where autograd makes four."""

    @staticmethod
    def forward(ctx: Any, states: Tensor, weight: Tensor, bias: Tensor, targets: Tensor) -> Tensor:
        precision = torch.get_autocast_dtype("cpu") if torch.is_autocast_enabled("cpu") else None
        states, weight, bias = (part.to(precision or bias.dtype) for part in (states, weight, bias))
        errors = states.new_empty(len(states), len(weight))
        rows = _rows_at_once(weight)
        for some, out in zip(states.split(rows), errors.split(rows), strict=True):
            torch.softmax(_linear(some, weight, bias), 1, out=out)
        likelihoods = errors.gather(1, targets[:, None])
        errors.scatter_(1, targets[:, None], likelihoods - 1)
        ctx.save_for_backward(states, weight, errors, targets)
        losses = -likelihoods[:, 0].float().clamp_min(torch.finfo().tiny).log()
        return losses * (targets != PAD)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        states, weight, errors, targets = ctx.saved_tensors
        # Each token's share scales the small matrices, never the large one.
        shares = (gradients[0] * (targets != PAD))[:, None]
        for_states = _linear(errors, weight.T) * shares
        if not ctx.needs_input_grad[1]:
            return for_states, None, None, None
        scaled = (states * shares).to(errors.dtype)
        # oneDNN would copy a transposed first argument, so there the large matrix comes second.
        by_onednn = _suits_onednn(errors)
        for_weight = _linear(scaled.T, errors.T).T if by_onednn else errors.T @ scaled
        for_bias = shares[:, 0].to(errors.dtype) @ errors
        return for_states, for_weight, for_bias, None


def _rows_at_once(weight: Tensor) -> int:
    return max(_LOGITS_AT_ONCE // len(weight), 1)


def _suits_onednn(x: Tensor) -> bool:
    """For float32 on x86 PyTorch would call MKL, which is half as fast on AMD's CPUs."""
    return on_x86() and torch.backends.mkldnn.is_available() and x.dtype == torch.float32


def _linear(x: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    if not _suits_onednn(x):
        return F.linear(x, weight, bias)
    y: Tensor = torch.ops.mkldnn._linear_pointwise(x, weight, bias, "none", [], "")
    return y
