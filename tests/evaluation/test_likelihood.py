"""The likelihood figures, on networks whose answers are known."""

import math

import pytest
import torch

from apovae_core.evaluation.likelihood import NAMES, active_units, likelihood_figures
from apovae_core.model.network import Network
from apovae_core.progress import silent
from apovae_core.text.information import DepthScale
from apovae_core.text.vocabulary import Vocabulary
from apovae_core.training.recipes import resolve_recipe


@pytest.fixture
def untrained(sentences, small_settings):
    def network(**settings):
        torch.manual_seed(0)
        recipe = resolve_recipe("apo-vae", small_settings | dict(latent=4) | settings)
        vocabulary = Vocabulary.build(sentences, "words", 1, 100)
        return Network(recipe, vocabulary, DepthScale()).eval().requires_grad_(False)

    return network


def silence(*layers):
    for layer in layers:
        layer.weight.zero_()
        layer.bias.zero_()


def test_a_tree_has_tokens_but_no_likelihood(tiny_model):
    figures = likelihood_figures(tiny_model._network, ["A dog runs."], 2, silent)
    assert figures == dict.fromkeys(NAMES) | {"tokens": 5}


def test_tokens_count_ends_unknown_words_repeats_and_all_of_a_long_sentence(untrained):
    texts = ["A zebra runs.", "A zebra runs.", "dog " * 100]
    assert likelihood_figures(untrained(), texts, 1, silent)["tokens"] == 5 + 5 + 101


@pytest.mark.parametrize("curvature", [0, 0.1, 2])
def test_importance_sampling_tightens_the_bound(untrained, sentences, curvature):
    network = untrained(curvature=curvature)
    one, many = (likelihood_figures(network, sentences[:12], n, silent) for n in (1, 20))
    assert one["ppl_iw"] == pytest.approx(one["ppl_elbo"])
    assert 1 < many["ppl_iw"] < many["ppl_elbo"]
    assert many["kl"] > 0


@pytest.mark.parametrize("curvature", [0, 0.7])
def test_a_collapsed_posterior_and_a_uniform_decoder(untrained, sentences, curvature):
    network = untrained(curvature=curvature)
    posterior, words = network.posterior, len(network.vocabulary)
    silence(posterior.head, network.decoder.out, network.critic.layers[-1])
    posterior.mixing.copy_(2 * torch.eye(4))  # the prior's
    figures = likelihood_figures(network, sentences[:12], 3, silent)
    expected = dict.fromkeys(["kl", "kl_dual", "mi", "active_units"], 0)
    expected |= dict.fromkeys(["ppl_elbo", "ppl_iw", "ppl_dual"], words)
    assert {name: figures[name] for name in expected} == pytest.approx(expected, abs=1e-3)


def test_kl_of_a_narrower_posterior_matches_the_gaussian_formula(untrained, sentences):
    network = untrained()
    silence(network.posterior.head)
    exact = 4 * (math.log(2) + 1 / 8 - 1 / 2)  # N(0, 1) against N(0, 4), in each of 4 dimensions
    figures = likelihood_figures(network, sentences[:40], 20, silent)
    assert figures["kl"] == pytest.approx(exact, abs=0.1)


def test_sharp_posteriors_tell_every_sentence_apart_in_the_units_that_vary(untrained, sentences):
    network = untrained()
    network.posterior.head.weight.mul_(torch.tensor([0, 0, 0, 0, 300, 300, 0, 0])[:, None])
    network.posterior.head.bias.zero_()
    network.posterior.mixing.mul_(1e-4)
    figures = likelihood_figures(network, ["dog", "cat", "man", "park", "ball"], 1, silent)
    assert figures["mi"] == pytest.approx(math.log(5))
    assert figures["active_units"] == 2


def test_units_are_inactive_where_a_shift_undoes_the_anchor(untrained):
    network = untrained(latent=32)
    network.posterior.mixing.mul_(2)
    shift = torch.linspace(-1, 1, 9).double()[:, None] * torch.eye(32)[0]
    q = network.posterior.given(torch.cat([-0.107 * shift, shift], 1))
    assert q.centre[:, 0].var() > 0.05 and active_units(network, q) == 0


def test_figures_repeat_and_leave_the_callers_random_numbers_alone(untrained, sentences):
    network = untrained()
    first = likelihood_figures(network, sentences[:5], 2, silent)
    before = torch.manual_seed(1).get_state()
    assert likelihood_figures(network, sentences[:5], 2, silent) == first
    assert torch.equal(torch.get_rng_state(), before)


@pytest.mark.parametrize(("curvature", "scale"), [(2, 2), (0.7, 4)])
def test_kl_holds_for_a_posterior_that_spills_over_the_rim(untrained, sentences, curvature, scale):
    network = untrained(latent=32, curvature=curvature)
    silence(network.posterior.head)
    network.posterior.mixing.copy_(scale * torch.eye(32))
    exact = 32 * (math.log(2 / scale) + scale**2 / 8 - 1 / 2)
    assert likelihood_figures(network, sentences[:60], 10, silent)["kl"] == pytest.approx(
        exact, abs=1.5
    )
