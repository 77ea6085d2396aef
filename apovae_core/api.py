"""The public functions. Each returns what its command prints; docs/commands.md has examples."""

import os
import sys
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

import numpy as np
import pandas as pd
from plotly.graph_objects import Figure

from apovae_core.catalog import find_model
from apovae_core.errors import require_between, require_one_of
from apovae_core.evaluation.hierarchy import hierarchy_figures
from apovae_core.evaluation.likelihood import likelihood_figures
from apovae_core.explore.atlas import map_sentences
from apovae_core.explore.branches import branch_sentences
from apovae_core.explore.drafts import Drafter
from apovae_core.explore.opening import read_opening_map
from apovae_core.explore.paths import PATHS, PathName, shares
from apovae_core.explore.projections import VIEW_TITLES, ViewName
from apovae_core.explore.rays import locate, locate_all, ray_points
from apovae_core.explore.samples import sample_sentences
from apovae_core.explore.tables import find_column, map_table
from apovae_core.figures.colouring import colour_by
from apovae_core.figures.export import FORMATS, render
from apovae_core.figures.interactive import plotly_figure
from apovae_core.figures.picture import MOST_PINS, compose
from apovae_core.files import check_destination, format_of, write_output
from apovae_core.model.model import Model
from apovae_core.model.storage import read_network
from apovae_core.progress import progress_bar
from apovae_core.sources import Source, listed, read_source, sentence_table
from apovae_core.text.reading import ReadOptions
from apovae_core.text.reading.options import Split
from apovae_core.training import run
from apovae_core.training.material import Material, Pairs
from apovae_core.training.request import LARGEST_SEED, Request
from apovae_core.training.watcher import Watcher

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
    z = ray_points(model._network.space, locate(model, sentence), steps)
    return pd.DataFrame({"depth": model.depth(z).numpy(), "text": model.decode(z)})


def branch(model: Model | PathLike, sentence: str, *, n: int = 4, seed: int = 0) -> pd.DataFrame:
    """The `depth` and `text` of up to n different sentences, each more specific than this one."""
    require_between("n", n, 1, 100)
    require_between("seed", seed, 0, LARGEST_SEED)
    model = load(model)
    locate(model, sentence)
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
            reading = listed(atlas.texts)
        else:
            options = ReadOptions(column, label_column, encoding, split)
            reading = read_source(file, options, progress)
            atlas = map_sentences(model, reading.texts, progress)
        table = map_table(atlas, reading)
        colouring = colour_by(table[find_column(table, colour or reading.label_column or "length")])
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


def evaluate(
    model: Model | PathLike,
    file: Source,
    *,
    samples: int = 50,
    column: str | None = None,
    label_column: str | None = None,
    encoding: str | None = None,
    split: Split = "lines",
) -> pd.DataFrame:
    """One row of figures on a file or a list of sentences; None where one does not apply."""
    require_between("samples", samples, 1, 10_000)
    model = load(model)
    options = ReadOptions(column, label_column, encoding, split)
    with progress_bar() as progress:
        texts = read_source(file, options, progress).texts
        figures = hierarchy_figures(model, texts, progress)
        return pd.DataFrame(
            [figures | likelihood_figures(model._network, texts, samples, progress)]
        )


def train(
    file: Source,
    out: PathLike,
    *,
    recipe: PathLike = "tree",
    settings: Mapping[str, object] | None = None,
    start_from: Model | PathLike | None = None,
    valid: Source | None = None,
    pairs: Pairs = (),
    minutes: float | None = None,
    steps: int | None = None,
    save_every: int = 500,
    seed: int = 0,
    threads: int | None = None,
    device: str = "auto",
    resume: bool = False,
    on_save: Callable[[dict[str, float]], None] | None = None,
    column: str | None = None,
    label_column: str | None = None,
    encoding: str | None = None,
    split: Split = "lines",
) -> Model:
    """Trains on a file or a list of sentences, into the folder `out`. See docs/training.md."""
    request = Request(
        recipe=os.fspath(recipe),
        settings=dict(settings or {}),
        start_from=_folder_of(start_from),
        minutes=minutes,
        steps=steps,
        save_every=save_every,
        seed=seed,
        threads=threads,
        device=device,
    )
    options = ReadOptions(column, label_column, encoding, split)
    with progress_bar() as progress:
        text = Material.read(file, valid, pairs, options, progress)
        watcher = Watcher(progress, lambda note: print(note, file=sys.stderr), on_save or _ignore)
        return run.train(text, Path(out).expanduser(), request, resume, watcher)


def _folder_of(model: Model | PathLike | None) -> str | None:
    return (
        None if model is None else os.fspath(model._folder if isinstance(model, Model) else model)
    )


def _ignore(check: dict[str, float]) -> None:
    pass


def _with_depths(model: Model, texts: list[str]) -> pd.DataFrame:
    return pd.DataFrame({"depth": model.depth(model.encode(texts)).numpy(), "text": texts})
