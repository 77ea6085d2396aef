"""How a model is doing in mid-training, and what should worry its trainer."""

import torch
from torch import Tensor

from apovae_core.evaluation.likelihood import active_units, sentence_terms
from apovae_core.geometry.distributions import Distribution
from apovae_core.model.model import Model
from apovae_core.model.network import Network
from apovae_core.text.examples import Examples
from apovae_core.text.rows import Rows

Check = dict[str, float]

_TOKENS_AT_ONCE = 1024
_DECODED = 8  # sentences that would all be written alike in a collapse
_SETTLED = 0.3  # share of the run before which every model still writes alike
_REPORTED = ("neg_elbo", "kl", "kl_dual")
_REMEDIES = {"vmf": "a larger kappa", "point": "another rate"} | dict.fromkeys(
    ("gaussian", "implicit"), "a smaller beta, free_bits, least_information"
)
_KL_TITLES = {"kl": "KL", "kl_dual": "dual KL"}
_OVERFIT_SHARE, _OVERFIT_NATS = 1.05, 0.5  # of and over the best held-out loss


class Vitals:
    def __init__(self, seen: Examples, held_out: Examples) -> None:
        self.seen, self.held_out = seen, held_out
        self.seen_losses = torch.zeros(len(seen))  # nats a token, at the last check
        self.concerns: dict[str, str] = {}  # at the last check, by kind
        self._checks: list[Check] = []

    @torch.no_grad()
    def check(self, model: Model, step: int, loss: float, used: float) -> Check:
        network = model._network
        rows = _rows(network, self.seen)
        losses, posteriors, means = _measure(network, rows, self.seen)
        self.seen_losses = losses / torch.from_numpy(rows.lengths + 1)
        check = {"step": step, "loss": loss, "train_loss": float(losses.mean())}
        if self.held_out:
            rows = _rows(network, self.held_out)
            losses, posteriors, means = _measure(network, rows, self.held_out)
            check["valid_loss"] = float(losses.mean())
        check |= means
        if network.shape.has_latent:
            check["active_units"] = active_units(network, posteriors)
        self._checks.append(check)
        concerns = {
            "collapse": used >= _SETTLED and _collapse(model, posteriors.centre, check),
            "overfitting": _overfitting(self._checks),
        }
        self.concerns = {kind: concern for kind, concern in concerns.items() if concern}
        return check


def _rows(network: Network, examples: Examples) -> Rows:
    return Rows(network.vocabulary.ids(text)[: network.shape.max_length] for text in examples.texts)


def _measure(
    network: Network, rows: Rows, examples: Examples
) -> tuple[Tensor, Distribution, Check]:
    """Each sentence's nats from its posterior's centre, the posteriors, and means over draws."""
    cues = network.cues(examples.givens)
    losses, statistics = torch.empty(len(rows)), []
    means: Check = {}
    for group in rows.by_length(_TOKENS_AT_ONCE):
        ids = torch.from_numpy(rows.padded(group))
        condition = network.condition(cues[group])
        encoding = network.encode(ids, condition=condition)
        statistics.append(encoding.statistics)
        losses[group] = network.decoder(ids, encoding.distribution.centre, condition)
        each = sentence_terms(network, ids, encoding, 1, condition)
        if "kl" in each:
            each["neg_elbo"] = each["reconstruction"] + each["kl"]
        for name in filter(each.__contains__, _REPORTED):
            means[name] = means.get(name, 0) + float(each[name].sum()) / len(rows)
    return losses, network.posterior.given(torch.cat(statistics)), means


def _collapse(model: Model, z: Tensor, check: Check) -> str:
    probes = z[:: len(z) // _DECODED + 1]
    if len(probes.unique(dim=0)) < 2 or len(set(model.decode(probes))) > 1:
        return ""
    name = next((name for name in _KL_TITLES if name in check), None)
    kl = f"{_KL_TITLES[name]} {check[name]:.2f} nats, " if name else ""
    return (
        f"Posterior collapse: different sentences all decode alike ({kl}"
        f"{check['active_units']} of {z.shape[1]} units active). "
        f"Try {_REMEDIES.get(model._network.shape.posterior, 'a smaller beta')}, or a longer run."
    )


def _overfitting(checks: list[Check]) -> str:
    """The last two checks are both clearly worse than the best on held-out text, and only there."""
    if "valid_loss" not in checks[-1]:
        return ""
    best = min(checks, key=lambda check: check["valid_loss"])
    bar = max(best["valid_loss"] * _OVERFIT_SHARE, best["valid_loss"] + _OVERFIT_NATS)
    if all(c["valid_loss"] > bar and c["train_loss"] < best["train_loss"] for c in checks[-2:]):
        return (
            f"Overfitting: the held-out loss has risen from {best['valid_loss']:.1f} at step "
            f"{best['step']:,} to {checks[-1]['valid_loss']:.1f}, while the training loss fell. "
            "More text or a shorter run would suit new sentences better."
        )
    return ""
