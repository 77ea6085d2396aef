"""Semi-supervised classification: what a frozen encoder's points are worth when labels are few."""

import random
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from apovae_core.errors import UserError, require_between
from apovae_core.model.model import Model, require_latent
from apovae_core.progress import Progress, in_chunks

DRAWS = 3  # random choices of the labelled sentences, for each share below 1
_MOST_LABELS = 1000
_SENTENCES_AT_ONCE = 4096


def shown_labels(labels: Mapping[str, str], share: float, seed: int) -> list[str]:
    """The sentences whose labels may be seen: a random share, and at least one of each label.

    A smaller share is part of a larger, so that a model trained with `labelled` can be probed.
    """
    order = random.Random(seed).sample(list(labels), len(labels))
    firsts = {labels[text]: text for text in reversed(order)}
    return list(dict.fromkeys([*firsts.values(), *order[: round(share * len(order))]]))


def require_labels(labels: Mapping[str, str], purpose: str) -> list[str]:
    """The different ones, in order."""
    names = sorted(set(labels.values()))
    if not 2 <= len(names) <= _MOST_LABELS:
        raise UserError(
            f"{purpose} needs from 2 to {_MOST_LABELS:,} different labels, and the text has "
            f"{len(names):,}. Name their column with --label-column."
        )
    return names


def probe_accuracies(
    model: Model,
    train: Mapping[str, str],
    test: Mapping[str, str],
    shares: Sequence[float],
    progress: Progress,
) -> pd.DataFrame:
    """Logistic regression on the points, and on TF-IDF words and bigrams, with the same labels."""
    from sklearn.feature_extraction.text import TfidfVectorizer  # slow to import
    from sklearn.linear_model import LogisticRegression

    _check(model, train, test, shares)
    texts = list(train)
    points, test_points = (features(model, list(part), progress) for part in (train, test))
    centre, spread = points.mean(0), points.std(0) + 1e-12
    words = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True, token_pattern=r"\w+|\S")
    inputs = {  # the features of both are fitted to all the training text, without its labels
        "accuracy": ((points - centre) / spread, (test_points - centre) / spread, 1),
        "accuracy_tfidf": (words.fit_transform(texts), words.transform(list(test)), 10),
    }
    places, answers = {text: i for i, text in enumerate(texts)}, np.array(list(train.values()))
    rows = []
    trials = [(share, seed) for share in shares for seed in range(1 if share == 1 else DRAWS)]
    for ((share, seed),) in in_chunks(trials, 1, progress, "Fitting classifiers"):
        shown = [places[text] for text in shown_labels(train, share, seed)]
        row = {"share": share, "draw": seed, "labelled": len(shown)}
        for name, (known, unseen, freedom) in inputs.items():
            classifier = LogisticRegression(C=freedom, max_iter=1000)
            row[name] = classifier.fit(known[shown], answers[shown]).score(unseen, [*test.values()])
        rows.append(row)
    return pd.DataFrame(rows)


def features(model: Model, texts: Sequence[str], progress: Progress) -> NDArray[np.float32]:
    chunks = in_chunks(texts, _SENTENCES_AT_ONCE, progress, "Encoding")
    space = model._network.space
    return np.concatenate([space.coordinates(model.encode(c)).float().numpy() for c in chunks])


def _check(
    model: Model, train: Mapping[str, str], test: Mapping[str, str], shares: Sequence[float]
) -> None:
    require_latent(model)
    known = require_labels(train, "A classifier")
    if not test:
        raise UserError("The test text has no labels. Name their column with --label-column.")
    if strange := sorted(set(test.values()) - set(known)):
        raise UserError(f"The test text has the label {strange[0]!r}, which no other sentence has.")
    if not shares:
        raise UserError("There are no shares of labels to try.")
    for share in shares:
        require_between("A share of labels", share, 0, 1)
