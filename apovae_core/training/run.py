"""A training run, from text to a model folder."""

import hashlib
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import torch

from apovae_core.errors import UserError
from apovae_core.evaluation.hierarchy import Figures, hierarchy_figures
from apovae_core.explore.opening import write_opening_map
from apovae_core.model import manifest
from apovae_core.model.model import Model
from apovae_core.model.network import Network
from apovae_core.model.storage import read_network, write_weights
from apovae_core.progress import Progress
from apovae_core.text.rows import Rows
from apovae_core.training import checkpoint
from apovae_core.training.batches import Batches
from apovae_core.training.checkpoint import Position, read_checkpoint, write_checkpoint
from apovae_core.training.corpus import Corpus
from apovae_core.training.hardware import has_bfloat16
from apovae_core.training.loop import Budget, take_steps
from apovae_core.training.objective import Objective
from apovae_core.training.recipes import Recipe

Report = Callable[[dict[str, float]], None]

_MOST_HELD_OUT = 1000  # sentences behind each save's held-out loss
_STEPS_BETWEEN_CHECKS = 20  # reading a loss makes a GPU wait
# These change no weight, so a run may resume with other values.
_AFTER_TRAINING = {"description", "beam", "fit", "bits", "map_size"}


@dataclass(frozen=True)
class Run:
    folder: Path
    recipe: Recipe
    texts: Sequence[str]
    pairs: Sequence[tuple[str, str]]
    held_out: Sequence[str]
    budget: Budget
    save_every: int
    seed: int
    device: torch.device

    def train(self, resume: bool, report: Report, progress: Progress) -> Model:
        self._claim_folder(resume)
        progress("Preparing the text", 0)
        corpus = Corpus(self.texts, self.pairs, self.recipe)
        torch.manual_seed(self.seed)
        network = Network(self.recipe, corpus.vocabulary, corpus.scale).to(self.device)
        phases = Objective(network, self.recipe).phases()
        at = Position(fingerprint=self._fingerprint(), bfloat16=has_bfloat16(self.device))
        if resume:
            at = read_checkpoint(self.folder, network, phases, at.fingerprint)
            at.bfloat16 &= has_bfloat16(self.device)

        batches, losses = Batches(corpus, self.recipe, self.seed), []
        for step in take_steps(
            network, phases, batches, self.budget, at, self.seed, self.recipe.clip
        ):
            losses.append(step.reconstruction)
            progress("Training", used := self.budget.used(at))
            diverged = at.step % _STEPS_BETWEEN_CHECKS == 0 and not math.isfinite(losses[-1])
            if at.step % self.save_every == 0 or used == 1 or diverged:
                self._check_finite(network, at)
                write_checkpoint(self.folder, network, phases, at)
                self._write_model(network, at, {})
                loss = float(sum(losses)) / len(losses)
                report({"step": at.step, "loss": loss, **self._held_out_loss(network)})
                losses.clear()
        return self._finish(network, at, progress)

    def _finish(self, network: Network, at: Position, progress: Progress) -> Model:
        """The map and the figures come from the weights as stored."""
        self._write_model(network, at, {})
        model = Model(read_network(self.folder), self.folder)
        write_opening_map(
            model, self.recipe.map_size, self.seed, [*self.texts, *self.held_out], progress
        )
        if self.held_out:
            self._write_model(network, at, hierarchy_figures(model, self.held_out, progress))
        return model

    def _claim_folder(self, resume: bool) -> None:
        taken = any((self.folder / file.FILE_NAME).exists() for file in (manifest, checkpoint))
        if taken and not resume:
            raise UserError(f"{self.folder} already holds a model. Resume it, or choose another.")
        if resume and not (self.folder / checkpoint.FILE_NAME).exists():
            raise UserError(f"{self.folder} has no checkpoint to resume from.")
        self.folder.mkdir(parents=True, exist_ok=True)

    def _fingerprint(self) -> str:
        digest = hashlib.sha256(self.recipe.model_dump_json(exclude=_AFTER_TRAINING).encode())
        for text in chain([str(self.seed)], self.texts, *self.pairs):
            digest.update(text.encode(errors="replace") + b"\n")
        return digest.hexdigest()

    def _check_finite(self, network: Network, at: Position) -> None:
        if not all(values.half().isfinite().all() for values in network.parameters()):
            raise UserError(
                f"Training diverged by step {at.step}; the last good save, if any, is kept. "
                "Try a lower rate."
            )

    def _write_model(self, network: Network, at: Position, figures: Figures) -> None:
        write_weights(self.folder, network, self.recipe.bits)
        described = manifest.Manifest(
            format=manifest.FORMAT,
            recipe=self.recipe.model_dump(),
            seed=self.seed,
            steps=at.step,
            figures=figures,
            depth_scale=network.scale,
            vocabulary=network.vocabulary,
        )
        manifest.write_manifest(self.folder, described)

    @torch.no_grad()
    def _held_out_loss(self, network: Network) -> dict[str, float]:
        limit, texts = self.recipe.max_length, self.held_out[:_MOST_HELD_OUT]
        rows, total = Rows(network.vocabulary.ids(text)[:limit] for text in texts), 0.0
        network.eval()
        for group in rows.by_length(1024):
            ids = torch.from_numpy(rows.padded(group)).to(self.device)
            total += float(network.decoder(ids, network.posterior(ids).distribution.centre).sum())
        return {"valid_loss": total / len(rows)} if texts else {}
