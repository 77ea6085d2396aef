"""The public functions that load, read, decode and draw."""

import os
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd
from plotly.graph_objects import Figure

from apovae_core.catalog import find_model
from apovae_core.errors import require_between, require_one_of
from apovae_core.explore.atlas import map_sentences
from apovae_core.explore.branches import branch_sentences
from apovae_core.explore.drafts import Drafter
from apovae_core.explore.opening import read_opening_map, samples_of
from apovae_core.explore.paths import PATHS, PathName, shares
from apovae_core.explore.projections import VIEW_TITLES, ViewName
from apovae_core.explore.rays import locate, locate_all, ray_points, require_readable
from apovae_core.explore.samples import sample_sentences
from apovae_core.explore.tables import find_column, map_table
from apovae_core.figures.colouring import colour_by
from apovae_core.figures.export import FORMATS, render
from apovae_core.figures.interactive import plotly_figure
from apovae_core.figures.picture import MOST_PINS, compose
from apovae_core.files import check_destination, format_of, write_output
from apovae_core.model.model import Model, rooted_space
from apovae_core.model.storage import read_network
from apovae_core.progress import progress_bar
from apovae_core.sources import Source, read_source, sentence_table
from apovae_core.text.reading import ReadOptions
from apovae_core.text.reading.options import Split
from apovae_core.training.request import LARGEST_SEED

PathLike = str | os.PathLike[str]

_DRAFTS_A_SAMPLE = 48


def load(model: Model | PathLike) -> Model:
    """A model by its name, shipped or the user's own, or from its folder."""
    if isinstance(model, Model):
        return model
    folder = find_model(model)
    return Model(read_network(folder), folder)


def read(
    file: PathLike,
    *,
    column: str | None = None,
    label_column: str | None = None,
    encoding: str | None = None,
    split: Split = "lines",
) -> pd.DataFrame:
    """A file's sentences as `text`, beside its other columns."""
    options = ReadOptions(column, label_column, encoding, split)
    with progress_bar() as progress:
        return sentence_table(read_source(file, options, progress))


def ray(model: Model | PathLike, sentence: str, *, steps: int = 8) -> pd.DataFrame:
    """The `depth` and `text` at even steps from the root to a sentence."""
    require_between("steps", steps, 1, 1000)
    model = load(model)
    z = ray_points(model, locate(model, sentence), steps)
    return pd.DataFrame({"depth": model.depth(z).numpy(), "text": model.decode(z)})


def branch(model: Model | PathLike, sentence: str, *, n: int = 4, seed: int = 0) -> pd.DataFrame:
    """The `depth` and `text` of up to n different sentences, each more specific than this one."""
    require_between("n", n, 1, 100)
    require_between("seed", seed, 0, LARGEST_SEED)
    model = load(model)
    require_readable(model, sentence)
    return _with_depths(model, branch_sentences(Drafter(model, seed), sentence, n))


def interpolate(
    model: Model | PathLike, a: str, b: str, *, steps: int = 9, path: PathName = "geodesic"
) -> pd.DataFrame:
    """The `t`, `depth` and `text` at even steps from one sentence to another, with both ends."""
    require_between("steps", steps, 2, 1000)
    require_one_of("path", path, PATHS)
    model, t = load(model), shares(steps)
    z = PATHS[path](model._network.space, locate(model, a), locate(model, b), t)
    return pd.DataFrame({"t": t.numpy(), "depth": model.depth(z).numpy(), "text": model.decode(z)})


def plot(
    model: Model | PathLike,
    file: Source | None = None,
    *,
    out: PathLike | None = None,
    view: ViewName = "map",
    colour: str | None = None,
    pins: Iterable[str] = (),
    column: str | None = None,
    label_column: str | None = None,
    encoding: str | None = None,
    split: Split = "lines",
) -> Figure:
    """A figure of a file or a list of sentences, or else of the model's own samples.

    `out` also saves it, as SVG, PDF, PNG or HTML. `pins` are joined as a labelled chain.
    """
    require_one_of("view", view, VIEW_TITLES)
    model, pins = load(model), [pins] if isinstance(pins, str) else list(pins)
    locate_all(model, pins, MOST_PINS)
    if destination := None if out is None else Path(out).expanduser():
        check_destination(destination, FORMATS)
    with progress_bar() as progress:
        if file is None:
            atlas = read_opening_map(model)
            reading = samples_of(atlas)
        else:
            options = ReadOptions(column, label_column, encoding, split)
            reading = read_source(file, options, progress)
            atlas = map_sentences(model, reading.texts, progress)
        table = map_table(atlas, reading)
        coloured = find_column(table, colour or reading.label_column or "length")
        if coloured in ("depth", "x", "y"):
            rooted_space(model)
        colouring = colour_by(table[coloured])
        progress("Drawing", 0)
        picture = compose(view, atlas, np.arange(len(atlas)), colouring, pins)
        if destination:
            write_output(destination, render(picture, format_of(destination), progress))
    return plotly_figure(picture)


def sample(model: Model | PathLike, *, n: int = 10, seed: int = 0) -> pd.DataFrame:
    """The `depth` and `text` of n different sentences of the model's own."""
    require_between("n", n, 1, 100_000)
    require_between("seed", seed, 0, LARGEST_SEED)
    model = load(model)
    with progress_bar() as progress:
        texts = sample_sentences(Drafter(model, seed), n, _DRAFTS_A_SAMPLE, progress=progress)
    return _with_depths(model, texts)


def _with_depths(model: Model, texts: list[str]) -> pd.DataFrame:
    depths = model.depth(model.encode(texts)).numpy() if model._network.shape.has_depth else np.nan
    return pd.DataFrame({"depth": depths, "text": texts})
