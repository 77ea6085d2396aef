"""Terms of the loss that have weights of their own, which a finished model does not keep."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from apovae_core.model.cues import NO_LABEL
from apovae_core.model.layers import generator_network
from apovae_core.text.vocabulary import PAD
from apovae_core.training.recipes import Recipe


class Classifier(nn.Linear):
    """Teaches the latent a file's labels."""

    def loss(self, points: Tensor, labels: Tensor) -> Tensor:
        logits = self(points).float()
        return F.cross_entropy(logits, labels, ignore_index=NO_LABEL, reduction="sum") / len(points)


class Adversary(nn.Module):
    """Reads the label from the latent, so that the encoder can learn to hide it."""

    def __init__(self, recipe: Recipe, labels: int) -> None:
        super().__init__()
        self.layers = generator_network(recipe.latent, recipe.critic_hidden, labels)

    def loss(self, points: Tensor, labels: Tensor) -> Tensor:
        return F.cross_entropy(self.layers(points).float(), labels)

    def encoder_loss(self, points: Tensor, labels: Tensor) -> Tensor:
        """Toward any other label. With two, that is the published flip."""
        chances: Tensor = self.layers(points).float().log_softmax(-1)
        return -chances.scatter(1, labels[:, None], -torch.inf).logsumexp(-1).mean()


class BagOfWords(nn.Module):
    """CVAE-BOW (Zhao and others, 2017): the latent must foretell the words, in any order."""

    def __init__(self, recipe: Recipe, counts: Tensor) -> None:
        super().__init__()
        self.hidden = nn.Linear(recipe.latent + recipe.context_size, recipe.hidden)
        self.out = nn.Linear(recipe.hidden, len(counts))
        self.out.bias = nn.Parameter((counts / counts.mean()).log())

    def loss(self, points: Tensor, context: Tensor, ids: Tensor) -> Tensor:
        logits = self.out(self.hidden(torch.cat([points, context], -1)).tanh()).float()
        nats: Tensor = -logits.log_softmax(-1).gather(1, ids) * (ids != PAD)
        return nats.sum(1).mean()
