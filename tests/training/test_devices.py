"""A step must never wait for a value from its device."""

import pytest
import torch

from apovae_core.training.hardware import has_bfloat16
from apovae_core.training.named_recipes import RECIPES
from apovae_core.training.phases import Step

# The first stops as its loss rises, and the others part a batch among their labels' decoders.
WAITING = ("lag-vae", "arae", "ivae-transfer", "apo-vae-transfer")
NEVER_WAITING = [name for name in RECIPES if name not in WAITING]


@pytest.mark.parametrize("name", [name for name in NEVER_WAITING if name != "sa-vae"])
def test_losses_and_gradients_need_no_value_on_the_host(assemble, name):
    """The meta device has shapes alone, so that reading any value from it raises."""
    device = torch.device("meta")
    parts = assemble(name, device)
    with_source = {parts.batches[i].source is None: parts.batches[i] for i in range(100)}
    for batch in with_source.values():
        step = Step(batch.to(device), 0, 0.5)
        for phase in parts.phases:
            if (loss := phase.loss(step)) is not None:
                loss.backward()
    trained = {p for phase in parts.phases for p in phase.parameters}
    shape, reader = parts.network.shape, parts.network.conditioner
    if shape.task == "dialogue" and shape.decoder != "steered":  # which alone reads these
        trained -= {reader.recency, *reader.salience.parameters()}
    assert all(p.grad.device == device for p in trained)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")
@pytest.mark.parametrize("name", NEVER_WAITING)
def test_a_step_on_cuda_never_synchronises(assemble, name):
    device = torch.device("cuda")
    steps = assemble(name, device).steps(30, has_bfloat16(device))
    next(steps)  # the first one sets up cuDNN and the optimisers
    torch.cuda.set_sync_debug_mode("error")
    try:
        last = list(steps)[-1]
    finally:
        torch.cuda.set_sync_debug_mode("default")
    assert last.reconstruction.isfinite()
