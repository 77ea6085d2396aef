"""SA-VAE (Kim and others, 2018): a posterior is improved by gradient steps on its own ELBO."""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from apovae_core.geometry.ball import norm
from apovae_core.model.lstm_decoder import LstmDecoder
from apovae_core.model.posteriors import WrappedPosterior
from apovae_core.model.priors import DensePrior

_MOMENTUM = 0.5
_LONGEST_GRADIENT = 28.0  # a sentence's share of the published 5, which is for a mean over 32
_PROBE = 0.1  # the finite differences' step; the published 1e-5 is lost in bfloat16's rounding

Loss = Callable[[Tensor], Tensor]  # of statistics (..., batch, any): (..., batch)


class Refiner:
    def __init__(
        self, posterior: WrappedPosterior, prior: DensePrior, decoder: LstmDecoder
    ) -> None:
        self._posterior, self._prior, self._decoder = posterior, prior, decoder

    def refine(
        self, ids: Tensor, statistics: Tensor, steps: int, rate: float, beta: float
    ) -> Tensor:
        """The encoder and the decoder both get gradients through the steps."""
        weights = [values for values in self._decoder.parameters() if values.requires_grad]
        velocity = torch.zeros_like(statistics)
        for noise in self._noises(steps, statistics):
            gradient = _Gradient.apply(self._loss(ids, noise, beta), statistics, *weights)  # type: ignore[no-untyped-call]
            gradient = gradient * (_LONGEST_GRADIENT / norm(gradient.detach())).clamp_max(1)
            velocity = _MOMENTUM * velocity - gradient
            statistics = statistics + rate * velocity
        return statistics

    def _noises(self, steps: int, statistics: Tensor) -> Tensor:
        batch, size = len(statistics), statistics.shape[1] // 2
        if self._decoder.training:
            return statistics.new_empty(steps, batch, size).normal_()
        # Fixed, so that a sentence has one point, whatever is encoded with it.
        return torch.randn(steps, 1, size, generator=torch.Generator().manual_seed(0)).to(
            statistics
        )

    def _loss(self, ids: Tensor, noise: Tensor, beta: float) -> Loss:
        device = ids.device.type
        precision, lowered = torch.get_autocast_dtype(device), torch.is_autocast_enabled(device)

        def loss(statistics: Tensor) -> Tensor:
            posterior = self._posterior.given(statistics)
            drawn = posterior.drawn_at(noise.clone())  # a copy can leave inference mode
            z = drawn.z
            sentences = ids.repeat(z[..., 0].numel() // len(ids), 1)
            # Dropout would differ between the two sides of a finite difference.
            with torch.autocast(device, precision, lowered):
                features = self._decoder.features(z.flatten(0, -2))
                nats = self._decoder.nats(sentences, features, dropout=False)
            total: Tensor = nats.view(z.shape[:-1]) + beta * self._prior.kl(posterior, drawn)
            return total

        return loss


class _Gradient(torch.autograd.Function):
    """A loss's gradient, with finite differences for the second derivatives that an LSTM lacks."""

    @staticmethod
    def forward(ctx: Any, loss: Loss, statistics: Tensor, *weights: Tensor) -> Tensor:
        ctx.loss, ctx.weights = loss, weights
        ctx.save_for_backward(statistics)
        with torch.inference_mode(False), torch.enable_grad():
            at = statistics.detach().clone().requires_grad_()
            return torch.autograd.grad(loss(at).sum(), at)[0]

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        size = norm(gradients[0])
        nudge = _PROBE * gradients[0] / size
        with torch.enable_grad():
            at = ctx.saved_tensors[0].detach().requires_grad_()
            ahead, behind = ctx.loss(torch.stack([at + nudge, at - nudge]))
            slope = ((ahead - behind) * size[:, 0]).sum() / (2 * _PROBE)
            return None, *torch.autograd.grad(slope, [at, *ctx.weights])
