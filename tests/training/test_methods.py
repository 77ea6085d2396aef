"""What makes each recipe itself."""

import math
from dataclasses import replace
from functools import partial

import pytest
import torch
from torch.distributions import Normal, kl_divergence
from torch.testing import assert_close

import apovae_core
from apovae_core.evaluation.likelihood import likelihood_figures
from apovae_core.model.model import tokenised
from apovae_core.progress import silent
from apovae_core.training import lagging
from apovae_core.training.phases import Step

# So short that a latent is learned in a hundred steps.
PAIRS = [
    f"{a} {b}" for a in "red big old wet shy new".split() for b in "fox owl cat elk bee".split()
]


@pytest.fixture
def assemble(assemble):
    return partial(assemble, texts=PAIRS)


@pytest.fixture
def figures():
    return lambda network, samples=4: likelihood_figures(network, PAIRS * 3, samples, silent)


def ids_of(network, texts):
    return torch.from_numpy(tokenised(network, texts).padded(list(range(len(texts)))))


def kl_term(parts, progress):
    """What a step's loss adds to the reconstruction."""
    torch.manual_seed(0)
    step = Step(parts.batches[0], 0, progress)
    return (parts.phase("model").loss(step) - step.reconstruction).item()


def weights(module):
    return torch.cat([values.detach().flatten() for values in module.parameters()])


def test_a_vaes_loss_adds_the_analytic_kl(assemble):
    parts = assemble("vae")
    q = parts.network.encode(parts.batches[0].source).distribution
    exact = kl_divergence(Normal(q.anchor, q.scales), Normal(0, 1)).sum(1).mean().item()
    assert kl_term(parts, 0.9) == pytest.approx(exact, rel=1e-3)


def test_a_beta_vae_pays_half_of_it(assemble):
    half = kl_term(assemble("vae"), 0.9) / 2
    assert kl_term(assemble("beta-vae"), 0.9) == pytest.approx(half, rel=1e-3)


def test_a_cyclical_vae_is_freed_of_it_four_times(assemble):
    parts = assemble("cyc-vae")
    free = [eighth for eighth in range(8) if kl_term(parts, eighth / 8) < 1e-6]
    assert free == [0, 2, 4, 6]


def test_free_bits_take_the_kl_out_of_the_loss_below_their_level(assemble):
    assert kl_term(assemble("vae", free_bits=5), 0.9) == pytest.approx(5, abs=1e-4)


def test_a_floor_on_information_keeps_the_latent_alive_under_a_heavy_kl(assemble, figures):
    settings = dict(divergence="exact", kl_schedule="constant", prior_scale=0.6, beta=1.2)
    left, held = (
        figures(assemble("apo-vae", least_information=nats, **settings).trained(120))
        for nats in (0, 2)
    )
    assert left["mi"] < 0.5 < held["mi"] and held["active_units"] > left["active_units"]


def test_a_p_vaes_kl_is_the_log_ratio_of_wrapped_densities_at_its_draw(assemble):
    parts = assemble("p-vae")
    network = parts.network
    assert network.critic is None and network.space.name == "ball" and network.decoder.gyroplanes
    q = network.encode(parts.batches[0].source).distribution
    torch.manual_seed(0)
    z = q.sample()
    ratio = (q.log_density(z) - network.prior.log_density(z)).mean().item()
    assert kl_term(parts, 0.9) == pytest.approx(ratio, rel=1e-3)


def test_a_vmf_vaes_kl_is_the_same_however_it_is_trained(assemble, figures):
    parts = assemble("vmf-vae", latent=32)
    before, after = figures(parts.network.eval(), 1), figures(parts.trained(80), 1)
    assert before["kl"] == pytest.approx(after["kl"]) == pytest.approx(4.246, abs=1e-3)
    assert before["mi"] + 0.5 < after["mi"] < after["kl"]


def test_an_autoencoder_reconstructs_better_than_a_language_model_can(assemble, figures):
    plain, auto = (figures(assemble(name).trained(80)) for name in ("lm", "ae"))
    assert auto["reconstruction"] < plain["reconstruction"] - 1
    assert auto["kl"] is auto["ppl_iw"] is None  # it has no prior, and so no likelihood


def test_a_language_models_perplexity_is_exact_and_it_has_no_encoder(assemble, figures):
    network = assemble("lm").trained(40)
    found = figures(network)
    assert not list(network.posterior.parameters())
    assert found["ppl_iw"] == pytest.approx(found["ppl_elbo"]) and found["ppl_iw"] < 10


def test_refinement_raises_the_elbo(assemble, figures):
    network = assemble("vae", beta=0.2).trained(100)
    amortised = figures(network, 20)
    network.shape = network.shape.model_copy(update=dict(refine_steps=10))
    assert figures(network, 20)["neg_elbo"] < amortised["neg_elbo"] - 0.3


def test_gradients_through_refinement_match_those_of_a_perturbed_run(assemble):
    network = assemble("sa-vae", refine_steps=3, refine_rate=0.2).trained(15)
    ids = ids_of(network, PAIRS[:6])

    def outcome():
        return network.encode(ids).statistics.square().sum()

    for values in (network.posterior.head.bias, network.decoder.first_state.weight):
        (gradient,) = torch.autograd.grad(outcome(), values)
        nudge = 0.01 * gradient / gradient.norm()
        with torch.no_grad():
            values.add_(nudge)
            ahead = outcome()
            values.sub_(2 * nudge)
            behind = outcome()
        assert float(ahead - behind) / 0.02 == pytest.approx(float(gradient.norm()), rel=0.05)


class TestLagging:
    def calls(self, parts, steps):
        """For each step, the names of the phases that moved weights."""
        moved = []
        for phase in parts.phases:
            phase.optimiser.register_step_post_hook(lambda *_, name=phase.name: moved.append(name))
        for _ in parts.steps(steps):
            yield moved.copy()
            moved.clear()

    def test_the_encoder_alone_catches_up_in_blocks_until_its_loss_rises(self, assemble):
        parts = assemble("lag-vae", lag_steps=99, batch=4)
        network, held = parts.network, []
        parts.phase("encoder").optimiser.register_step_post_hook(
            lambda *_: held.append(weights(network.decoder))
        )
        (moved,) = self.calls(parts, 1)
        assert moved[-1] == "decoder" and set(moved[:-1]) == {"encoder"}
        assert len(moved) - 1 in (30, 45, 60, 75, 90)
        assert torch.equal(held[0], held[-1]) and not torch.equal(held[0], weights(network.decoder))

    def test_it_trains_jointly_for_good_once_information_falls(self, assemble, monkeypatch):
        information = iter([1, 2, 1.5, 3, 4])
        monkeypatch.setattr(
            lagging,
            "measure_likelihood",
            lambda *_: dict(mi=next(information), reconstruction=9, kl=1),
        )
        parts = assemble("lag-vae", lag_steps=1, batch=30, rate=1, width=8, hidden=8)
        steps = list(self.calls(parts, 6))
        assert steps == [["encoder", "decoder"]] * 3 + [["model"]] * 3
        # Five epochs on a plateau have halved the rate twice.
        assert parts.phase("model").rate(Step(parts.batches[0], 100, 0.5)) == 0.25


@pytest.mark.parametrize(("name", "curvature"), [("ivae-kl", 0), ("apo-vae", 0.7)])
def test_the_critic_recovers_a_known_kl(assemble, name, curvature):
    settings = dict(latent=2, prior_scale=1, critic_hidden=64, critic_layers=2)
    parts = assemble(name, curvature=curvature, batch=256, **settings)
    network, critic = parts.network, parts.phase("critic")
    q = network.posterior.given(torch.tensor([0, 0, 1.0, 0]).double().expand(256, -1))
    summary = torch.zeros(256, network.posterior.summary_size)
    for number in range(400):
        critic.optimiser.param_groups[0]["lr"] = 0.01 * (1 - number / 400)
        critic.optimiser.zero_grad()
        critic.loss(Step(parts.batches[0], 0, 0, drawn=(q.sample().detach(), summary))).backward()
        critic.optimiser.step()
    z = q.sample(100).detach()
    found = network.critic.dual_kl(z, network.prior.sample_like(z), summary).mean().item()
    assert found == pytest.approx(0.5 + 2 * (math.log(2) + 1 / 8 - 1 / 2), abs=0.06)


def test_ivae_trains_both_critics_and_answers_to_the_aggregate_one(assemble):
    parts = assemble("ivae")
    network = parts.network
    critics = network.critic, network.aggregate_critic
    before = list(map(weights, critics))
    parts.trained(2)
    assert not any(map(torch.equal, before, map(weights, critics)))
    penalty = kl_term(parts, 0.9)
    with torch.no_grad():
        network.critic.layers[-1].bias += 1
        network.aggregate_critic.layers[-1].bias += 10
    assert kl_term(parts, 0.9) == pytest.approx(penalty + 10, abs=1e-3)


def test_pseudo_inputs_draw_the_prior_toward_the_posteriors(assemble, figures):
    parts = assemble("apo-vae-vamp", latent=2, critic_rate=3e-3, rate=0.03, prior_scale=0.6)
    network = parts.network
    with torch.no_grad():  # every sentence far from where the pseudo-inputs begin
        network.posterior.encoder.embedding.weight.add_(1)
        network.posterior.head.weight.mul_(4)
    before, frozen = figures(network.eval())["kl"], weights(network.posterior)
    still = replace(parts.phase("model"), rate=lambda _: 0)
    parts.phases = [still, parts.phase("critic"), parts.phase("prior")]
    assert figures(parts.trained(150))["kl"] < before / 2
    assert_close(weights(network.posterior), frozen)


def test_a_sampled_softmax_estimates_the_whole_one(small_recipe, tmp_path):
    texts = [f"the w{i} and w{i * 7 % 3000}" for i in range(3000)]
    settings = small_recipe("lm") | dict(shortlist=128, tie=True, dropout=0)
    network = apovae_core.train(texts, tmp_path, recipe="lm", settings=settings, steps=20)._network
    ids = ids_of(network, texts[-20:])
    z = network.encode(ids).distribution.centre
    whole, sampled = network.decoder(ids, z), network.train().decoder(ids, z)
    assert_close(sampled, whole, atol=0, rtol=0.02)
    assert not torch.equal(sampled, whole)
