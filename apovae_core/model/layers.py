"""Arrangements of layers that several parts use."""

from itertools import pairwise

import torch
from torch import Tensor, nn

from apovae_core.text.vocabulary import PAD


def read_both_ways(onward: nn.LSTM, backward: nn.LSTM, inputs: Tensor, ids: Tensor) -> Tensor:
    # A bidirectional nn.LSTM would start in the padding, and packing is slow on a CPU.
    time = ids.shape[1]
    lengths = (ids != PAD).sum(1, keepdim=True)
    mirror = ((lengths - 1 - torch.arange(time, device=ids.device)) % time)[..., None]
    states = backward(inputs.gather(1, mirror.expand_as(inputs)))[0]
    return torch.cat([onward(inputs)[0], states.gather(1, mirror.expand_as(states))], -1)


def generator_network(inputs: int, hidden: int, outputs: int) -> nn.Sequential:
    """Three layers. Normalising by layer, not by batch, keeps one point free of the others."""
    sizes = pairwise([inputs, hidden, hidden])
    layers = [part for s in sizes for part in (nn.Linear(*s), nn.LayerNorm(hidden), nn.ReLU())]
    return nn.Sequential(*layers, nn.Linear(hidden, outputs))
