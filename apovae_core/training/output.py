"""The folder that a run writes its model to."""

import copy
from dataclasses import dataclass
from pathlib import Path

from apovae_core.catalog import CHECKPOINT_FILE, MAP_FILE, MODEL_FILE
from apovae_core.errors import UserError
from apovae_core.evaluation.figures import Figures
from apovae_core.model import manifest
from apovae_core.model.model import Model
from apovae_core.model.network import Network
from apovae_core.model.storage import write_weights
from apovae_core.training.recipes import Recipe


@dataclass(frozen=True)
class Output:
    folder: Path
    recipe: Recipe
    parent: str | None
    seed: int

    def write(self, network: Network, step: int, figures: Figures) -> None:
        write_weights(self.folder, network, self.recipe.bits)
        described = manifest.Manifest(
            format=manifest.FORMAT,
            recipe=self.recipe.model_dump(),
            parent=self.parent,
            seed=self.seed,
            steps=step,
            figures=figures,
            labels=list(network.labels),
            depth_scale=network.scale,
            vocabulary=network.vocabulary,
        )
        manifest.write_manifest(self.folder, described)

    def snapshot(self, network: Network) -> Model:
        """A copy on the CPU, which can be used without disturbing training."""
        shared = {id(network.vocabulary): network.vocabulary}
        return Model(copy.deepcopy(network, shared).cpu(), self.folder)


def has_save(folder: Path, resume: bool) -> bool:
    """Whether the run is to go on from one."""
    has_checkpoint = (folder / CHECKPOINT_FILE).exists()
    if (has_checkpoint or (folder / MODEL_FILE).exists()) and not resume:
        raise UserError(f"{folder} already holds a model. Resume it, or choose another.")
    # A run that died before its first whole save begins again. A finished model must not.
    if resume and not has_checkpoint and (not folder.is_dir() or (folder / MAP_FILE).exists()):
        raise UserError(f"{folder} has no checkpoint to resume from.")
    return has_checkpoint
