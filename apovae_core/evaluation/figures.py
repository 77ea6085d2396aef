"""What every measure returns. docs/evaluation.md defines each figure."""

import math
from collections.abc import Mapping

SKIPPABLE = ("rays", "likelihood", "generation")  # the slow parts
CONTEXTS = 1000  # that a dialogue model replies to
SHARES = (0.001, 0.01, 0.1, 1.0)  # of the labels, that a probe learns from

Figures = dict[str, float | int | None]  # none: it does not apply to this model or text

DUAL_NOTE = (
    "kl_dual is a critic's lower bound on kl, so ppl_dual (the dual-KL perplexity) is no valid "
    "perplexity; ppl_elbo and ppl_iw are."
)
MEANINGS = {
    "acc": "Per cent of rewrites to which a classifier gives the label that was asked for.",
    "self_bleu": "BLEU of the rewrites against their inputs, from 0 to 100: how much is kept.",
    "human_bleu": "BLEU of the rewrites against people's.",
    "sentence_bleu": "The paper's BLEU against the inputs: smoothed, and a sentence at a time.",
    "ppl_reconstruction": "The paper's PPL: of a sentence given its own point, so no fluency.",
    "rppl": "Perplexity of the inputs under a 5-gram model of the rewrites. Lower is better.",
    "ppl_fluency": "Perplexity of the rewrites under a 5-gram model of real text.",
    "content_ratio": "How many times more of the true reply's content words the best of ten "
    "replies has than replies to another context do. 1 means that the context is ignored.",
    "inter_dist2_words": "Share of different word pairs among ten replies, without punctuation.",
    "bleu_recall": "The best smoothed BLEU of ten replies. Random replies do well by it too.",
    "bleu_precision": "The mean smoothed BLEU of ten replies.",
    "bleu_f1": "The harmonic mean of BLEU's recall and precision.",
    "bow_average": "The best cosine of a reply's mean word vector with the true reply's.",
    "bow_extrema": "The same, of each dimension's most extreme value.",
    "bow_greedy": "The same, matching each word to its nearest.",
    "intra_dist1": "Share of different tokens within a reply.",
    "intra_dist2": "Share of different token pairs within a reply.",
    "inter_dist1": "Share of different tokens among ten replies.",
    "inter_dist2": "Share of different token pairs among ten replies.",
    "reply_length": "Tokens a reply.",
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
