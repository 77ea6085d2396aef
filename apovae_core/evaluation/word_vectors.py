"""How alike two sentences are by fixed word vectors: the three bag-of-words similarities."""

import gzip
import zlib
from collections.abc import Container, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from apovae_core.errors import UserError

Vectors = dict[str, NDArray[np.float64]]


def read_vectors(path: Path, wanted: Container[str]) -> Vectors:
    """GloVe's text format. It is read line by line, since such a file runs to gigabytes."""
    opener, vectors = gzip.open if path.suffix.lower() == ".gz" else open, Vectors()
    try:
        with opener(path, "rt", encoding="utf-8-sig", errors="replace") as lines:
            for line in lines:
                word, _, numbers = line.partition(" ")
                # word2vec's files open with a line of two counts.
                if word in wanted and len(values := numbers.split()) > 1:
                    vectors[word] = np.array(values, np.float64)
        if vectors and np.isfinite(np.stack(list(vectors.values()))).all():
            return vectors
    except (OSError, EOFError, zlib.error) as error:
        raise UserError(
            f"Cannot read {path}: {getattr(error, 'strerror', '') or error}."
        ) from error
    except ValueError:
        pass
    raise UserError(f"{path} has no vectors for these words: each line is a word and its numbers.")


def similarities(one: Sequence[str], other: Sequence[str], vectors: Vectors) -> list[float]:
    """Average, extrema and greedy. Words with no vector are left out; with none left, all are 0."""
    a, b = (np.array([vectors[w] for w in words if w in vectors]) for words in (one, other))
    if not (len(a) and len(b)):
        return [0.0, 0.0, 0.0]
    cosines = _unit(a) @ _unit(b).T
    return [
        float(_unit(a.mean(0)) @ _unit(b.mean(0))),
        float(_unit(_extrema(a)) @ _unit(_extrema(b))),
        float(cosines.max(0).mean() + cosines.max(1).mean()) / 2,
    ]


def _extrema(rows: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.take_along_axis(rows, np.abs(rows).argmax(0)[None], 0).ravel()


def _unit(x: NDArray[np.float64]) -> NDArray[np.float64]:
    unit: NDArray[np.float64] = x / np.maximum(np.linalg.norm(x, axis=-1, keepdims=True), 1e-12)
    return unit
