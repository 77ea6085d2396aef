"""Does depth mean specificity? docs/evaluation.md defines each figure."""

import random
from collections.abc import Sequence

import numpy as np
import torch

from apovae_core.evaluation.figures import Figures
from apovae_core.explore.correlation import spearman
from apovae_core.explore.rays import ray_points
from apovae_core.geometry.spaces import direction_of
from apovae_core.model.model import Model, centres, tokenised
from apovae_core.progress import Progress, in_chunks
from apovae_core.text.content import content_words, words

STEPS = 8
MOST_RAYS = 1000
_RAY_WORDS = range(8, 27)
_DANGLING = frozenset(
    "a an the of in on at to for with from by and or is are his her their while as".split()
)
_FOLDS = 5
_DEPTH_DECIMALS = 6  # beyond these, equal depths differ by rounding


def hierarchy_figures(
    model: Model, texts: Sequence[str], progress: Progress, rays: bool = True
) -> Figures:
    network = model._network
    if not network.shape.has_depth:
        return {"order": None, **ray_figures([], []), "leak": None}
    z = centres(network, tokenised(network, texts), None, model._condition)
    lengths = [len(words(text)) for text in texts]
    chosen = ray_sources(texts) if rays else []
    decoded = [
        model.decode(torch.cat([ray_points(model, z[i], STEPS) for i in chunk]))
        for chunk in in_chunks(chosen, 8, progress, "Decoding rays")
    ]
    steps = [step for chunk in decoded for step in chunk]
    return {
        "order": spearman(model.depth(z).tolist(), lengths),
        **ray_figures(
            [texts[i] for i in chosen], [steps[i : i + STEPS] for i in range(0, len(steps), STEPS)]
        ),
        "leak": _leak(direction_of(z).numpy(), lengths),
    }


def entailment_figures(model: Model, pairs: Sequence[tuple[str, str]]) -> Figures:
    """Is a sentence deeper than one that it entails, even where length cannot tell them apart?"""
    sides = list(zip(*pairs, strict=True))
    longer = np.sign([len(words(specific)) - len(words(general)) for specific, general in pairs])
    equal = longer == 0
    figures: Figures = {"pairs": len(pairs), "longer": _won(longer), "deeper": None}
    figures |= {"equal_pairs": int(equal.sum()), "deeper_if_equal": None}
    if model._network.shape.has_depth:
        specific, general = (model.depth(model.encode(side)).numpy() for side in sides)
        deeper = np.sign((specific - general).round(_DEPTH_DECIMALS))
        figures |= {"deeper": _won(deeper), "deeper_if_equal": _won(deeper[equal])}
    return figures


def _won(signs: np.ndarray) -> float | None:
    """A tie counts as half, so that chance gives 0.5."""
    return float((signs.mean() + 1) / 2) if len(signs) else None


def ray_sources(texts: Sequence[str]) -> list[int]:
    """Which sentences get a ray: a seeded sample of those of 8 to 26 words."""
    eligible = [i for i, text in enumerate(texts) if len(words(text)) in _RAY_WORDS]
    return random.Random(0).sample(eligible, min(len(eligible), MOST_RAYS))


def ray_figures(sources: Sequence[str], rays: Sequence[Sequence[str]]) -> Figures:
    pairs = list(zip(sources, rays, strict=True))
    values: dict[str, list[float]] = {
        "growth": [spearman(range(STEPS), [len(words(s)) for s in ray]) or 0 for ray in rays],
        "distinct": [len(set(ray)) for ray in rays],
        "faithful": [_share(ray[STEPS // 2 - 1], source) for source, ray in pairs],
        "recall": [_share(source, ray[-1]) for source, ray in pairs],
        "exact": [words(source) == words(ray[-1]) for source, ray in pairs],
        "broken": [is_broken(step) for ray in rays for step in ray],
    }
    return {name: float(np.mean(each)) if rays else None for name, each in values.items()}


def _share(part: str, whole: str) -> float:
    """Of one text's content words, those that another has. With none it earns nothing."""
    wanted = content_words(part)
    return len(wanted & content_words(whole)) / max(len(wanted), 1)


def is_broken(sentence: str) -> bool:
    found = words(sentence)
    return not found or found[-1] in _DANGLING


def _leak(directions: np.ndarray, lengths: list[int]) -> float | None:
    from sklearn.linear_model import Ridge  # slow to import
    from sklearn.model_selection import KFold, cross_val_score

    if len(lengths) < 2 * _FOLDS or len(set(lengths)) == 1:
        return None
    folds = KFold(_FOLDS, shuffle=True, random_state=0)
    return float(cross_val_score(Ridge(), directions, lengths, cv=folds).mean())
