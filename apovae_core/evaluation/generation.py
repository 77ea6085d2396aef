"""The sentences that a model writes: how fluent and varied, and how like those it was given."""

import random
from collections.abc import Sequence

import torch
from torch import Tensor

from apovae_core.evaluation.figures import Figures, perplexity
from apovae_core.evaluation.ngrams import NgramModel
from apovae_core.model.model import Model, unpadded
from apovae_core.model.priors import DensePrior
from apovae_core.model.search import speak
from apovae_core.progress import Progress, in_chunks
from apovae_core.text import tokens
from apovae_core.text.vocabulary import END, UNK

NAMES = ("ppl_forward", "ppl_reverse", "bleu")
_SAMPLES, _LONGEST_SAMPLE = 1280, 80  # as in iVAE's code
_RECONSTRUCTED = 1000
_AT_ONCE = 64


def generation_figures(
    model: Model, texts: Sequence[str], reference: Sequence[str], progress: Progress
) -> Figures:
    """`reference` is the real text against which samples are judged."""
    figures: Figures = dict.fromkeys(NAMES)
    if samples := _samples(model, progress):
        vocabulary = model._network.vocabulary
        real = [vocabulary.ids(text) for text in reference]
        figures |= forward_and_reverse(samples, real, len(vocabulary))
    if model._network.shape.has_latent:
        figures["bleu"] = _reconstruction_bleu(model, texts, progress)
    return figures


def forward_and_reverse(samples: list[list[int]], real: list[list[int]], words: int) -> Figures:
    """Forward is low for fluent samples, and reverse only for ones that are varied as well."""
    forward = NgramModel(real, words).log_probabilities(samples, ends=False)
    reverse = reverse_perplexity(samples, real, words)
    return {"ppl_forward": perplexity(-forward.mean()), "ppl_reverse": reverse}


def reverse_perplexity(written: list[list[int]], real: list[list[int]], words: int) -> float:
    each_word = [[word] for word in (UNK, *range(END + 1, words))]
    fitted = NgramModel(written + each_word, words)
    return perplexity(-fitted.log_probabilities(real, ends=False).mean())


@torch.no_grad()
def _samples(model: Model, progress: Progress) -> list[list[int]]:
    """Draws from the prior, decoded. A model with no latent draws its words instead."""
    network, generator = model._network, torch.Generator().manual_seed(0)
    z = torch.zeros(_SAMPLES, network.shape.latent, dtype=torch.float64)
    if isinstance(network.prior, DensePrior):
        z = network.prior.sample_like(z, generator)
    elif network.shape.has_latent:
        return []

    def write(rows: Sequence[int]) -> Tensor:
        if network.shape.has_latent:
            return model._search(z[list(rows)])
        return speak(network, len(rows), generator)

    chunks = in_chunks(range(_SAMPLES), _AT_ONCE, progress, "Sampling sentences")
    return [ids[:_LONGEST_SAMPLE] for rows in chunks for ids in unpadded(write(rows))]


def _reconstruction_bleu(model: Model, texts: Sequence[str], progress: Progress) -> float:
    from sacrebleu import BLEU  # slow to import

    vocabulary = model._network.vocabulary
    sources = random.Random(0).sample(texts, min(len(texts), _RECONSTRUCTED))
    written = [
        " ".join(vocabulary.words[i].lower() for i in ids)
        for some in in_chunks(sources, _AT_ONCE, progress, "Reconstructing sentences")
        for ids in unpadded(model._search(model.encode(some)))
    ]
    wanted = [" ".join(tokens.split(text.lower(), vocabulary.tokeniser)) for text in sources]
    return float(BLEU(tokenize="none", force=True).corpus_score(written, [wanted]).score)
