"""How a label or a context reaches the steered decoder."""

from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from apovae_core.model.conditions import Condition
from apovae_core.model.table import WordTable

_NEUTRAL, _PLAINEST = 0.4, 2.5  # logits: a word's lead is ignored below one, and cut at the other


class Nudge(NamedTuple):
    inputs: Tensor  # added to the LSTM's
    outputs: Tensor  # added to the output layer's
    echo: Tensor  # the sum of the context's salient words


class Nudger(nn.Module):
    """It starts at nothing, so that training can begin from a model of plain text."""

    def __init__(self, size: int, inputs: int, hidden: int, outputs: int) -> None:
        super().__init__()
        self.inputs = nn.Linear(size, inputs, bias=False)
        self.outputs = nn.Linear(size, outputs, bias=False)
        self.echo_gate = nn.Linear(hidden, 1)
        for values in self.parameters():
            nn.init.zeros_(values)

    def forward(self, condition: Condition, table: WordTable) -> Nudge:
        features, words = condition.features, condition.words
        echo = table.blend(words, condition.salience) if words.shape[1] else features[:, :1] * 0
        return Nudge(self.inputs(features), self.outputs(features) / 4, echo)


def leads(evidence: Tensor) -> Tensor:
    """By how many logits each word favours each label over the mean of the others."""
    count = evidence.shape[-1]
    return (evidence - evidence.mean(-1, keepdim=True)) * count / (count - 1)


class Leaning(nn.Module):
    """Holds back words that speak against the label, and offers those that speak for it.

    A word's logit gains the product of its `features` and the step's `weights`.
    """

    def __init__(self, words: int, labels: int, hidden: int) -> None:
        super().__init__()
        # A bag-of-words classifier's weights, which are fitted before training and then stay.
        self.evidence = nn.Parameter(torch.zeros(words, labels), requires_grad=False)
        self.gates = nn.Linear(hidden, 2)
        nn.init.zeros_(self.gates.weight)
        self.gates.bias = nn.Parameter(torch.tensor([0.0, -1.0]))

    def features(self, words: Tensor) -> Tensor:
        """(..., 2 · labels)."""
        lead = F.softshrink(leads(self.evidence[words]), _NEUTRAL).clamp(-_PLAINEST, _PLAINEST)
        return torch.cat([lead.clamp_max(0), lead.clamp_min(0)], -1)

    def weights(self, hidden: Tensor, labels: Tensor) -> Tensor:
        """(batch, time, 2 · labels), and all 0 where there is no label."""
        own = labels[:, None] == torch.arange(self.evidence.shape[1], device=labels.device)
        gates = 3 * F.softplus(2 * self.gates(hidden).float())
        return (gates[..., None] * own[:, None, None]).flatten(-2)
