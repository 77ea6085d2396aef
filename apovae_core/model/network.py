"""An autoencoder, assembled from the parts that its architecture names."""

import torch
from torch import nn

from apovae_core.geometry.spaces import space_of
from apovae_core.model.architecture import Architecture
from apovae_core.model.critic import Critic
from apovae_core.model.decoder import Decoder
from apovae_core.model.lstm_decoder import LstmDecoder
from apovae_core.model.posteriors import ImplicitPosterior, Posterior, TreePosterior
from apovae_core.model.priors import NormalPrior, Prior, ShellPrior
from apovae_core.model.steered_decoder import SteeredDecoder
from apovae_core.model.table import WordTable
from apovae_core.text.information import DepthScale
from apovae_core.text.vocabulary import Vocabulary


class Network(nn.Module):
    posterior: Posterior
    prior: Prior
    decoder: Decoder

    def __init__(self, shape: Architecture, vocabulary: Vocabulary, scale: DepthScale) -> None:
        super().__init__()
        self.shape, self.vocabulary, self.scale = shape, vocabulary, scale
        self.space = space = space_of(shape.curvature)

        if shape.posterior == "tree":
            table = WordTable(vocabulary, scale, shape)
            self.posterior = TreePosterior(table, space, shape)
        else:
            self.posterior = ImplicitPosterior(len(vocabulary), space, shape)

        if shape.decoder == "steered":
            counts = torch.tensor(vocabulary.counts, dtype=torch.float32)
            self.decoder = SteeredDecoder(table, counts, space, shape)
        else:
            self.decoder = LstmDecoder(len(vocabulary), space, shape)

        if shape.prior == "shell":
            self.prior = ShellPrior(space)
        else:
            self.prior = NormalPrior(space, shape.prior_scale)

        layers = [shape.critic_hidden] * shape.critic_layers
        self.critic = Critic(space, shape.latent, self.posterior.summary_size, layers)
