"""The command that trains."""

from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Option

from apovae_core.cli import options
from apovae_core.cli.on_files import describe_reading
from apovae_core.cli.options import Column, Encoding, File, Json, LabelColumn, Seed, Split
from apovae_core.cli.output import print_rows, remark
from apovae_core.training.named_recipes import RECIPES
from apovae_core.training.request import Request
from apovae_core.training.watcher import Stopped, Watcher


def train(
    file: File,
    out: Annotated[Path, Option(help="The folder for the model.")],
    recipe: Annotated[str, Option(help=f"{', '.join(RECIPES)}, or a TOML file.")] = "tree",
    settings: options.Settings = None,
    start_from: Annotated[
        str | None, Option("--from", metavar="MODEL", help="Start from a model, or from `scratch`.")
    ] = None,
    valid: Annotated[Path | None, Option(help="Held-out sentences.")] = None,
    pairs: options.TrainingPairs = None,
    minutes: Annotated[float | None, Option(help="Stop after so long; 5 by default.")] = None,
    steps: Annotated[int | None, Option(help="Stop after so many steps.")] = None,
    save_every: Annotated[int, Option(help="Steps between saves.")] = 500,
    seed: Seed = 0,
    threads: options.Threads = None,
    device: options.Device = "auto",
    resume: Annotated[bool, Option("--resume", help="Go on from the last save.")] = False,
    column: Column = None,
    label_column: LabelColumn = None,
    encoding: Encoding = None,
    split: Split = "lines",
    json: Json = False,
    ticket: options.Ticket = None,
) -> None:
    """Train a model on a file of sentences."""
    from apovae_core.progress import progress_bar
    from apovae_core.runs.live import LiveWatcher

    request = Request(
        recipe,
        dict(options.assignments("--set", settings or [])),
        start_from,
        minutes,
        steps,
        save_every,
        seed,
        threads,
        device,
    )
    out = out.expanduser()
    with progress_bar() as progress, suppress(Stopped):
        watcher = Watcher(progress, remark, partial(_print_check, as_json=json))
        if ticket:
            watcher = LiveWatcher.after_waiting(out)
        # Only now, so that a run takes little memory while it waits.
        from apovae_core.sources import read_source
        from apovae_core.text.reading import ReadOptions
        from apovae_core.training.material import Material
        from apovae_core.training.recipes import resolve_recipe

        task = resolve_recipe(request.recipe, request.settings).task
        how = ReadOptions(column, label_column, encoding, split)
        reading = read_source(file, how, watcher.progress)
        text = Material.read(reading, valid, pairs or (), how, watcher.progress, task)
        watcher.preface = describe_reading(reading, task)
        from apovae_core.training import hardware, run
        from apovae_core.training.team import joining

        hardware.keep_freed_memory()
        with joining() as team:
            if team.leads:
                run.train(text, out, request, resume, watcher, team=team)
                remark(f"The model is in {out}.")
            else:
                run.follow(text, out, request, team)


def _print_check(check: dict[str, float], as_json: bool) -> None:
    if as_json:
        print_rows([check], as_json=True)
    else:
        print("  ".join(f"{name} {round(value, 3):,}" for name, value in check.items()), flush=True)
