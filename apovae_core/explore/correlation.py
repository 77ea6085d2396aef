"""Rank correlation, by which both a picture and a model are judged."""

from collections.abc import Sequence


def spearman(x: Sequence[float], y: Sequence[float]) -> float | None:
    from scipy.stats import spearmanr  # slow to import

    return float(spearmanr(x, y).statistic) if len(set(x)) > 1 and len(set(y)) > 1 else None
