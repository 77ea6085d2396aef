"""The comparisons that come with the project. docs/results*.md give their commands."""

from dataclasses import dataclass

from apovae_core.catalog import shipped_folder
from apovae_core.comparison.results import Result


@dataclass(frozen=True)
class Shipped:
    title: str
    about: str


SHIPPED = {
    "table1": Shipped(
        "The paper's table 1, on the Penn Treebank",
        "Our runs, at half the paper's width and 3 epochs for its 40. Lower perplexity (ppl) is "
        "better. No model with a latent beat the plain language model, lm. The paper's kind of "
        "figure, ppl_dual, looks good only where a critic has missed most of the KL. sa-vae and "
        "lag-vae had only a few of their inner steps.",
    ),
    "annealing": Shipped(
        "Cyclical against monotonic annealing",
        "A VAE on the Penn Treebank's validation split, as small and as brief as those of table 1. "
        "One KL cycle is the monotonic schedule. All of them nearly collapsed.",
    ),
    "tree": Shipped(
        "The tree recipe against its flat twin",
        "On held-out captions, each with the noise that suited it best. Curvature 0 is flat space. "
        "Dimensions matter, and curvature does not.",
    ),
    "reviews": Shipped(
        "The paper's table 3: sentiment transfer",
        "Our runs, on Yelp sentences, for under one epoch. Read accuracy (acc) with self_bleu, "
        "which says how much of the sentence is kept: a random sentence is accurate too. At this "
        "budget only our tree-transfer keeps much.",
    ),
    "dailydialog": Shipped(
        "The paper's table A2: DailyDialog",
        "Our runs, for under one epoch, beside random and retrieved replies. Random replies "
        "do well by BLEU, so look at content_ratio, which is 1 where the context is ignored.",
    ),
    "switchboard": Shipped(
        "The paper's table 2: Switchboard",
        "Our runs, as brief as those on DailyDialog, and trained on another transcription than "
        "the paper's. The CVAEs set cyclical against monotonic annealing.",
    ),
}


def shipped_results(name: str) -> list[Result]:
    lines = (shipped_folder() / "results" / f"{name}.jsonl").read_bytes().splitlines()
    return list(map(Result.model_validate_json, lines))
