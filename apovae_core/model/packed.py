"""Layers for decoding alone, with their weights laid out once for a few rows at a time."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

LstmState = tuple[Tensor, Tensor]

_USUAL_ROWS = 4  # a beam


class PackedLinear:
    """On x86, oneDNN multiplies a beam's rows over twice as fast as `F.linear` does."""

    def __init__(self, weight: Tensor, bias: Tensor | None = None) -> None:
        on_x86 = torch.backends.cpu.get_cpu_capability().startswith("AVX") and weight.is_cpu
        self._packed = on_x86 and torch.backends.mkldnn.is_available()
        self._weight, self._bias = weight.detach(), None if bias is None else bias.detach()
        if self._packed:
            self._weight = torch.ops.mkldnn._reorder_linear_weight(self._weight, _USUAL_ROWS)

    def __call__(self, x: Tensor) -> Tensor:
        if not self._packed:
            return F.linear(x, self._weight, self._bias)
        y: Tensor = torch.ops.mkldnn._linear_pointwise(x, self._weight, self._bias, "none", [], "")
        return y


class PackedCell:
    """One step of an nn.LSTM. Called for one step, nn.LSTM itself lays out its weights anew."""

    def __init__(self, lstm: nn.LSTM) -> None:
        into, across, into_bias, across_bias = lstm.parameters()
        self._gates = PackedLinear(torch.cat([into, across], 1), into_bias + across_bias)

    def __call__(self, inputs: Tensor, state: LstmState) -> LstmState:
        gates = self._gates(torch.cat([inputs, state[0]], 1))
        admit, keep, _, show = gates.sigmoid().chunk(4, 1)
        cell = torch.addcmul(keep * state[1], admit, gates.chunk(4, 1)[2].tanh())
        return show * cell.tanh(), cell
