"""Layers, noise, the critic and the search, each against a known answer."""

from itertools import product

import pytest
import torch
from torch import nn
from torch.testing import assert_close

from apovae_core.geometry.spaces import Ball, Flat, direction_of
from apovae_core.model.critic import Critic
from apovae_core.model.decoder import with_end
from apovae_core.model.network import Network
from apovae_core.model.packed import PackedCell
from apovae_core.model.posteriors import Blur
from apovae_core.model.priors import ShellPrior
from apovae_core.model.search import beam_search, draw
from apovae_core.text.information import DEEP, DepthScale
from apovae_core.text.vocabulary import END, PAD, UNK, Vocabulary
from apovae_core.training.recipes import resolve_recipe


@pytest.fixture(autouse=True)
def _seeded():
    torch.manual_seed(0)


@pytest.fixture
def untrained(small_settings):
    def network(words, **settings):
        vocabulary = Vocabulary.build([f"w{i}" for i in range(words)], "words", 1, words)
        recipe = resolve_recipe("tree", small_settings | settings)
        scale = DepthScale(root_size=1, span=9)
        return Network(recipe, vocabulary, scale).eval().requires_grad_(False)

    return network


@pytest.mark.parametrize("capability", [torch.backends.cpu.get_cpu_capability(), "DEFAULT"])
def test_a_packed_cell_equals_nn_lstm_on_any_cpu(capability, monkeypatch):
    monkeypatch.setattr(torch.backends.cpu, "get_cpu_capability", lambda: capability)
    lstm, inputs = nn.LSTM(3, 5), torch.randn(6, 2, 3)
    state = torch.zeros(2, 5), torch.zeros(2, 5)
    for step, expected in zip(inputs, lstm(inputs)[0], strict=True):
        state = PackedCell(lstm)(step, state)
        assert_close(state[0], expected, atol=1e-3, rtol=0)  # the weights have 16 bits


def test_the_end_comes_straight_after_each_sentence():
    ids = torch.tensor([[5, 6], [7, PAD]])
    assert with_end(ids).tolist() == [[5, 6, END], [7, END, PAD]]


def test_the_critic_recovers_the_kl_between_two_gaussians():
    critic, summary = Critic(Flat(), 2, 1, [32]), torch.zeros(1)
    optimiser = torch.optim.Adam(critic.parameters(), fused=True)
    q = torch.distributions.Normal(torch.tensor([1.0, -0.5]).double(), 0.7)
    p = torch.distributions.Normal(torch.zeros(2).double(), 1)

    def estimate(draws):
        return critic.dual_kl(q.sample([draws]), p.sample([draws]), summary).mean()

    for step in range(400):
        optimiser.param_groups[0]["lr"] = 0.03 * (1 - step / 400)
        optimiser.zero_grad()
        (-estimate(512)).backward()
        optimiser.step()
    exact = torch.distributions.kl_divergence(q, p).sum()
    assert estimate(50_000).item() == pytest.approx(exact.item(), abs=0.04)


def test_blur_keeps_the_depth_and_turns_a_shallow_point_more_than_a_deep_one():
    space, depths = Ball(0.7), torch.tensor([0.3, 5.0], dtype=torch.float64)
    direction = direction_of(torch.randn(16, dtype=torch.float64))
    z = Blur(space, space.point(direction, depths), 0.15).sample(200)
    assert_close(space.depth(z), depths.expand(200, 2))
    shallow, deep = (direction_of(z) - direction).norm(dim=-1).mean(0)
    assert shallow > 20 * deep > 0


def test_the_shell_prior_keeps_the_depth_and_forgets_the_direction():
    space, z = Ball(0.7), torch.full((2000, 3), 0.5, dtype=torch.float64)
    drawn = ShellPrior(space).sample_like(z)
    assert_close(space.depth(drawn), space.depth(z))
    assert direction_of(drawn).mean(0).norm() < 0.06


def test_size_and_depth_are_inverse(untrained):
    table, sizes = untrained(5).posterior.table, torch.tensor([1.5, 4, 10, 30])
    assert_close(table.size_at(table.depth_at(sizes)), sizes)
    assert table.depth_at(sizes)[2] == DEEP
    assert table.depth_at(torch.tensor(0.0)) > 0


def test_a_words_key_never_changes_since_it_is_not_stored(untrained):
    key = [-1, 1, 1, 1, 1, 1, 1, 1, -1, 1, -1, 1, -1, 1, -1, 1]  # SHAKE-128 of "w0"
    assert untrained(5).posterior.table.keys[3, :16].tolist() == key


def test_word_order_changes_the_direction_but_not_the_depth(untrained):
    network = untrained(5)
    z = network.posterior(torch.tensor([[3, 4, 5], [5, 4, 3]])).distribution.centre
    assert_close(*network.space.depth(z))
    assert torch.cosine_similarity(*z, dim=0) < 0.9


def test_a_shortlist_holds_the_rare_words_of_a_point_with_their_true_logits(untrained, monkeypatch):
    network, ids = untrained(2000, latent=256, width=256), torch.tensor([[1500, 1900], [1100, 9]])
    z = network.posterior(ids).distribution.centre
    short = network.decoder.writer(z, 3)
    monkeypatch.setattr("apovae_core.model.steered_decoder._NEAR_WORDS", 2000)
    full = network.decoder.writer(z, 3)
    assert short.words.shape[1] < 2000
    assert all(torch.isin(row, words).all() for row, words in zip(ids, short.words, strict=True))
    columns = full.words.argsort().gather(1, short.words)
    expected = full.logits().gather(1, columns.repeat_interleave(3, 0))
    assert_close(short.logits(), expected, atol=1e-4, rtol=1e-4)


def test_a_writer_sees_what_was_trained_since_the_last_one(untrained):
    network = untrained(5)
    z = network.posterior(torch.tensor([[3, 4]])).distribution.centre
    before = network.decoder.writer(z, 1).logits()
    network.train().decoder.out.bias.add_(1)
    assert not torch.allclose(network.eval().decoder.writer(z, 1).logits(), before)


def test_training_on_a_sample_of_words_estimates_the_full_loss(untrained):
    network, ids = untrained(4000), torch.randint(3, 4000, (8, 5))
    network.posterior.table.raw.copy_(1 + 0.02 * torch.randn(4003, 48))  # spreads the probability
    z = network.posterior(ids).distribution.centre
    full = network.decoder(ids, z).mean()
    sampled = network.decoder.train()(ids, z).mean()
    assert sampled != full
    assert float(sampled) == pytest.approx(float(full), rel=0.02)


def test_a_wide_beam_finds_a_sentence_as_likely_as_any_short_one(untrained):
    network = untrained(2, decoder="lstm", beam=32, fit=0, max_length=64)
    network.decoder.out.weight.mul_(4)
    network.decoder.out.bias[PAD] = -1e4
    z = network.space.from_origin(3 * torch.randn(6, 48, dtype=torch.float64))
    every = torch.tensor(
        [[*row, *[PAD] * (3 - n)] for n in (1, 2, 3) for row in product([UNK, 3, 4], repeat=n)]
    )
    for point, found in zip(z, beam_search(network, z), strict=True):
        best = network.decoder(every, point.expand(len(every), -1)).min()
        assert 0 < (found != PAD).sum() < 64
        assert network.decoder(found[None], point[None]) <= best + 1e-4


def test_random_sentences_follow_their_seed_and_are_never_empty_or_unknown(untrained):
    network = untrained(5, decoder="lstm")
    z = torch.zeros(50, 48, dtype=torch.float64)
    first, again = (draw(network, z, 2, torch.Generator().manual_seed(1), 1, 1e-3)[0] for _ in "12")
    assert torch.equal(first, again)
    assert len(first.unique(dim=0)) > 10
    assert (first[:, 0] > END).all() and UNK not in first and END not in first


@pytest.mark.parametrize("decoder", ["lstm", "steered"])
def test_random_sentences_of_unlike_lengths_keep_their_own_likelihoods(untrained, decoder):
    network = untrained(3, decoder=decoder, max_length=64)
    z = network.space.from_origin(torch.randn(12, 48, dtype=torch.float64) / 7)
    ids, likelihoods = draw(network, z, 2, torch.Generator().manual_seed(0), 3, 0, unknown=True)
    assert len((ids != PAD).sum(1).view(12, 2).amax(1).unique()) > 3
    for row in range(0, 24, 5):  # each against a writer that has its point alone
        writer, found = network.decoder.writer(z[row // 2, None], 1), likelihoods[row]
        for position, token in enumerate(ids[row][ids[row] != PAD]):
            logits = writer.logits()[0]
            logits[[PAD, END][: 1 + (position == 0)]] = -torch.inf
            assert_close(found[position], logits.log_softmax(0)[token], atol=1e-3, rtol=1e-3)
            writer.write(torch.tensor([0]), token[None])


def test_tidy_search_writes_no_unknown_word_and_no_phrase_twice(small_recipe, sentences):
    def written(tidy):
        recipe = resolve_recipe("vae", small_recipe("vae") | dict(tidy=tidy))
        torch.manual_seed(0)
        network = Network(recipe, Vocabulary.build(sentences, "words", 1, 99), DepthScale()).eval()
        with torch.no_grad():
            network.decoder.out.bias[[UNK, 5, END]] += torch.tensor([9, 5, -9])
            return beam_search(network, torch.zeros(1, 8).double())[0].tolist()

    assert written(tidy=False) == [UNK] * 20
    ids = written(tidy=True)
    assert UNK not in ids and len(set(zip(ids, ids[1:], ids[2:], strict=False))) == 18
