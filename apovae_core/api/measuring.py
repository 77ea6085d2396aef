"""The public functions that measure a model."""

import os
from collections.abc import Iterable

import pandas as pd

from apovae_core.api.exploring import PathLike, load
from apovae_core.evaluation.figures import CONTEXTS, SHARES
from apovae_core.evaluation.probe import probe_accuracies
from apovae_core.evaluation.report import Exam
from apovae_core.evaluation.tasks import exam_for
from apovae_core.model.model import Model
from apovae_core.progress import progress_bar
from apovae_core.sources import (
    Pairs,
    Source,
    examples_of,
    labels_of,
    pairs_of,
    read_source,
)
from apovae_core.text.examples import Examples
from apovae_core.text.reading import ReadOptions
from apovae_core.text.reading.options import Split


def evaluate(
    model: Model | PathLike,
    file: Source,
    *,
    samples: int = 50,
    skip: Iterable[str] = (),
    reference: Source | None = None,
    pairs: Pairs = (),
    baselines: bool = False,
    strength: float | None = None,
    vectors: PathLike | None = None,
    contexts: int = CONTEXTS,
    column: str | None = None,
    label_column: str | None = None,
    encoding: str | None = None,
    split: Split = "lines",
) -> pd.DataFrame:
    """One row of figures on a file or a list of sentences; None where one does not apply.

    Samples are judged against `reference`, or else the file. `pairs` tests depth on entailments.
    For a transfer or dialogue model `reference` is the training text, and `baselines` adds a row
    for each trivial `system`. docs/tasks.md explains those figures and the remaining arguments.
    """
    model, options = load(model), ReadOptions(column, label_column, encoding, split)
    with progress_bar() as progress:
        reading, task = read_source(file, options, progress), model._network.shape.task
        test, real = examples_of(reading, task), Examples([])
        if reference is not None:
            real = examples_of(read_source(reference, options, progress), task)
        words = os.fspath(vectors) if vectors else None
        of_task = exam_for(task, test, real, reading, words, contexts, strength)
        skipped = [skip] if isinstance(skip, str) else list(skip)
        exam = Exam(test.texts, samples, skipped, real.texts, pairs_of(pairs), of_task)
        figures = exam.figures(model, progress)
        if not baselines:
            return pd.DataFrame([figures])
        rows = {"model": figures} | {name: exam.baseline(name) for name in exam.baselines}
        return pd.DataFrame([{"system": name, **row} for name, row in rows.items()])


def probe(
    model: Model | PathLike,
    file: Source,
    test: Source,
    *,
    shares: Iterable[float] = SHARES,
    column: str | None = None,
    label_column: str | None = None,
    encoding: str | None = None,
    split: Split = "lines",
) -> pd.DataFrame:
    """A classifier's `accuracy` on `test`, from the frozen model's points and from TF-IDF.

    It learns from each of `shares` of the file's labels, with a row for each random `draw` of them.
    """
    model, options = load(model), ReadOptions(column, label_column, encoding, split)
    with progress_bar() as progress:
        known, unseen = (labels_of(read_source(each, options, progress)) for each in (file, test))
        return probe_accuracies(model, known, unseen, list(shares), progress)
