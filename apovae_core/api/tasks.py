"""The public functions of the two tasks: rewriting toward a label, and replying."""

import pandas as pd

from apovae_core.api.exploring import PathLike, load
from apovae_core.errors import require_between
from apovae_core.explore.replies import MOST_REPLIES, replies_to
from apovae_core.explore.rewrites import rewritten, toward
from apovae_core.model.model import Model, require_task
from apovae_core.progress import in_chunks, progress_bar
from apovae_core.sources import Source, beside, read_source
from apovae_core.text.dialogues import contexts_in
from apovae_core.text.reading import ReadOptions
from apovae_core.text.reading.options import Split
from apovae_core.training.request import LARGEST_SEED


def transfer(
    model: Model | PathLike,
    file: Source,
    *,
    to: str,
    strength: float | None = None,
    column: str | None = None,
    label_column: str | None = None,
    encoding: str | None = None,
    split: Split = "lines",
) -> pd.DataFrame:
    """Each `text` of a file or a list, and its `output`: the same, rewritten toward the label `to`.

    A larger `strength` than the model's own changes more words, and reaches the label more often.
    """
    told, options = (
        toward(load(model), to, strength),
        ReadOptions(column, label_column, encoding, split),
    )
    with progress_bar() as progress:
        reading = read_source(file, options, progress)
        outputs = rewritten(told, reading.texts, progress)
    return beside({"text": reading.texts, "output": outputs}, reading.columns)


def reply(
    model: Model | PathLike,
    file: Source,
    *,
    n: int = 10,
    seed: int = 0,
    column: str | None = None,
    label_column: str | None = None,
    encoding: str | None = None,
    split: Split = "lines",
) -> pd.DataFrame:
    """Each `context` of a file or a list, and n `replies` to it. ` __eou__ ` joins its turns."""
    require_between("n", n, 1, MOST_REPLIES)
    require_between("seed", seed, 0, LARGEST_SEED)
    require_task(model := load(model), "dialogue")
    with progress_bar() as progress:
        reading = read_source(file, ReadOptions(column, label_column, encoding, split), progress)
        givens = in_chunks(contexts_in(reading), 1, progress, "Replying")
        replies = [replies_to(model, given, n, seed).texts for (given,) in givens]
    return beside({"context": reading.texts, "replies": replies}, reading.columns)
