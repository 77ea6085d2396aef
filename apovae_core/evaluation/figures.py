"""What every measure returns. docs/evaluation.md defines each figure."""

import math
from collections.abc import Mapping

SKIPPABLE = ("rays", "likelihood", "generation")  # the slow parts

Figures = dict[str, float | int | None]  # none: it does not apply to this model or text

DUAL_NOTE = (
    "kl_dual is a critic's lower bound on kl, so ppl_dual (the dual-KL perplexity) is no valid "
    "perplexity; ppl_elbo and ppl_iw are."
)
MEANINGS = {
    "ppl_iw": "Perplexity by importance weighting: the tightest valid figure. Lower is better.",
    "ppl_elbo": "Perplexity by the ELBO: valid, and looser.",
    "ppl_dual": "The dual-KL perplexity, which the paper reports. It is not valid: it takes the "
    "critic's word for the KL.",
    "kl": "Nats by which a sentence's posterior differs from the prior. Near 0, z is unused.",
    "kl_dual": "The critic's estimate of the KL, which is a lower bound.",
    "mi": "Mutual information of sentence and point, in nats. It cannot read above 5.55.",
    "active_units": "Dimensions of the latent space that vary from sentence to sentence.",
    "ppl_forward": "Perplexity of its samples under a 5-gram model of real text: fluency.",
    "ppl_reverse": "Perplexity of real text under a 5-gram model of its samples: variety too.",
    "bleu": "BLEU of sentences written back from their points, from 0 to 100.",
    "order": "Spearman correlation of depth with length. The tree recipe has it by construction.",
    "growth": "Spearman correlation of a ray's steps with their lengths.",
    "distinct": "Different sentences among a ray's 8 steps.",
    "faithful": "Share of the middle step's content words that the source has.",
    "recall": "Share of the source's content words that the last step has.",
    "exact": "Share of rays that end in their very sentence.",
    "broken": "Share of steps that end in a dangling word.",
    "leak": "How well direction predicts length (R²).",
    "reconstruction": "Nats a sentence to write it back from its point.",
    "neg_elbo": "Reconstruction plus KL, in nats a sentence. Lower is better.",
    "mi_dual": "The difference of two critics' dual KLs: the paper's MI for iVAE.",
    "tokens": "Tokens measured, with one for each sentence's end.",
}


def doubts(figures: Mapping[str, object]) -> list[str]:
    return [
        f"Warning: the estimate {name} is negative, which a true KL cannot be."
        for name in ("kl", "kl_dual")
        if isinstance(estimate := figures.get(name), float) and estimate < 0
    ]


def perplexity(nats_a_token: float) -> float:
    return math.exp(min(nats_a_token, 700))
