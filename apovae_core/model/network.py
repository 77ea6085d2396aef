"""An autoencoder, assembled from the parts that its architecture names."""

import torch
from torch import Tensor, nn

from apovae_core.geometry.spaces import RootedSpace, Space, Sphere, space_of
from apovae_core.model import posteriors, priors
from apovae_core.model.architecture import Architecture
from apovae_core.model.critic import Critic
from apovae_core.model.decoder import Decoder
from apovae_core.model.lstm_decoder import LstmDecoder
from apovae_core.model.posteriors import Encoding, Posterior
from apovae_core.model.refinement import Refiner
from apovae_core.model.steered_decoder import SteeredDecoder
from apovae_core.model.table import WordTable
from apovae_core.text.information import DepthScale
from apovae_core.text.vocabulary import Vocabulary


class Network(nn.Module):
    def __init__(self, shape: Architecture, vocabulary: Vocabulary, scale: DepthScale) -> None:
        super().__init__()
        self.shape, self.vocabulary, self.scale = shape, vocabulary, scale
        rooted = space_of(shape.curvature)
        self.space: Space = Sphere() if shape.posterior == "vmf" else rooted
        self.posterior = self._posterior(rooted)
        self.decoder = self._decoder(rooted)
        self.prior = self._prior(rooted)

        layers = [shape.critic_hidden] * shape.critic_layers
        self.critic: Critic | None = None
        self.aggregate_critic: Critic | None = None  # ν(z), which never sees the sentence
        if shape.divergence in ("dual", "aggregate"):
            self.critic = Critic(rooted, shape.latent, self.posterior.summary_size, layers)
        if shape.divergence == "aggregate":
            self.aggregate_critic = Critic(rooted, shape.latent, 0, layers)

    def encode(self, ids: Tensor, beta: float = 1.0) -> Encoding:
        """The encoder's answer, refined if the model does that. `beta` weighs its KL there."""
        shape, posterior, prior, decoder = self.shape, self.posterior, self.prior, self.decoder
        encoding: Encoding = posterior(ids)
        if not shape.refine_steps:
            return encoding
        assert isinstance(posterior, posteriors.WrappedPosterior)
        assert isinstance(prior, priors.NormalPrior) and isinstance(decoder, LstmDecoder)
        statistics = Refiner(posterior, prior, decoder).refine(
            ids, encoding.statistics, shape.refine_steps, shape.refine_rate, beta
        )
        return Encoding(posterior.given(statistics), statistics, encoding.summary)

    def _posterior(self, space: RootedSpace) -> Posterior:
        shape, words = self.shape, len(self.vocabulary)
        match shape.posterior:
            case "tree":
                table = WordTable(self.vocabulary, self.scale, shape)
                return posteriors.TreePosterior(table, space, shape)
            case "implicit":
                return posteriors.ImplicitPosterior(words, space, shape)
            case "gaussian":
                return posteriors.GaussianPosterior(words, space, shape)
            case "vmf":
                return posteriors.SphericalPosterior(words, shape)
            case "point":
                return posteriors.PointPosterior(words, space, shape)
            case "none":
                return posteriors.NoPosterior(shape)

    def _decoder(self, space: RootedSpace) -> Decoder:
        shape, posterior = self.shape, self.posterior
        counts = torch.tensor(self.vocabulary.counts, dtype=torch.float32)
        if shape.decoder == "steered":
            assert isinstance(posterior, posteriors.TreePosterior)
            return SteeredDecoder(posterior.table, counts, space, shape)
        decoder = LstmDecoder(counts, self.space, shape)
        if shape.tie and isinstance(posterior, posteriors.LstmPosterior):
            posterior.encoder.embedding = decoder.embedding
        return decoder

    def _prior(self, space: RootedSpace) -> priors.Prior | None:
        match self.shape.prior:
            case "shell":
                return priors.ShellPrior(space)
            case "normal":
                return priors.NormalPrior(space, self.shape.prior_scale)
            case "uniform":
                return priors.UniformPrior()
            case "vamp":
                assert isinstance(self.posterior, posteriors.WrappedPosterior)
                return priors.VampPrior(self.posterior, self.shape)
            case "none":
                return None
