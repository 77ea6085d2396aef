"""The public functions that train."""

import os
import sys
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TypeVar, cast

import pandas as pd

from apovae_core.api.exploring import PathLike
from apovae_core.comparison.plan import Plan
from apovae_core.comparison.run import Comparison
from apovae_core.evaluation.figures import CONTEXTS
from apovae_core.model.model import Model
from apovae_core.progress import progress_bar
from apovae_core.sources import Pairs, Source, read_source
from apovae_core.text.reading import ReadOptions
from apovae_core.text.reading.options import Split
from apovae_core.training import run
from apovae_core.training.material import Material
from apovae_core.training.recipes import resolve_recipe
from apovae_core.training.request import Request
from apovae_core.training.watcher import Watcher

_Item = TypeVar("_Item")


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
        start_from=None if start_from is None else _folder_of(start_from),
        minutes=minutes,
        steps=steps,
        save_every=save_every,
        seed=seed,
        threads=threads,
        device=device,
    )
    options = ReadOptions(column, label_column, encoding, split)
    with progress_bar() as progress:
        task = resolve_recipe(request.recipe, request.settings).task
        text = Material.read(file, valid, pairs, options, progress, task)
        watcher = Watcher(progress, _remark, on_save or _ignore)
        return run.train(text, Path(out).expanduser(), request, resume, watcher)


def compare(
    file: Source,
    out: PathLike,
    *,
    recipes: Iterable[PathLike] = (),
    models: Iterable[Model | PathLike] = (),
    valid: Source | None = None,
    test: Source | None = None,
    pairs: Pairs = (),
    seeds: int = 3,
    steps: int = 1000,
    settings: Mapping[str, object] | None = None,
    sweep: Mapping[str, Iterable[object]] | None = None,
    samples: int = 50,
    skip: Iterable[str] = (),
    vectors: PathLike | None = None,
    contexts: int = CONTEXTS,
    threads: int | None = None,
    device: str = "auto",
    column: str | None = None,
    label_column: str | None = None,
    encoding: str | None = None,
    split: Split = "lines",
) -> pd.DataFrame:
    """A row for each run: its `recipe`, `seed` and figures. See docs/evaluation.md."""
    plan = Plan(
        recipes=[os.fspath(recipe) for recipe in _each(recipes)],
        models=list(map(_folder_of, _each(models))),
        seeds=seeds,
        steps=steps,
        settings=dict(settings or {}),
        sweep={key: list(map(str, _each(values))) for key, values in (sweep or {}).items()},
        samples=samples,
        skip=_each(skip),
        vectors=None if vectors is None else os.fspath(vectors),
        contexts=contexts,
        threads=threads,
        device=device,
    )
    options = ReadOptions(column, label_column, encoding, split)
    with progress_bar() as progress:
        text = Material.read(file, valid, pairs, options, progress, plan.task())
        held_out = None if test is None else read_source(test, options, progress)
        comparison = Comparison(plan, text, held_out, Path(out).expanduser())
        return pd.DataFrame([result.row() for result in comparison.run(progress, _remark)])


def _each(given: Iterable[_Item]) -> list[_Item]:
    """One name stands for a list of it, not of its letters."""
    return [cast(_Item, given)] if isinstance(given, str) else list(given)


def _folder_of(model: Model | PathLike) -> str:
    return os.fspath(model._folder if isinstance(model, Model) else model)


def _remark(note: str) -> None:
    print(note, file=sys.stderr)


def _ignore(check: dict[str, float]) -> None:
    pass
