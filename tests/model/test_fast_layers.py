"""The layers written for speed give what PyTorch's own do."""

import pytest
import torch
import torch.nn.functional as F

from apovae_core.model import word_loss
from apovae_core.model.dropout import Dropout
from apovae_core.model.packed import PackedCell
from apovae_core.text.vocabulary import PAD
from apovae_core.training.hardware import has_bfloat16

needs_bfloat16 = pytest.mark.skipif(not has_bfloat16(torch.device("cpu")), reason="needs bfloat16")


@pytest.mark.parametrize(
    ("bfloat16", "tolerance"), [(False, 1e-5), pytest.param(True, 0.05, marks=needs_bfloat16)]
)
def test_the_fused_loss_has_the_values_and_gradients_of_cross_entropy(
    monkeypatch, bfloat16, tolerance
):
    monkeypatch.setattr(word_loss, "_LOGITS_AT_ONCE", 400)  # several chunks, the last one short
    torch.manual_seed(0)
    inputs = [(torch.randn(size) / 2).requires_grad_() for size in ((23, 16), (50, 16), 50)]
    targets, shares = torch.randint(50, (23,)).index_fill(0, torch.tensor(3), PAD), torch.rand(23)
    with torch.autocast("cpu", enabled=bfloat16):
        ours = word_loss.word_losses(*inputs, targets)
    theirs = F.cross_entropy(F.linear(*inputs), targets, ignore_index=PAD, reduction="none")
    found, wanted = ([x, *torch.autograd.grad(x @ shares, inputs)] for x in (ours, theirs))
    torch.testing.assert_close(found, wanted, atol=tolerance, rtol=tolerance)


def test_dropout_zeroes_its_share_keeps_the_mean_and_rests_outside_training():
    torch.manual_seed(0)
    dropout, ones = Dropout(0.3), torch.ones(100_000)
    assert (dropout(ones) == 0).float().mean() == pytest.approx(0.3, abs=0.01)
    assert dropout(ones).mean() == pytest.approx(1, abs=0.01)
    assert torch.equal(dropout.eval()(ones), ones)


@torch.no_grad()
def test_shut_gates_leave_no_denormal_state():
    torch.manual_seed(0)
    lstm, inputs, blank = torch.nn.LSTM(8, 64), torch.randn(5, 8), torch.zeros(5, 64)
    lstm.bias_ih_l0[:64] = lstm.bias_ih_l0[-64:] = -45
    ours, theirs = PackedCell(lstm)(inputs, (blank, blank))[0], lstm(inputs[None])[0][0]
    torch.testing.assert_close(ours, theirs)
    assert theirs.abs().min() < torch.finfo(torch.float32).tiny < ours.abs().min()
