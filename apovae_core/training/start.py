"""Where training starts: from scratch, or from a parent whose vocabulary grows by the new words."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import torch

from apovae_core.catalog import DIALOGUE_MODEL, GENERAL_MODEL, find_model, shipped_models
from apovae_core.model.manifest import Manifest, read_manifest
from apovae_core.model.network import Network
from apovae_core.model.storage import read_network
from apovae_core.text.reading.table import spread
from apovae_core.text.vocabulary import Vocabulary
from apovae_core.training.recipes import Recipe, resolve_recipe
from apovae_core.training.request import SCRATCH, Request

_SHAPE = """
    curvature latent posterior decoder width encoder_hidden hidden planes critic_hidden
    critic_layers chain roles
""".split()
_FINE_TUNING = dict(rate=1e-3, ancestors=0.3)  # gentle, since the parent's ladders were better
_NEW_TASK_RATE = 2e-3
_PARENTS_SHARE = 0.1  # of the word counts
_ENGLISH_MARKS = frozenset("the and of to is it you that with for this are i my they have".split())
_LEAST_ENGLISH = 0.25  # share of sentences with one of those words
_TABLE, _BIAS = "posterior.table.raw", "decoder.bias"
_CONTEXT_TABLE = "conditioner.embedding.weight"
_PARENTS = {"tree": GENERAL_MODEL, "tree-transfer": GENERAL_MODEL, "tree-dialogue": DIALOGUE_MODEL}


@dataclass(frozen=True)
class Start:
    recipe: Recipe
    parent: Path | None = None
    note: str = ""  # for the user

    def vocabulary(self, own: Vocabulary) -> Vocabulary:
        if self.parent is None:
            return own
        older = read_manifest(self.parent).vocabulary
        return own.grown_from(older, _PARENTS_SHARE, self.recipe.max_words)

    @torch.no_grad()
    def inherit(self, network: Network) -> None:
        """A new word keeps its random vector, which steering can write almost at once."""
        if self.parent is None:
            return
        parent = read_network(self.parent)
        weights, fresh = parent.state_dict(), network.state_dict()
        places = torch.tensor(network.vocabulary.places_in(parent.vocabulary))
        known = places >= 0
        # Adam moves a long vector slowly, so new words start as long as the parent's rarest.
        length = weights[_TABLE][-len(weights[_TABLE]) // 4 :].norm(dim=1).median()
        weights[_TABLE] = torch.where(
            known[:, None], weights[_TABLE][places], fresh[_TABLE] * length
        )
        # A bias is a word's log count and a learned remainder. Only the remainder carries over.
        remainder = weights[_BIAS] - torch.tensor(parent.vocabulary.counts).log()
        weights[_BIAS] = fresh[_BIAS] + known * (remainder[places] - remainder.median())
        if _CONTEXT_TABLE in weights and _CONTEXT_TABLE in fresh:
            older, new = weights[_CONTEXT_TABLE][places], fresh[_CONTEXT_TABLE]
            weights[_CONTEXT_TABLE] = torch.where(known[:, None], older, new)
        # What a parent made of other labels, or of another task, does not carry over.
        same_task = (parent.shape.task, parent.labels) == (network.shape.task, network.labels)
        for name in fresh:
            told = name.startswith(("conditioner.", "decoder.nudger.")) and not same_task
            if name in weights and weights[name].shape == fresh[name].shape and not told:
                fresh[name] = weights[name]
        network.load_state_dict(fresh)


def choose_start(request: Request, texts: Sequence[str]) -> Start:
    scratch, asked = resolve_recipe(request.recipe, request.settings), request.start_from
    if asked == SCRATCH or (asked is None and scratch.name not in _PARENTS):
        return Start(scratch)
    folder = shipped_models().get(_PARENTS[scratch.name]) if asked is None else find_model(asked)
    if folder is None:
        return Start(scratch)
    parent = read_manifest(folder)
    recipe = _like_parent(request, scratch, parent) if scratch.decoder == "steered" else None
    if recipe is None:
        reason = "only models of the tree recipe can start from one another"
    elif changed := [
        k
        for k in _shared_shape(scratch, parent)
        if getattr(recipe, k) != getattr(parent.architecture, k)
    ]:
        reason = f"{changed[0]} differs from that of {folder.name}"
    elif asked is None and not _is_english(texts):
        reason = f"the text does not read as English, which is all that {folder.name} knows"
    else:
        return Start(recipe, folder, f"Starting from the model {folder.name}.")
    return Start(scratch, None, f"Starting from scratch: {reason}.")


def _shared_shape(recipe: Recipe, parent: Manifest) -> list[str]:
    both_talk = recipe.task == parent.architecture.task == "dialogue"
    return [*_SHAPE, *["context_hidden"] * both_talk]


def _like_parent(request: Request, scratch: Recipe, parent: Manifest) -> Recipe | None:
    shape = parent.architecture
    if shape.decoder != "steered":
        return None
    inherited = shape.model_dump(include=set(_shared_shape(scratch, parent)))
    gentler = _FINE_TUNING if scratch.task == "text" else dict(rate=_NEW_TASK_RATE)
    return resolve_recipe(request.recipe, request.settings, inherited | gentler)


def _is_english(texts: Sequence[str]) -> bool:
    sample = spread(texts)
    marked = sum(not _ENGLISH_MARKS.isdisjoint(text.lower().split()) for text in sample)
    return marked >= _LEAST_ENGLISH * len(sample)
