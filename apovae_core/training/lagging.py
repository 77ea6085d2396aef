"""LAG-VAE (He and others, 2019): the encoder catches up before each step of the decoder."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor

from apovae_core.evaluation.likelihood import measure_likelihood
from apovae_core.model.network import Network
from apovae_core.progress import silent
from apovae_core.text.rows import Rows
from apovae_core.text.vocabulary import PAD
from apovae_core.training.batches import Batches
from apovae_core.training.phases import Phase, Step, model_optimiser
from apovae_core.training.recipes import Recipe

_BLOCK = 15  # updates whose loss is compared with that of the block before
_PATIENCE = 2  # epochs without a better ELBO, after which the rate halves
_REVIEWED = 1000  # sentences


class Lagging:
    """Aggressive until the held-out mutual information first falls between epochs."""

    def __init__(
        self,
        network: Network,
        recipe: Recipe,
        batches: Batches,
        held_out: Sequence[str],
        loss: Callable[[Step], Tensor],
    ) -> None:
        self._network, self._recipe, self._loss = network, recipe, loss
        self._batches, self._epoch = batches.independent(), batches.steps_an_epoch
        corpus, limit = batches.corpus, recipe.max_length
        self._reviewed = Rows(
            [network.vocabulary.ids(text)[:limit] for text in held_out[:_REVIEWED]]
            or [row[row != PAD] for row in corpus.rows.padded(corpus.tops[:_REVIEWED])]
        )
        first = dict(aggressive=1, information=-math.inf, best=math.inf, stale=0, halvings=0)
        self._kept = {k: torch.tensor(v, dtype=torch.float64) for k, v in first.items()}
        self._losses: list[tuple[float, int]] = []  # this step's nats and tokens, for each update
        self._step = -1

    def phases(self, model: Phase) -> list[Phase]:
        """The encoder's phase, the decoder's, and the model's own for when those have ended."""
        recipe, encoder = self._recipe, list(self._network.posterior.parameters())
        decoder = [values for values in model.parameters if all(values is not e for e in encoder)]

        def rate(step: Step) -> float:
            return math.ldexp(model.rate(step), -int(self._kept["halvings"]))

        def when(aggressive: bool) -> Callable[[Step], Tensor | None]:
            return lambda step: self._loss(step) if self._aggressive == aggressive else None

        for_encoder, for_decoder = (model_optimiser(part, recipe) for part in (encoder, decoder))
        return [
            Phase(
                "encoder", self._catch_up, encoder, for_encoder, rate, recipe.lag_steps, self._kept
            ),
            Phase("decoder", when(aggressive=True), decoder, for_decoder, rate),
            replace(model, loss=when(aggressive=False), rate=rate),
        ]

    @property
    def _aggressive(self) -> bool:
        return bool(self._kept["aggressive"])

    def _catch_up(self, step: Step) -> Tensor | None:
        if step.number != self._step:
            self._step, self._losses = step.number, []
            if step.number and step.number % self._epoch == 0:
                self._review()
        if not self._aggressive or self._has_settled():
            return None
        batch = self._batches[step.number * self._recipe.lag_steps + len(self._losses)]
        loss = self._loss(replace(step, batch=batch.to(step.batch.target.device)))
        nats = float(loss.detach()) * len(batch.target)
        self._losses.append((nats, int((batch.target != PAD).sum()) + len(batch.target)))
        return loss

    def _has_settled(self) -> bool:
        if len(self._losses) % _BLOCK or len(self._losses) < 2 * _BLOCK:
            return False
        nats, tokens = np.reshape(self._losses[-2 * _BLOCK :], (2, _BLOCK, 2)).sum(1).T
        return bool(nats[1] / tokens[1] > nats[0] / tokens[0])

    def _review(self) -> None:
        kept, network = self._kept, self._network
        with torch.autocast(next(network.parameters()).device.type, enabled=False):
            found = measure_likelihood(network.eval(), self._reviewed, 1, silent)
        network.train()
        if self._aggressive:
            kept["aggressive"].fill_(found["mi"] >= float(kept["information"]))
            kept["information"].fill_(found["mi"])
        loss = found["reconstruction"] + found["kl"]
        kept["stale"].fill_(0 if loss < float(kept["best"]) else float(kept["stale"]) + 1)
        kept["best"].clamp_max_(loss)
        if kept["stale"] >= _PATIENCE:
            kept["stale"].zero_()
            kept["halvings"].add_(1)
