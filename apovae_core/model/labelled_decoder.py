"""The published transfer models' decoder: an LSTM for each label, and one output layer."""

import torch
from torch import Tensor, nn

from apovae_core.geometry.spaces import Space
from apovae_core.model.architecture import Architecture
from apovae_core.model.conditions import Condition
from apovae_core.model.decoder import Decoder, Writer
from apovae_core.model.lstm_decoder import LstmDecoder


class LabelledDecoder(Decoder):
    """Without a label, the first one's LSTM writes."""

    def __init__(self, labels: int, counts: Tensor, space: Space, shape: Architecture) -> None:
        super().__init__()
        first, *others = (LstmDecoder(counts, space, shape) for _ in range(labels))
        for other in others:
            other.out, other.gyroplanes = first.out, first.gyroplanes
        self.each = nn.ModuleList([first, *others])

    def forward(self, ids: Tensor, z: Tensor, condition: Condition | None = None) -> Tensor:
        labels = condition.labels.clamp_min(0) if condition else torch.zeros_like(ids[:, 0])
        nats = z.new_zeros(len(ids), dtype=torch.float32)
        for label in labels.unique().tolist():
            (rows,) = (labels == label).nonzero(as_tuple=True)
            nats = nats.index_add(0, rows, self.each[label](ids[rows], z[rows]).float())
        return nats

    def writer(self, z: Tensor, rows: int, condition: Condition | None = None) -> Writer:
        """All the points have the first one's label."""
        chosen = self.each[max(int(condition.labels[0]), 0) if condition else 0]
        assert isinstance(chosen, LstmDecoder)
        return chosen.writer(z, rows)
