"""Random sentences at a point, ranked by how well they read."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from apovae_core.model.model import Model, unpadded
from apovae_core.model.search import draw
from apovae_core.text.phrases import Phrases
from apovae_core.text.vocabulary import PAD

_UNHEARD_COSTS = np.array([3, 1.5, 0.5])  # nats for a run of 3, 4 or 5 tokens that the corpus lacks
_CLASH_WEIGHT = 1.5
_REPEAT_COST = 6.0  # nats for saying a content word again


@dataclass(frozen=True)
class Draft:
    ids: list[int]
    content: Counter[int]
    score: float  # nats a token


class Drafter:
    """`phrases` makes it a sterner judge, where the corpus is at hand."""

    def __init__(self, model: Model, seed: int, phrases: Phrases | None = None) -> None:
        self.model, self.generator = model, torch.Generator().manual_seed(seed)
        self._phrases, vocabulary = phrases, model._network.vocabulary
        self._light = frozenset(vocabulary.function_words)
        counts = torch.tensor(vocabulary.counts)
        self._frequencies = (counts / counts.sum()).log()

    @torch.inference_mode()
    def drafts(
        self, z: Tensor, each: int, daring: float, temperature: float = 0.8, floor: float = 0.02
    ) -> list[list[Draft]]:
        """For each point, the best first. At `daring` 1, a word's rarity is not held against it."""
        network, told = self.model._network, self.model._condition
        ids, likelihoods = draw(network, z, each, self.generator, temperature, floor, False, told)
        gains = (likelihoods - daring * self._frequencies[ids] * (ids != PAD)).sum(1).numpy()
        if self._phrases:
            gains -= self._phrases.unheard(ids.numpy()) @ _UNHEARD_COSTS
            gains -= _CLASH_WEIGHT * self._phrases.clashes(ids.numpy())
        drafts = []
        for row, nats in zip(unpadded(ids), gains, strict=True):
            content = self.content(row)
            repeats = content.total() - len(content)
            drafts.append(Draft(row, content, (nats - _REPEAT_COST * repeats) / (len(row) + 1)))
        groups = (drafts[start : start + each] for start in range(0, len(drafts), each))
        return [sorted(group, key=lambda draft: -draft.score) for group in groups]

    def content(self, ids: list[int]) -> Counter[int]:
        return Counter(i for i in ids if i not in self._light)

    def text(self, draft: Draft) -> str:
        return self.model._network.vocabulary.text(draft.ids)

    def reconstructing(self, texts: list[str]) -> list[str]:
        """Those that decode back to themselves, so that picking up a dot does not change it."""
        decoded = self.model.decode(self.model.encode(texts))
        return [text for text, again in zip(texts, decoded, strict=True) if text == again]
