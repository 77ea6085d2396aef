"""What each process of test_team.py runs: `team_member.py FOLDER`, with torchrun's environment."""

import json
import sys
from pathlib import Path
from unittest.mock import patch

import safetensors.torch
import torch

from apovae_core.geometry.wrapped import Wrapped
from apovae_core.model.network import Network
from apovae_core.text.dialogues import context_of
from apovae_core.text.examples import Given
from apovae_core.training.batches import Batches
from apovae_core.training.checkpoint import Position
from apovae_core.training.corpus import Corpus, learn_vocabulary
from apovae_core.training.loop import Budget, take_steps
from apovae_core.training.objective import Objective
from apovae_core.training.recipes import resolve_recipe
from apovae_core.training.team import ALONE, joining

folder = Path(sys.argv[1])
texts, recipes = json.loads((folder / "given.json").read_text())
GIVENS = {
    "text": (),
    "transfer": [Given("dog" if "dog" in text else "other") for text in texts],
    "dialogue": [context_of([text]) for text in reversed(texts)],
}


def trained(name, team, budget):
    """Every phase's weights, with those that they had at first."""
    torch.manual_seed(0)
    recipe = resolve_recipe(name, recipes[name])
    vocabulary = learn_vocabulary(texts, [], recipe)
    corpus = Corpus(texts, [], recipe, vocabulary, givens=GIVENS[recipe.task])
    network = Network(recipe, vocabulary, corpus.scale, corpus.label_names)
    batches = Batches(corpus, recipe, 0)
    phases = team.averaging(Objective(network, recipe, batches).phases(), recipe.batch)
    weights = {f"{p.name}/{i}": values for p in phases for i, values in enumerate(p.parameters)}
    first = {key: values.detach().clone() for key, values in weights.items()}
    at = Position(fingerprint="", bfloat16=False)
    list(take_steps(network, phases, batches, budget, at, 0, 1e9, team))
    return weights, first


def save(tensors, name):
    copies = {key: values.detach().clone() for key, values in tensors.items()}
    safetensors.torch.save_file(copies, folder / f"{name}.safetensors")


def fixed_noise(posterior, draws):
    return torch.linspace(-1, 1, posterior.anchor.shape[-1]).double().expand_as(posterior.anchor)


with joining() as team:
    for who, name in ((team, f"gradients-{team.rank}"), (ALONE, f"gradients-alone-{team.rank}")):
        with patch.object(Wrapped, "_random_noise", fixed_noise):
            weights, _ = trained("vae", who, Budget(1, None))
        save({key: values.grad for key, values in weights.items()}, name)
    for name in sorted(recipes.keys() - {"vae"}):
        # With minutes too, so that the rate follows a clock.
        weights, first = trained(name, team, Budget(None, 0.02) if name == "tree" else Budget(9, 9))
        save(weights, f"{name}-{team.rank}")
        save(first, f"{name}-first-{team.rank}")
