"""A step must never wait for a value from its device."""

import pytest
import torch

from apovae_core.model.network import Network
from apovae_core.training.batches import Batches
from apovae_core.training.checkpoint import Position
from apovae_core.training.corpus import Corpus, learn_vocabulary
from apovae_core.training.hardware import has_bfloat16
from apovae_core.training.loop import Budget, take_steps
from apovae_core.training.objective import Objective, Step
from apovae_core.training.recipes import resolve_recipe


@pytest.fixture(params=["tree", "apo-vae"])
def parts_on(request, sentences, small_settings):
    def build(device):
        recipe = resolve_recipe(request.param, small_settings)
        corpus = Corpus(sentences, [], recipe, learn_vocabulary(sentences, [], recipe))
        network = Network(recipe, corpus.vocabulary, corpus.scale).to(device)
        return network, Objective(network, recipe).phases(), Batches(corpus, recipe, 0)

    return build


def test_losses_and_gradients_need_no_value_on_the_host(parts_on):
    """The meta device has shapes alone, so that reading any value from it raises."""
    device = torch.device("meta")
    _, phases, batches = parts_on(device)
    with_source = {batches[number].source is None: batches[number] for number in range(100)}
    for batch in with_source.values():
        step = Step(batch.to(device), 0, 0.5)
        for phase in phases:
            if (loss := phase.loss(step)) is not None:
                loss.backward()
    assert all(p.grad.device == device for phase in phases for p in phase.parameters)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")
def test_a_step_on_cuda_never_synchronises(parts_on):
    device = torch.device("cuda")
    at = Position(fingerprint="", bfloat16=has_bfloat16(device))
    steps = take_steps(*parts_on(device), Budget(30, None), at, 0, 5)
    next(steps)  # the first one sets up cuDNN and the optimisers
    torch.cuda.set_sync_debug_mode("error")
    try:
        last = list(steps)[-1]
    finally:
        torch.cuda.set_sync_debug_mode("default")
    assert last.reconstruction.isfinite()
