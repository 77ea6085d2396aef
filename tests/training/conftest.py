"""A recipe's parts, ready to take steps without a run's folder."""

from dataclasses import dataclass

import pytest
import torch

from apovae_core.model.network import Network
from apovae_core.text.examples import Given, Turn
from apovae_core.training.batches import Batches
from apovae_core.training.checkpoint import Position
from apovae_core.training.corpus import Corpus, learn_vocabulary
from apovae_core.training.loop import Budget, take_steps
from apovae_core.training.objective import Objective
from apovae_core.training.recipes import resolve_recipe


@dataclass
class Parts:
    network: Network
    phases: list
    batches: Batches

    def steps(self, count, bfloat16=False):
        at = Position(fingerprint="", bfloat16=bfloat16)
        return take_steps(self.network, self.phases, self.batches, Budget(count, None), at, 0, 5)

    def trained(self, count):
        for _ in self.steps(count):
            pass
        return self.network.eval()

    def phase(self, name):
        return next(phase for phase in self.phases if phase.name == name)


def givens_for(task, texts):
    """Alternating labels, or each text as the reply to the one before."""
    if task == "transfer":
        return [Given(("glad", "weary")[i % 2]) for i in range(len(texts))]
    if task == "dialogue":
        return [Given(context=(Turn(text, "a"),), speaker="b") for text in [texts[-1], *texts[:-1]]]
    return []


@pytest.fixture
def assemble(sentences, small_recipe):
    def build(name, device="cpu", texts=sentences, **settings):
        torch.manual_seed(0)
        recipe = resolve_recipe(name, small_recipe(name) | settings)
        vocabulary, givens = learn_vocabulary(texts, [], recipe), givens_for(recipe.task, texts)
        corpus = Corpus(texts, [], recipe, vocabulary, givens=givens)
        network = Network(recipe, vocabulary, corpus.scale, corpus.label_names).to(device)
        batches = Batches(corpus, recipe, 0)
        return Parts(network, Objective(network, recipe, batches).phases(), batches)

    return build
