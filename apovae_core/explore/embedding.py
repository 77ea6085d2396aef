"""UMAP and t-SNE on a matrix of distances. It imports no torch, so a worker process can run it."""

import warnings
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

Method = Literal["umap", "tsne"]


def embed(method: Method, distances: NDArray[np.float32]) -> NDArray[np.float64]:
    others = len(distances) - 1
    common: dict[str, Any] = dict(metric="precomputed", init="random", random_state=0)
    if method == "umap":
        from umap import UMAP  # up to a minute, the first time

        reducer = UMAP(n_neighbors=min(15, others), n_jobs=1, **common)
    else:
        from sklearn.manifold import TSNE

        reducer = TSNE(perplexity=min(30, others / 3), **common)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "using precomputed metric|compatibility_layout")
        return np.asarray(reducer.fit_transform(distances), np.float64)
