"""An autoencoder, assembled from the parts that its architecture names."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from apovae_core.geometry.spaces import RootedSpace, Space, Sphere, space_of
from apovae_core.model import posteriors, priors
from apovae_core.model.architecture import Architecture
from apovae_core.model.conditions import Condition, ContextEncoder, LabelEncoder
from apovae_core.model.critic import Critic
from apovae_core.model.cues import Cue, Cues
from apovae_core.model.decoder import Decoder
from apovae_core.model.labelled_decoder import LabelledDecoder
from apovae_core.model.learned_priors import GeneratedPrior, LearnedPrior
from apovae_core.model.lstm_decoder import LstmDecoder
from apovae_core.model.posteriors import Encoding, Posterior
from apovae_core.model.refinement import Refiner
from apovae_core.model.steered_decoder import SteeredDecoder
from apovae_core.model.table import WordTable
from apovae_core.text.examples import Given
from apovae_core.text.information import DepthScale
from apovae_core.text.vocabulary import Vocabulary


class Network(nn.Module):
    def __init__(
        self,
        shape: Architecture,
        vocabulary: Vocabulary,
        scale: DepthScale,
        labels: Sequence[str] = (),
    ) -> None:
        super().__init__()
        self.shape, self.vocabulary, self.scale = shape, vocabulary, scale
        self.labels = tuple(labels)
        rooted = space_of(shape.curvature)
        self.space: Space = Sphere() if shape.posterior == "vmf" else rooted
        self.posterior = self._posterior(rooted)
        self.decoder = self._decoder(rooted)
        self.prior = self._prior(rooted)
        self.conditioner = self._conditioner()

        layers = [shape.critic_hidden] * shape.critic_layers
        self.critic: Critic | None = None
        self.aggregate_critic: Critic | None = None  # ν(z), which never sees the sentence
        has_density = isinstance(self.prior, priors.DensePrior) or shape.posterior == "tree"
        measured = shape.divergence == "aggregate" and shape.task == "text" and has_density
        if shape.divergence == "dual" or measured:
            self.critic = Critic(rooted, shape.latent, self.posterior.summary_size, layers)
        if shape.divergence in ("aggregate", "wasserstein"):
            context = shape.context_size * (shape.posterior != "tree")
            self.aggregate_critic = Critic(rooted, shape.latent, context, layers)

    @property
    def evidence(self) -> Tensor | None:
        """Each word's for each label, where the decoder is steered by one."""
        leaning = self.decoder.leaning if isinstance(self.decoder, SteeredDecoder) else None
        return leaning.evidence if leaning else None

    def cues(self, givens: Sequence[Given]) -> Cues:
        return Cues(givens, self.shape, self.vocabulary, self.labels)

    def condition(self, cue: Cue | None) -> Condition | None:
        """None for a model of plain text. A model with a task needs one wherever it is taken."""
        if not (self.conditioner and cue):
            return None
        device = next(self.parameters()).device
        condition: Condition = self.conditioner(Cue(*(part.to(device) for part in cue)))
        return condition

    def prior_given(self, features: Tensor) -> priors.Prior | None:
        """`features` are a condition's, or an encoding's summary, which begins with them."""
        return self.prior.given(features[:, : self.shape.context_size]) if self.prior else None

    def encode(
        self, ids: Tensor, beta: float = 1.0, condition: Condition | None = None
    ) -> Encoding:
        """The encoder's answer, refined if the model does that. `beta` weighs its KL there."""
        shape, posterior, prior, decoder = self.shape, self.posterior, self.prior, self.decoder
        encoding: Encoding = posterior(ids, condition)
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
            case "unit":
                return posteriors.UnitPosterior(words, space, shape)
            case "generated":
                return posteriors.GeneratedPosterior(words, space, shape)
            case "point":
                return posteriors.PointPosterior(words, space, shape)
            case "none":
                return posteriors.NoPosterior(shape)

    def _decoder(self, space: RootedSpace) -> Decoder:
        shape, posterior = self.shape, self.posterior
        counts = torch.tensor(self.vocabulary.counts, dtype=torch.float32)
        if shape.decoder == "steered":
            assert isinstance(posterior, posteriors.TreePosterior)
            return SteeredDecoder(posterior.table, counts, space, shape, len(self.labels))
        if shape.task == "transfer":
            return LabelledDecoder(len(self.labels), counts, self.space, shape)
        decoder = LstmDecoder(counts, self.space, shape)
        if shape.tie and isinstance(posterior, posteriors.LstmPosterior):
            posterior.encoder.embedding = decoder.embedding
        return decoder

    def _conditioner(self) -> nn.Module | None:
        if self.shape.task == "text":
            return None
        if self.shape.task == "transfer":
            return LabelEncoder(len(self.labels), self.shape)
        encoder = ContextEncoder(len(self.vocabulary), self.shape)
        if self.shape.tie and isinstance(self.decoder, LstmDecoder):
            encoder.embedding = self.decoder.embedding
        return encoder

    def _prior(self, space: RootedSpace) -> priors.Prior | None:
        match self.shape.prior:
            case "shell":
                return priors.ShellPrior(space)
            case "normal":
                return priors.NormalPrior(space, self.shape.prior_scale)
            case "learned":
                return LearnedPrior(space, self.shape)
            case "generated":
                return GeneratedPrior(space, self.shape)
            case "uniform":
                return priors.UniformPrior()
            case "vamp":
                assert isinstance(self.posterior, posteriors.WrappedPosterior)
                return priors.VampPrior(self.posterior, self.shape)
            case "none":
                return None
