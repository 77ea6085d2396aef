"""Layers for decoding alone, with their weights laid out once for a few rows at a time."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

LstmState = tuple[Tensor, Tensor]

# Shut any further, a gate would leave denormal numbers, on which Intel's CPUs are very slow.
_SHUT = -20.0


class PackedLinear:
    """A beam has so few rows that reading the weights is what takes the time.

    On x86, FBGEMM reads them as 16 bits, which is all that a stored model has, and computes in 32.
    """

    def __init__(self, weight: Tensor, bias: Tensor | None = None) -> None:
        self._weight, self._bias, self._packed = weight, bias, None
        if weight.is_cpu and _has_fbgemm():
            self._packed = torch.ops.quantized.linear_prepack_fp16(weight.detach(), bias)

    def __call__(self, x: Tensor) -> Tensor:
        if self._packed is None:
            return F.linear(x, self._weight, self._bias)
        y: Tensor = torch.ops.quantized.linear_dynamic_fp16.default(x, self._packed)
        return y


class PackedCell:
    """One step of an nn.LSTM. Called for one step, nn.LSTM itself lays out its weights anew."""

    def __init__(self, lstm: nn.LSTM) -> None:
        into, across, into_bias, across_bias = lstm.parameters()
        self._gates = PackedLinear(torch.cat([into, across], 1), into_bias + across_bias)

    def __call__(self, inputs: Tensor, state: LstmState) -> LstmState:
        gates = self._gates(torch.cat([inputs, state[0]], 1)).clamp_min(_SHUT)
        admit, keep, _, show = gates.sigmoid().chunk(4, 1)
        cell = torch.addcmul(keep * state[1], admit, gates.chunk(4, 1)[2].tanh())
        return show * cell.tanh(), cell


def on_x86() -> bool:
    return torch.backends.cpu.get_cpu_capability().startswith("AVX")


def _has_fbgemm() -> bool:
    chosen = torch.backends.quantized.engine in ("x86", "fbgemm")
    return on_x86() and chosen and hasattr(torch.ops.quantized, "linear_prepack_fp16")
