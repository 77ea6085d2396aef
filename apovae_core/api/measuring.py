"""The public functions that measure a model."""

from collections.abc import Iterable

import pandas as pd

from apovae_core.api.exploring import PathLike, load
from apovae_core.evaluation.probe import SHARES, probe_accuracies
from apovae_core.evaluation.report import Exam
from apovae_core.model.model import Model
from apovae_core.progress import progress_bar
from apovae_core.sources import Pairs, Source, labels_of, pairs_of, read_source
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
    column: str | None = None,
    label_column: str | None = None,
    encoding: str | None = None,
    split: Split = "lines",
) -> pd.DataFrame:
    """One row of figures on a file or a list of sentences; None where one does not apply.

    Samples are judged against `reference`, or else the file. `pairs` tests depth on entailments.
    """
    model, options = load(model), ReadOptions(column, label_column, encoding, split)
    with progress_bar() as progress:
        exam = Exam(
            read_source(file, options, progress).texts,
            samples,
            [skip] if isinstance(skip, str) else list(skip),
            () if reference is None else read_source(reference, options, progress).texts,
            pairs_of(pairs),
        )
        return pd.DataFrame([exam.figures(model, progress)])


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
